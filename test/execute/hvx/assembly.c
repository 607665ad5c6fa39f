// Inline assembly with vector and pair operands. The native build has a model of each statement.
// RUN: %run --cases --lane hvx --levels 0:0,2:0,2:2 %s
// RUN: %run --cases --lane hvx --via-assembly %s
#include "Inputs/hvx.h"

#ifdef __hexagon__
#define EITHER(statement, model) statement
#else
#define EITHER(statement, model) model
#endif

CASE(vectors) {
    Words a = RANDOM(Words), b = RANDOM(Words), sum;
    EITHER(__asm__("%0.w = vadd(%1.w, %2.w)" : "=v"(sum) : "v"(a), "v"(b)), sum = a + b);
    EITHER(__asm__("%0.w += vasl(%1.w, %2)" : "+v"(a) : "v"(sum), "r"(3)), a += sum << 3);
    EITHER(__asm__("%0 = vnot(%1)\n%0 = vxor(%0, %2)" : "=&v"(sum) : "v"(a), "v"(b)), sum = ~a ^ b);
    RECORD(sum);
}

CASE(pairs) {
    Pair a = RANDOM(Pair), b = RANDOM(Pair), difference;
    EITHER(__asm__("%0.w = vsub(%1.w, %2.w)" : "=v"(difference) : "v"(a), "v"(b)), difference = a - b);
    RECORD(difference);
}

#define TAKE(n) Words word##n = words[0##n] + 1;
#define GIVE(n) words[0##n] = word##n ^ word00;
#define FORTY(macro) EIGHT(macro, 0) EIGHT(macro, 1) EIGHT(macro, 2) EIGHT(macro, 3) EIGHT(macro, 4)

/* The statements use the register that reaches far slots, with reloads all around. */
CASE(scratch_register) {
    static Words words[40];
    fill_random(words, sizeof words);
    FORTY(TAKE)
    opaque(0);
    EITHER(register, ) int amount EITHER(__asm__("r28"), ) = 5;
    EITHER(__asm__ volatile("%0.w += vasl(%2.w, %1)\n%1 = #7" : "+v"(word47), "+r"(amount) : "v"(word31)),
           (word47 += word31 << amount, amount = 7));
    word20 += amount;
    EITHER(__asm__ volatile("r28 = #0\nv1:0 = vcombine(v2, v2)\nq0 = not(q0)" :: : "r28", "v0", "v1", "q0"), );
    FORTY(GIVE)
    record_bytes(words, sizeof words);
}

static uintptr_t latest_caller;
static void note_caller(void *caller) { latest_caller = (uintptr_t)caller; }

/* The tail call takes the usual scratch register, so the link register helps to move the fifth mask. */
__attribute__((noinline)) static void pass_caller(void (*next)(void *), Words *words, int count) {
    Words a = words[0], b = words[1], sum = words[2];
    Words masks[] = {a > b, a == b, (a & 1) > (b & 1), (a & 2) == (b & 2), (a & 4) > (b & 4)};
    for (int at = 0; at < count; at++) {
        for (int mask = 0; mask < 5; mask++) sum = (masks[mask] & (sum + a)) | (~masks[mask] & (sum ^ b));
    }
    words[2] = sum;
    next(__builtin_return_address(0));
}

CASE(return_address) {
    static Words words[3];
    fill_random(words, sizeof words);
    pass_caller(opaque_pointer(note_caller), words, opaque(2));
    uintptr_t first = latest_caller;
    pass_caller(opaque_pointer(note_caller), words, opaque(2));
    record(latest_caller - first - 1 < 256);
    record_bytes(words, sizeof words);
}
