// Inline assembly on MVE's registers. The native build runs the C beside each statement.
// RUN: %cases --lane mve %s
// RUN: %run --cases --lane mve-integer --via-assembly %s
// flags: -fwrapv
#include "../Inputs/mve.h"

#ifdef __arm__
#define EITHER(assembly, ...) assembly
#else
#define EITHER(assembly, ...) __VA_ARGS__
#endif

typedef int32x4_t Words;

static Words random_words(void) {
    Words words;
    fill_random(&words, sizeof words);
    return words;
}

static void record_words(Words words) { record_bytes(&words, sizeof words); }

// The inputs are read again afterwards.
#define VECTOR_CASE(name, ...)                                                                                         \
    KERNEL Words name(Words a, Words b, int32_t s) {                                                                   \
        Words result;                                                                                                  \
        __VA_ARGS__;                                                                                                   \
        return result * 5 + (a ^ b) + s;                                                                               \
    }                                                                                                                  \
    CASE(name) {                                                                                                       \
        Words a = random_words(), b = random_words();                                                                  \
        record_words(name(a, b, random_word()));                                                                       \
    }

// clang-format off
VECTOR_CASE(classes, EITHER(__asm__("vsub.i32 %0, %q1, %2" : "=w"(result) : "t"(a), "x"(b)), result = a - b))

VECTOR_CASE(tied, result = a; EITHER(__asm__("vmla.i32 %0, %1, %2" : "+w"(result) : "w"(b), "r"(s)), result += b * s))

VECTOR_CASE(tied_by_number,
    EITHER(__asm__("vshl.i32 %0, %0, #3" : "=w"(result) : "0"(a)), result = a << 3))

VECTOR_CASE(early,
    Words sum = a + b;
    EITHER(__asm__("vmov.i32 %0, #1; vadd.i32 %0, %0, %1" : "=&w"(result) : "w"(sum)), result = sum + 1))

VECTOR_CASE(early_and_tied,
    result = a;
    EITHER(__asm__("vadd.i32 %0, %0, %1; vadd.i32 %0, %0, %1" : "+&w"(result) : "w"(a)), result = 3 * a))

VECTOR_CASE(halves,
    EITHER(__asm__("vmov.f64 %e0, %f1; vmov.f64 %f0, %e1" : "=&w"(result) : "w"(a)),
           result = (Words){a[2], a[3], a[0], a[1]}))

VECTOR_CASE(named,
    EITHER(({
        register Words high __asm__("q5") = a;
        register Words low __asm__("q0") = b;
        __asm__("vsub.i32 q5, q5, q0" : "+w"(high) : "w"(low));
        result = high;
    }), result = a - b))

VECTOR_CASE(memory,
    Words stored = a + 1;
    EITHER(__asm__("vldrw.u32 %0, %1" : "=w"(result) : "Q"(stored)), result = stored))

VECTOR_CASE(even_and_odd,
    uint32_t low = s, high = ~s;
    EITHER(__asm__("vaddlva.u32 %0, %1, %2" : "+Te"(low), "+To"(high) : "w"(a)), ({
        uint64_t sum = (uint64_t)high << 32 | low;
        for (int at = 0; at < 4; at++) sum += (uint32_t)a[at];
        low = sum, high = sum >> 32;
    }));
    result = (Words){low, high})

VECTOR_CASE(all_clobbered,
    result = a * b;
    EITHER(__asm__ volatile(".irp n,0,1,2,3,4,5,6,7\n vmov.i8 q\\n, #\\n\n .endr"
                            ::: "q0", "q1", "q2", "q3", "q4", "q5", "q6", "q7"), ))

// The statement is a whole loop, inside one that would otherwise count in LR.
KERNEL void add_rows(int16_t *rows, int16_t bias, uint32_t width, int height) {
    for (; height > 0; height--, rows += 24, bias++) {
        int16_t *next = rows;
        EITHER(__asm__ volatile("wlstp.16 lr, %1, 2f\n"
                                "1: vldrh.u16 q0, [%0]\n"
                                "vadd.i16 q0, q0, %2\n"
                                "vstrh.16 q0, [%0], #16\n"
                                "letp lr, 1b\n"
                                "2:" : "+r"(next) : "r"(width), "r"(bias) : "q0", "lr", "memory"),
               for (uint32_t at = 0; at < width; at++) next[at] += bias);
    }
}

// It is the whole of a function that has no other reason to save LR.
KERNEL uint32_t sum_bytes(const uint8_t *bytes, uint32_t count) {
    uint32_t sum = 0;
    EITHER(({
        int8x16_t scratch;
        __asm__("wlstp.8 lr, %3, 2f\n"
                "1: vldrb.u8 %2, [%1], #16\n"
                "vaddva.u8 %0, %2\n"
                "letp lr, 1b\n"
                "2:" : "+Te"(sum), "+r"(bytes), "=&w"(scratch) : "r"(count) : "r14", "memory");
    }), while (count--) sum += *bytes++);
    return sum;
}
// clang-format on

CASE(whole_loops) {
    for (uint32_t width = 0; width <= 20; width++) {
        int16_t rows[3 * 24];
        fill_random(rows, sizeof rows);
        add_rows(rows, 7, width, opaque(3));
        record_bytes(rows, sizeof rows);
        record(sum_bytes((const uint8_t *)rows, 3 * width));
    }
}

// The statement would run under the hardware's mask.
KERNEL Words inside_masked_loop(const int32_t *in, Words sum, int n) {
    _Pragma("clang loop unroll(disable)") for (; n > 0; n -= 4, in += 4) {
        Words x = vld1q_z_s32(in, vctp32q(n));
        EITHER(__asm__("vsub.i32 %0, %1, %0" : "+w"(sum) : "w"(x)), sum = x - sum);
    }
    return sum;
}

CASE(inside_masked_loop) {
    int32_t in[12];
    fill_random(in, sizeof in);
    for (int n = 0; n <= 12; n++) record_words(inside_masked_loop(in, random_words(), n));
}

// No clobber can name P0, so any statement may overwrite it.
KERNEL void compare_inside(int32_t *out, Words a, Words b) {
    mve_pred16_t greater = vcmpgtq_m_s32(a, b, 0xffff);
    vst1q_p_s32(out, a, greater);
    EITHER(__asm__ volatile("vcmp.i32 ne, %0, %0" : : "w"(a) : "memory"), );
    vst1q_p_s32(out + 4, b, greater);
}

KERNEL void compare_inside_loop(int32_t *out, Words a, int lanes, int trips) {
    _Pragma("clang loop unroll(disable)") for (; trips > 0; trips--, out += 4) {
        vst1q_p_s32(out, a, vctp32q(lanes));
        EITHER(__asm__ volatile("vcmp.i32 eq, %0, %0" : : "w"(a) : "memory"), );
    }
}

CASE(mask_across_statement) {
    for (int lanes = 0; lanes <= 4; lanes++) {
        int32_t out[20] = {0};
        Words a = random_words(), b = random_words();
        compare_inside(out, a, b);
        compare_inside_loop(out + 8, a, lanes, opaque(3));
        record_bytes(out, sizeof out);
    }
}
