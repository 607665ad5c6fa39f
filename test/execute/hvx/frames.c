// Spills of vectors, pairs and masks, in frames that are large, over-aligned or of no fixed size.
// RUN: %run --cases --lane hvx --levels 0:0,2:0,2:2 %s
// RUN: %run --cases --lane hvx --via-assembly %s
#include "Inputs/hvx.h"

#define TAKE(n) Words word##n = words[0##n];
#define TAKE_PAIR(n) Pair pair##n = pairs[0##n];
#define TEST(n) __auto_type mask##n = word##n > word00 + 0##n;
#define MIX(n) word##n += word##n >> 3 ^ step;
#define MIX_PAIR(n) pair##n += pair##n >> 5 ^ pair00;
#define PICK(n) step = ((step + word##n) & mask##n) | (step >> 1 & ~mask##n);
#define GIVE(n) words[0##n] = word##n;
#define GIVE_PAIR(n) pairs[0##n] = pair##n;
#define FORTY(macro) EIGHT(macro, 0) EIGHT(macro, 1) EIGHT(macro, 2) EIGHT(macro, 3) EIGHT(macro, 4)

KERNEL static void clobber_vectors(void) {
#ifdef __hexagon__
    __asm__ volatile(".irp n, 0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30\n v\\n = vsplat(r29)\n .endr\n"
                     ".irp n, 0,1,2,3\n q\\n = vand(v0, r29)\n .endr\n r28 = #0");
#endif
}

#define FRAME(name, gap, alignment, extra)                                                                             \
    KERNEL void name(int n) {                                                                                          \
        _Alignas(alignment) char bytes[gap];                                                                           \
        Words words[40], sized[extra], step = RANDOM(Words);                                                           \
        Pair pairs[8];                                                                                                 \
        fill_random(words, sizeof words), fill_random(pairs, sizeof pairs);                                            \
        record((uintptr_t)opaque_pointer(bytes) % alignment + (uintptr_t)opaque_pointer(sized) % 128);                 \
        sized[extra - 1] = step;                                                                                       \
        FORTY(TAKE) EIGHT(TAKE_PAIR, 0) EIGHT(TEST, 1);                                                                \
        ROLLED for (int trip = 0; trip < n; trip++) {                                                                  \
            FORTY(MIX) EIGHT(MIX_PAIR, 0) EIGHT(PICK, 1);                                                              \
            if (trip == 1) clobber_vectors();                                                                          \
        }                                                                                                              \
        FORTY(GIVE) EIGHT(GIVE_PAIR, 0);                                                                               \
        record_bytes(words, sizeof words), record_bytes(pairs, sizeof pairs), RECORD(step ^ sized[extra - 1]);         \
    }                                                                                                                  \
    CASE(name) { name(opaque(1)), name(opaque(3)); }

FRAME(small, 1, 1, 1)
FRAME(beyond_allocframe, 70001, 512, 1)
FRAME(dynamic, 701, 256, n)

/* Masks that stay masks across calls, unlike those of C, which are words between statements. */
typedef _Bool Mask __attribute__((ext_vector_type(128)));
#define COMPARE(n) Mask is##n = __builtin_convertvector(bytes[n] > bytes[n + 1], Mask);
#define SELECT(n) sum = is##n ? sum + bytes[n] : sum >> 1;
typedef uint8_t Lanes __attribute__((ext_vector_type(128)));

KERNEL void masks(const Lanes *bytes, Lanes *result, int n) {
    Lanes sum = *result;
    EIGHT(COMPARE, )
    ROLLED for (int trip = 0; trip < n; trip++) {
        EIGHT(SELECT, )
        if (trip == 1) clobber_vectors();
    }
    *result = sum;
}

CASE(masks) {
    static Lanes bytes[10];
    fill_random(bytes, sizeof bytes);
    masks(bytes, bytes + 9, opaque(4));
    record_bytes(bytes + 9, sizeof *bytes);
}

/* An indirect tail call holds its target in the register that reaches far slots. */
KERNEL void finish(Words first, Words second, Words third, int n) { RECORD((first ^ second) - third + n); }

KERNEL void leave_by_pointer(Words *words, int n, __typeof__(finish) *next) {
    FORTY(TAKE)
    clobber_vectors();
    Words step = words[opaque(n)];
    FORTY(MIX) FORTY(GIVE) clobber_vectors();
    next(word01, word24, word47, n);
}

CASE(leave_by_pointer) {
    static Words words[40];
    fill_random(words, sizeof words);
    leave_by_pointer(words, 2, opaque_pointer(finish));
    record_bytes(words, sizeof words);
}
