// One of MVE's instructions does the work of several plain vector operations.
// RUN: %clang_mve -O2 %s | %mve | FileCheck %s
#include <stdint.h>

#define VECTOR(name, Element, lanes) typedef Element name __attribute__((ext_vector_type(lanes)))
VECTOR(S8x4, int8_t, 4);
VECTOR(U8x8, uint8_t, 8);
VECTOR(U8x16, uint8_t, 16);
VECTOR(S16x4, int16_t, 4);
VECTOR(S16x8, int16_t, 8);
VECTOR(U16x8, uint16_t, 8);
VECTOR(U16x16, uint16_t, 16);
VECTOR(S32x4, int32_t, 4);
VECTOR(S32x8, int32_t, 8);
VECTOR(S32x16, int32_t, 16);
VECTOR(S64x4, int64_t, 4);
VECTOR(S64x8, int64_t, 8);
VECTOR(F32x4, float, 4);

#define AS(Type, value) __builtin_convertvector(value, Type)
#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max
#define SUM __builtin_reduce_add
#define PICK __builtin_shufflevector
#define EVEN(v) PICK(v, v, 0, 2, 4, 6)
#define ODD(v) PICK(v, v, 1, 3, 5, 7)

// ---- Changes of width ----

// CHECK-LABEL: {{^}}widening_loads:
// CHECK-DAG: vldrb.s32
// CHECK-DAG: vldrh.s32
S32x4 widening_loads(const S8x4 *a, const S16x4 *b) { return AS(S32x4, *a) - AS(S32x4, *b); }

// CHECK-LABEL: {{^}}narrowing_stores:
// CHECK-DAG: vstrb.16
// CHECK-DAG: vstrh.32
void narrowing_stores(U8x8 *a, S16x4 *b, U16x8 x, S32x4 y) { *a = AS(U8x8, x), *b = AS(S16x4, y); }

// CHECK-LABEL: {{^}}bottom_and_top:
// CHECK-DAG: vmovlb.s16
// CHECK-DAG: vmovlt.s16
S32x4 bottom_and_top(S16x8 a) { return AS(S32x4, EVEN(a)) - ((S32x4)a >> 16); }

// CHECK-LABEL: {{^}}top_product:
// CHECK: vmullt.s16
S32x4 top_product(S32x4 a, S32x4 b) { return (a >> 16) * (b >> 16); }

// CHECK-LABEL: {{^}}odd_product:
// CHECK-NOT: vrev
// CHECK: vmullt.s16
S32x4 odd_product(S16x8 a, S16x8 b) { return AS(S32x4, ODD(a)) * AS(S32x4, ODD(b)); }

// CHECK-LABEL: {{^}}odd_shifted:
// CHECK-NOT: vrev
// CHECK: vshllt.s16
S32x4 odd_shifted(S16x8 a) { return AS(S32x4, ODD(a)) << 3; }

// CHECK-LABEL: {{^}}long_products:
// CHECK-DAG: vmullb.s16
// CHECK-DAG: vmullt.s16
// CHECK: vshrn{{[bt]}}.i32
void long_products(S16x8 *a, const S16x8 *b) { *a = AS(S16x8, AS(S32x8, *a) * AS(S32x8, *b) >> 7); }

// CHECK-LABEL: {{^}}saturated_narrowing:
// CHECK: vqmovnb.s32
void saturated_narrowing(S16x4 *out, S32x4 a) { *out = AS(S16x4, MAX(MIN(a, (S32x4)32767), (S32x4)-32768)); }

// ---- Scalar operands ----

// CHECK-LABEL: {{^}}scalar_operands:
// CHECK-NOT: vdup
// CHECK: vsub.i32 q{{[0-7]}}, q{{[0-7]}}, r
// CHECK-NOT: vdup
// CHECK: vmul.i32 q{{[0-7]}}, q{{[0-7]}}, r
S32x4 scalar_operands(S32x4 a, int32_t s, int32_t t) { return (a - s) * t; }

// CHECK-LABEL: {{^}}multiply_accumulate:
// CHECK: vmla.i16
S16x8 multiply_accumulate(S16x8 sum, S16x8 a, int16_t s) { return sum + a * s; }

// CHECK-LABEL: {{^}}fused:
// CHECK-DAG: vfma.f32 q{{[0-7]}}, q{{[0-7]}}, q
// CHECK-DAG: vfma.f32 q{{[0-7]}}, q{{[0-7]}}, r
F32x4 fused(F32x4 sum, F32x4 a, F32x4 b, float s) { return sum + a * b + a * s; }

// ---- Sums ----

// CHECK-LABEL: {{^}}sum_of_bytes:
// CHECK: vaddva.u8
int32_t sum_of_bytes(int32_t sum, U8x16 a) { return sum + SUM(AS(S32x16, a)); }

// CHECK-LABEL: {{^}}dot:
// CHECK: vmlav.s16
int32_t dot(S16x8 a, S16x8 b) { return SUM(AS(S32x8, a) * AS(S32x8, b)); }

// CHECK-LABEL: {{^}}long_dot:
// CHECK: vmlalva.s16
int64_t long_dot(int64_t sum, S16x8 a, S16x8 b) { return sum + SUM(AS(S64x8, AS(S32x8, a) * AS(S32x8, b))); }

// ---- Wide arithmetic, done in the narrow lanes ----

// CHECK-LABEL: {{^}}saturating:
// CHECK: vqadd.s16
S16x8 saturating(S16x8 a, S16x8 b) { return __builtin_elementwise_add_sat(a, b); }

// CHECK-LABEL: {{^}}halving:
// CHECK: vhadd.s16
S16x8 halving(S16x8 a, S16x8 b) { return AS(S16x8, (AS(S32x8, a) + AS(S32x8, b)) >> 1); }

// CHECK-LABEL: {{^}}rounding:
// CHECK: vrhadd.u8
U8x16 rounding(U8x16 a, U8x16 b) { return AS(U8x16, (AS(U16x16, a) + AS(U16x16, b) + 1) >> 1); }

// CHECK-LABEL: {{^}}distance:
// CHECK: vabd.s16
S16x8 distance(S16x8 a, S16x8 b) { return AS(S16x8, __builtin_elementwise_abs(AS(S32x8, a) - AS(S32x8, b))); }

// CHECK-LABEL: {{^}}high_half:
// CHECK: vmulh.s32
S32x4 high_half(S32x4 a, S32x4 b) { return AS(S32x4, AS(S64x4, a) * AS(S64x4, b) >> 32); }

// CHECK-LABEL: {{^}}fractional_product:
// CHECK: vqdmulh.s16
S16x8 fractional_product(S16x8 a, S16x8 b) { return AS(S16x8, MIN(AS(S32x8, a) * AS(S32x8, b) >> 15, (S32x8)32767)); }

// ---- Interleaved accesses ----

// CHECK-LABEL: {{^}}by_twos:
// CHECK: vld20.32
// CHECK: vld21.32
// CHECK: vst20.32
// CHECK: vst21.32
void by_twos(S32x8 *p) {
    S32x4 even = EVEN(*p), odd = ODD(*p);
    *p = PICK(even + odd, even ^ odd, 0, 4, 1, 5, 2, 6, 3, 7);
}

#define FOURTHS(v, at) PICK(v, v, at, at + 4, at + 8, at + 12)
#define JOIN(a, b) PICK(a, b, 0, 1, 2, 3, 4, 5, 6, 7)

// CHECK-LABEL: {{^}}by_fours:
// CHECK-COUNT-4: vld4{{[0-3]}}.32
// CHECK-COUNT-4: vst4{{[0-3]}}.32
void by_fours(S32x16 *p) {
    S32x4 a = FOURTHS(*p, 0), b = FOURTHS(*p, 1), c = FOURTHS(*p, 2), d = FOURTHS(*p, 3);
    *p = PICK(JOIN(a + b, b ^ c), JOIN(c * d, d - a), 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
}

// ---- Scalar long shifts ----

// CHECK-LABEL: {{^}}long_shifts:
// CHECK-DAG: lsll r{{[0-9]+}}, r{{[0-9]+}}, {{[a-z]}}
// CHECK-DAG: asrl r{{[0-9]+}}, r{{[0-9]+}}, #5
int64_t long_shifts(uint64_t a, int by) { return (int64_t)(a << by) >> 5; }
