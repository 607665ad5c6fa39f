// The intrinsics that clang emits for builtins and for plain C idioms.
// RUN: %cases %s
// RUN: %run --cases --via-assembly %s
#include "Inputs/integers.h"

#define OVERFLOW(operation, T)                                                                                         \
    ({                                                                                                                 \
        T result;                                                                                                      \
        __builtin_##operation##_overflow(a, b, &result) ? (T)~result : result;                                         \
    })

#define EITHER_SIGN(name, w, T)                                                                                        \
    INTEGER_CASE(minimum_##name, T, w, 2, a < b ? a : b)                                                               \
    INTEGER_CASE(maximum_##name, T, w, 2, a > b ? a : b)                                                               \
    INTEGER_CASE(three_way_##name, T, w, 2, (a > b) - (a < b))                                                         \
    INTEGER_CASE(add_overflow_##name, T, w, 2, OVERFLOW(add, T))                                                       \
    INTEGER_CASE(subtract_overflow_##name, T, w, 2, OVERFLOW(sub, T))                                                  \
    INTEGER_CASE(multiply_overflow_##name, T, w, 2, OVERFLOW(mul, T))                                                  \
    INTEGER_CASE(add_saturating_##name, T, w, 2, __builtin_elementwise_add_sat(a, b))                                  \
    INTEGER_CASE(subtract_saturating_##name, T, w, 2, __builtin_elementwise_sub_sat(a, b))

#define WIDTH(w, S, U)                                                                                                 \
    EITHER_SIGN(s##w, w, S)                                                                                            \
    EITHER_SIGN(u##w, w, U)                                                                                            \
    INTEGER_CASE(absolute_##w, S, w, 1, a == MINIMUM(S, w) ? 0 : a < 0 ? -a : a)                                       \
    INTEGER_CASE(leading_zeros_##w, U, w, 1, __builtin_clzg(a, w))                                                     \
    INTEGER_CASE(trailing_zeros_##w, U, w, 1, __builtin_ctzg(a, w))                                                    \
    INTEGER_CASE(population_##w, U, w, 1, __builtin_popcountg(a))                                                      \
    INTEGER_CASE(is_power_of_two_##w, U, w, 1, a && !(a & (a - 1)))                                                    \
    INTEGER_CASE(reverse_bits_##w, U, w, 1, __builtin_bitreverse##w(a))                                                \
    INTEGER_CASE(rotate_left_##w, U, w, 2, __builtin_rotateleft##w(a, b))                                              \
    INTEGER_CASE(rotate_right_##w, U, w, 2, __builtin_rotateright##w(a, b))                                            \
    INTEGER_CASE(funnel_##w, U, w, 2, a << 5 | b >> (w - 5))
EACH_STANDARD_WIDTH(WIDTH)

INTEGER_CASE(swap_bytes_16, uint16_t, 16, 1, __builtin_bswap16(a))
INTEGER_CASE(swap_bytes_32, uint32_t, 32, 1, __builtin_bswap32(a))
INTEGER_CASE(swap_bytes_64, uint64_t, 64, 1, __builtin_bswap64(a))
INTEGER_CASE(swap_bytes_signed, int32_t, 32, 1, (int16_t)__builtin_bswap16(a))
INTEGER_CASE(parity, uint64_t, 64, 1, __builtin_parityll(a))
INTEGER_CASE(first_set, int32_t, 32, 1, __builtin_ffs(a))
INTEGER_CASE(redundant_sign_bits, int32_t, 32, 1, __builtin_clrsb(a))
INTEGER_CASE(mixed_sign_overflow, int32_t, 32, 2, OVERFLOW(mul, uint32_t))
INTEGER_CASE(expect, uint32_t, 32, 2, __builtin_expect(a < b, 0) ? (record(a), b) : a)
INTEGER_CASE(expect_probability, uint32_t, 32, 2, __builtin_expect_with_probability(a == b, 1, 0.9) ? 3 : a)
INTEGER_CASE(assume, uint32_t, 32, 2, (b |= 1, __builtin_assume(b != 0), a / b))
INTEGER_CASE(is_constant, uint32_t, 32, 1, __builtin_constant_p(a) + a)
INTEGER_CASE(unreachable, uint32_t, 32, 1, opaque(1) ? a : (__builtin_unreachable(), 0))
INTEGER_CASE(trap_not_taken, uint32_t, 32, 1, opaque(1) ? a : (__builtin_trap(), 0))

CASE(pointer_alignment) {
    static ALIGNED(64) char buffer[128];
    for (int offset = 0; offset < 64; offset++) {
        char *pointer = opaque_pointer(buffer + offset);
        record(__builtin_align_down(pointer, 16) - buffer);
        record(__builtin_align_up(pointer, 8) - buffer);
        record(__builtin_is_aligned(pointer, 4));
    }
    char *aligned = __builtin_assume_aligned(opaque_pointer(buffer), 8);
    __builtin_memset(aligned, 0x5a, 24);
    record_bytes(buffer, 32);
}
