// Chains of one operation, which are put in another order, and the bit and shift forms that end them.
// RUN: %loop_cases %s
#include "Inputs/loops.h"

LOOP(running_maximum, int8_t) {
    int best = -100;
    for (int i = 0; i < count; i++) best = in[i] > best ? in[i] : best;
    result = best;
}

LOOP(feedback, uint32_t) {
    uint32_t last = 1, before = 2;
    for (int i = 0; i < count; i++) {
        uint32_t next = last * 3 + before * other[0] + in[i] * 5 + in[i + 1] * other[1];
        before = last, out[i] = last = next >> 3;
    }
}

LOOP(wide_mixture, uint64_t) {
    uint64_t state = 1;
    for (int i = 0; i < count; i++)
        state = (state >> 7) ^ in[i] ^ other[i] ^ (in[i + 1] << 9), state += in[i] + other[i];
    result = state;
}

INTEGER_CASE(set_bit, uint32_t, 32, 2, a | 1u << b % 32)
INTEGER_CASE(toggle_bit, uint32_t, 32, 2, a ^ 1u << b % 32)
INTEGER_CASE(clear_bit, uint32_t, 32, 2, a & ~(1u << b % 32))
INTEGER_CASE(test_bit, uint32_t, 32, 3, a & 1u << b % 32 ? c : a)
INTEGER_CASE(test_shifted, uint32_t, 32, 3, (a >> b % 32 & 1) == 0 ? c * 3 : a)
INTEGER_CASE(add_shifted, uint32_t, 32, 3, c + (a << b % 32) + (uint32_t)((int32_t)c >> a % 32))
INTEGER_CASE(and_shifted, uint32_t, 32, 3, (c & a >> b % 32))
INTEGER_CASE(shared_sum, uint32_t, 32, 3, (a * b - (c >> 3)) * (a * b ^ c << 5) + a * b)
INTEGER_CASE(negated_pairs, uint64_t, 64, 3,
             (a <= b ? c : a) + ((int64_t)a <= (int64_t)c ? 7 : 1000) + (a != c ? b : 3))

// More streams than pointers, with gaps that are known only at run time.
LOOP(window, int16_t) {
    int gap = (int)opaque_wide(2), row = (int)opaque_wide(9);
    for (int i = 0; i < count; i++) {
        int sum = 0;
#pragma clang loop unroll(full)
        for (int at = 0; at < 9; at++) sum += in[at / 3 * row + at % 3 * gap + i] * (int8_t)other[at * gap + i];
        out[i] = (int16_t)sum;
    }
}
