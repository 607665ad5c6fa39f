// Generic vector operations, which become scalar ones.
// RUN: %cases %s --lane hexagon --lane thumb --lane mve
#include "cases.h"

#define VECTOR_CASE(name, Vector, ...)                                                                                 \
    KERNEL void name##_##Vector(Vector *place, int n) {                                                                \
        Vector a = place[0], b = place[1];                                                                             \
        (void)b, (void)n;                                                                                              \
        *place = __VA_ARGS__;                                                                                          \
    }                                                                                                                  \
    CASE(name##_##Vector) {                                                                                            \
        for (int round = 0; round < 8; round++) {                                                                      \
            Vector both[2];                                                                                            \
            for (int at = 0; at < 2 * LANES(Vector); at++)                                                             \
                both[at % 2][at / 2] = (int)random_word() >> (round % 2 ? 18 : 29);                                    \
            name##_##Vector(both, round % LANES(Vector));                                                              \
            for (int at = 0; at < LANES(Vector); at++) record((uint64_t)(int64_t)both[0][at]);                         \
        }                                                                                                              \
    }

#define LANES(Vector) ((int)__builtin_vectorelements(Vector))
#define FOR_ANY(Vector, Element, lanes)                                                                                \
    typedef Element Vector __attribute__((ext_vector_type(lanes)));                                                    \
    typedef short Short##Vector __attribute__((ext_vector_type(lanes)));                                               \
    VECTOR_CASE(arithmetic, Vector, a *b + a - 3)                                                                      \
    VECTOR_CASE(choice, Vector, a < b ? a + 1 : __builtin_elementwise_max(a, -b))                                      \
    VECTOR_CASE(lane, Vector, (a[n] = b[LANES(Vector) - 1 - n], a))                                                    \
    VECTOR_CASE(shuffle, Vector, (a.xy = b.yx, a))                                                                     \
    VECTOR_CASE(convert, Vector, __builtin_convertvector(__builtin_convertvector(a, Short##Vector), Vector))           \
    VECTOR_CASE(reduce, Vector, (Vector)__builtin_reduce_max(a) + __builtin_reduce_min(b))
#define FOR_INTEGERS(Vector, Element, lanes)                                                                           \
    FOR_ANY(Vector, Element, lanes)                                                                                    \
    VECTOR_CASE(bits, Vector, (a >> (b & 7)) ^ (a | b) / 3)                                                            \
    VECTOR_CASE(saturate, Vector, __builtin_elementwise_add_sat(a, b) + (Vector)__builtin_reduce_xor(a))

FOR_INTEGERS(Bytes3, uint8_t, 3)
FOR_INTEGERS(Bytes16, int8_t, 16)
FOR_INTEGERS(Halves4, int16_t, 4)
FOR_INTEGERS(Words8, uint32_t, 8)
FOR_INTEGERS(Pairs4, int64_t, 4)
FOR_ANY(Doubles3, double, 3)

typedef float Floats4 __attribute__((ext_vector_type(4)));
typedef _Bool Truths16 __attribute__((ext_vector_type(16)));

VECTOR_CASE(signs, Floats4, __builtin_elementwise_copysign(a, b) + __builtin_elementwise_abs(b))
VECTOR_CASE(reinterpret, Pairs4, (Pairs4)((Words8)a + (Words8)b))
VECTOR_CASE(mask_bits, Bytes16,
            a + (int8_t)(__builtin_bit_cast(uint16_t, __builtin_convertvector(a > b, Truths16)) % 127))
