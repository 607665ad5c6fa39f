// Complex products and quotients recover infinities as the host's library does, and neither overflow nor vanish on the way.
// RUN: %run --cases --lane hexagon %s
// flags: -ffp-contract=off
#include "cases.h"

// Sums of these, and quotients that are numbers, are exact in any order.
static const float parts[] = {0, -0.0f, 2, -2, __builtin_inff(), -__builtin_inff(), __builtin_nanf("")};

#define COMPLEX_CASES(Type, great)                                                                                     \
    KERNEL Type _Complex times_##Type(Type _Complex z, Type _Complex w) { return z * w; }                              \
    KERNEL Type _Complex over_##Type(Type _Complex z, Type _Complex w) { return z / w; }                               \
    static void record_##Type(Type _Complex z) { record_real(__real__ z + 0.0), record_real(__imag__ z + 0.0); }       \
    static Type _Complex Type##_at(int index) {                                                                        \
        return __builtin_complex((Type)parts[index % COUNT(parts)], (Type)parts[index / COUNT(parts)]);                \
    }                                                                                                                  \
    CASE(special_##Type) {                                                                                             \
        for (int z = 0; z < COUNT(parts) * COUNT(parts); z++)                                                          \
            for (int w = 0; w < COUNT(parts) * COUNT(parts); w++)                                                      \
                record_##Type(times_##Type(Type##_at(z), Type##_at(w))),                                               \
                    record_##Type(over_##Type(Type##_at(z), Type##_at(w)));                                            \
    }                                                                                                                  \
    CASE(extreme_##Type) {                                                                                             \
        Type _Complex z = __builtin_complex((Type)3, (Type)1), w = __builtin_complex((Type)1, (Type) - 1);             \
        record_##Type(over_##Type(z * great, w * great)), record_##Type(over_##Type(z / great, w / great));            \
        record_##Type(over_##Type(z, w * great)), record_##Type(over_##Type(z * great, w));                            \
    }

COMPLEX_CASES(float, 0x1p120f)
COMPLEX_CASES(double, 0x1p1000)
