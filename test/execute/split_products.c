// A fixed-point product that is written in two parts, to stay within 32 bits, is one multiply.
// RUN: %cases %s
// RUN: %clang_thumb -O2 %s | %thumb | FileCheck %s
#include "cases.h"

#define UPPER(word, half) (uint32_t)(((word) >> 16) * (half))
#define LOWER(word, half) (((word) & 0xffff) * (half))

// CHECK-LABEL: test_whole:
// CHECK: smulwb
INTEGER_CASE(whole, int32_t, 32, 2, (int32_t)(UPPER(a, (int16_t)b) + (uint32_t)(LOWER(a, (int16_t)b) >> 16)))
// CHECK-LABEL: test_accumulated:
// CHECK: smlawb
INTEGER_CASE(accumulated, int32_t, 32, 3,
             (int32_t)((uint32_t)c + UPPER(a, (int16_t)b) + (uint32_t)(LOWER(a, (int16_t)b) >> 16)))
INTEGER_CASE(by_fifteen, int32_t, 32, 2, (int32_t)(UPPER(a, (int16_t)b) * 2 + (uint32_t)(LOWER(a, (int16_t)b) >> 15)))

// Near misses.
INTEGER_CASE(other_half, int32_t, 32, 3, (int32_t)(UPPER(a, (int16_t)b) + (uint32_t)(LOWER(a, (int16_t)c) >> 16)))
INTEGER_CASE(other_word, int32_t, 32, 3, (int32_t)(UPPER(a, (int16_t)b) + (uint32_t)(LOWER(c, (int16_t)b) >> 16)))
INTEGER_CASE(other_shift, int32_t, 32, 2, (int32_t)(UPPER(a, (int16_t)b) + (uint32_t)(LOWER(a, (int16_t)b) >> 15)))
INTEGER_CASE(unsigned_shift, int32_t, 32, 2, (int32_t)(UPPER(a, (int16_t)b) + ((uint32_t)LOWER(a, (int16_t)b) >> 16)))
