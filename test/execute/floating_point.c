// Float and double arithmetic and intrinsics, to the last bit.
// RUN: %cases %s %all_abis
// RUN: %run --cases --via-assembly %s
// RUN: %run --cases --lane hexagon-v55 --lane hexagon-v66 --lane hexagon-v68 %s
// flags: -ffp-contract=off -fno-math-errno
#include "cases.h"

#define GENERIC(name, x, ...)                                                                                          \
    _Generic(x, float: __builtin_##name##f(x, ##__VA_ARGS__), double: __builtin_##name(x, ##__VA_ARGS__))
#define LIKE(x, value) ((__typeof__(x))(value))

REAL_CASES(add, 2, a + b)
REAL_CASES(subtract, 2, a - b)
REAL_CASES(multiply, 2, (a) * (b))
REAL_CASES(divide, 2, a / b)
REAL_CASES(remainder, 2, GENERIC(fmod, a, b))
REAL_CASES(unfused, 3, c + a * b)
REAL_CASES(unfused_subtract, 3, c - a * b)
REAL_CASES(negate, 1, -a)
REAL_CASES(negated_product, 2, -(a *b))
REAL_CASES(square_root, 1, GENERIC(sqrt, a))
REAL_CASES(absolute, 1, __builtin_elementwise_abs(a))
REAL_CASES(copy_sign, 2, GENERIC(copysign, a, b))
REAL_CASES(copy_sign_of_float, 2, GENERIC(copysign, a, (float)b))
REAL_CASES(constants, 1, (a * LIKE(a, 0.5) + LIKE(a, 31)) / LIKE(a, 0.1) - LIKE(a, -1e-3))
REAL_CASES(add_zero, 1, a + 0)
REAL_CASES(select, 3, a < b ? c : b)
REAL_CASES(select_constants, 2, a >= b ? LIKE(a, -0.0) : LIKE(a, 1e30))

// Either zero may come of +0 and -0, and adding 0 makes both +0.
REAL_CASES(minimum, 2, GENERIC(fmin, a, b) + 0)
REAL_CASES(maximum, 2, GENERIC(fmax, a, b) + 0)

REAL_TO_INTEGER_CASES(sign_bit, int, 1, !!__builtin_signbit(a))
REAL_TO_INTEGER_CASES(classify, int, 1, __builtin_fpclassify(1, 2, 3, 4, 5, a))
REAL_TO_INTEGER_CASES(classes, int, 1,
                      __builtin_isnan(a) | __builtin_isfinite(a) << 1 | __builtin_isnormal(a) << 2 |
                          !!__builtin_isinf(a) << 3)

#define CLASS(x, bit) (__builtin_isfpclass(x, 1 << bit) << bit)
#define EACH_CLASS(x)                                                                                                  \
    (CLASS(x, 0) | CLASS(x, 1) | CLASS(x, 2) | CLASS(x, 3) | CLASS(x, 4) | CLASS(x, 5) | CLASS(x, 6) | CLASS(x, 7) |   \
     CLASS(x, 8) | CLASS(x, 9))
REAL_TO_INTEGER_CASES(each_class, int, 1, EACH_CLASS(a))
REAL_TO_INTEGER_CASES(class_sets, int, 1,
                      __builtin_isfpclass(a, 0x0f0) | __builtin_isfpclass(a, 0x207) << 1 |
                          __builtin_isfpclass(a, 0x1c0) << 2)

CASE(signalling_nans) {
    record(test_each_class_float(FLOAT_FROM_BITS(opaque(0x7f800001)), 0, 0));
    record(test_each_class_double(DOUBLE_FROM_BITS(opaque_wide(0xfff0000000000001)), 0, 0));
}

// llvm.fmuladd may round once or twice, so its operands are small integers, for which both are exact.
#define CONTRACTED(name, T, expression)                                                                                \
    KERNEL T name(T a, T b, T c) { _Pragma("clang fp contract(on)") return expression; }                               \
    INTEGER_CASE(name, int8_t, 8, 3, (record_real(name(a, b, c) + 0), 0))
CONTRACTED(fused_add_float, float, c + a * b)
CONTRACTED(fused_subtract_float, float, c - a * b)
CONTRACTED(fused_negated_float, float, -c - a * b)
CONTRACTED(fused_add_double, double, c + a * b)
CONTRACTED(fused_subtract_double, double, c - a * b)
CONTRACTED(fused_negated_double, double, -c - a * b)
