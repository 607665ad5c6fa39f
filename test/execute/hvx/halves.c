// Vectors of halves give what scalar code does, for every first operand. The tests of formats hold that to a model.
// REQUIRES: newer-qemu
// RUN: %run --lane hvx-v68 --levels 2:0,2:2 %s
// flags: -mv68 -fno-math-errno -ffp-contract=off -fno-vectorize -fno-slp-vectorize
// expect: 0x00000000
#include "Inputs/hvx.h"

typedef VECTOR_OF(_Float16, 128) Reals;
typedef VECTOR_OF(float, 256) Floats;
typedef VECTOR_OF(int16_t, 128) Shorts;

enum { LANES = 64 };

static uint16_t bits_of(_Float16 value) {
    uint16_t bits = __builtin_bit_cast(uint16_t, value);
    return (bits & 0x7fff) > 0x7c00 ? 0xffff : bits;
}

static uint32_t wrong;

#define OPERATION(name, vector, scalar)                                                                                \
    KERNEL Reals vector_##name(Reals a, Reals b) { return (void)b, vector; }                                           \
    KERNEL _Float16 scalar_##name(_Float16 a, _Float16 b) { return (void)b, scalar; }                                  \
    static void name(Reals a, Reals b) {                                                                               \
        Reals got = vector_##name(a, b);                                                                               \
        for (int lane = 0; lane < LANES; lane++)                                                                       \
            wrong += bits_of(got[lane]) != bits_of(scalar_##name(a[lane], b[lane]));                                   \
    }

OPERATION(sum, a + b, a + b)
OPERATION(product, a *b, a *b)
OPERATION(quotient, a / b, a / b)
OPERATION(root, __builtin_elementwise_sqrt(a), __builtin_sqrtf(a))
OPERATION(fused, __builtin_elementwise_fma(a, b, a), (double)a *b + a)
OPERATION(below, -__builtin_elementwise_abs(a), -__builtin_fabsf(a))
OPERATION(less, (Reals)((a < b) & 0x3c00), a < b)
OPERATION(from_signed, __builtin_convertvector((Shorts)a, Reals), __builtin_bit_cast(int16_t, a))
OPERATION(through_floats, __builtin_convertvector(__builtin_convertvector(a, Floats) * 0.3f, Reals), (float)a * 0.3f)

int main(void) {
    static void (*const operations[])(Reals, Reals) = {sum,   product, quotient,    root,          fused,
                                                       below, less,    from_signed, through_floats};
    uint32_t state = 1;
    for (int first = 0; first < 1 << 16; first += LANES) {
        Halves a, b;
        for (int lane = 0; lane < LANES; lane++) {
            state = state * 1664525 + 1013904223;
            a[lane] = first + lane, b[lane] = state & 0x3000 ? state >> 16 : (a[lane] ^ 0x8000) + (state >> 29);
        }
        for (int at = 0; at < COUNT(operations); at++) operations[at]((Reals)a, (Reals)b);
    }
    print_hex(wrong);
    return 0;
}
