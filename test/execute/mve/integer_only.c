// Vectors of floats on an MVE that has only integer lanes: they move in Q registers, and are worked on one by one.
// RUN: %run --cases --lane mve-integer --levels 0:0,2:2 --variant= --variant=-mattr=-fp64 %s
// RUN: %run --cases --lane mve-integer --via-assembly %s
// RUN: %clang_mve_integer -O2 %s | %mve_integer | FileCheck %s --implicit-check-not='{{\.f(16|32)[[:space:]]+([a-z]+, )?q}}'
// flags: -ffp-contract=off
#include "cases.h"

typedef float Floats __attribute__((ext_vector_type(4)));
typedef int32_t Words __attribute__((ext_vector_type(4)));

// The last lane is denormal, which MVE's own arithmetic would flush.
static Floats random_floats(void) {
    Floats floats = 0x1p-140f;
    for (int at = 0; at < 3; at++) floats[at] = (int16_t)random_word() * 0.125f;
    return floats;
}

#define VECTOR_CASE(name, ...)                                                                                         \
    KERNEL Floats name(Floats a, Floats b, Words w) { return (void)a, (void)b, (void)w, __VA_ARGS__; }                 \
    CASE(name) {                                                                                                       \
        for (int trial = 0; trial < 8; trial++) {                                                                      \
            Words w;                                                                                                   \
            fill_random(&w, sizeof w);                                                                                 \
            Floats a = random_floats(), b = random_floats(), result = name(a, b, w);                                   \
            record_bytes(&result, sizeof result);                                                                      \
        }                                                                                                              \
    }

VECTOR_CASE(arithmetic, (a + b) * 3.0f - b)
VECTOR_CASE(signs, -__builtin_elementwise_abs(a))
VECTOR_CASE(compared, a > b ? a.wzyx : b)
VECTOR_CASE(from_integers, __builtin_convertvector(w >> 9, Floats))
VECTOR_CASE(to_integers, (Floats)(__builtin_convertvector(a, Words) ^ w))

// CHECK-LABEL: {{^}}selected:
// CHECK: vpsel
VECTOR_CASE(selected, w > 0 ? a : b)

// CHECK-LABEL: {{^}}integer_loop:
// CHECK: letp
KERNEL void integer_loop(uint16_t *restrict out, const uint8_t *in, int count) {
    for (int at = 0; at < count; at++) out[at] += in[at] * 3;
}

CASE(integer_loop) {
    for (int count = 0; count <= 20; count++) {
        uint16_t out[24];
        uint8_t in[24];
        fill_random(out, sizeof out), fill_random(in, sizeof in);
        integer_loop(out, in, count);
        record_bytes(out, sizeof out);
    }
}
