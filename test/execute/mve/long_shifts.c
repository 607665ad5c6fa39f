// The intrinsics that shift a pair of words by a constant.
// RUN: %cases --lane mve %s
#include "cases.h"

#ifdef __ARM_FEATURE_MVE
#include <arm_mve.h>
#else
#define lsll(value, by) ((uint64_t)(value) << (by))
#define asrl(value, by) ((int64_t)(value) >> (by))
#endif

INTEGER_CASE(left, uint64_t, 64, 1, lsll(a, 1) ^ lsll(a, 13) ^ lsll(a, 32))
INTEGER_CASE(right, uint64_t, 64, 1, asrl(a, 1) ^ asrl(a, 13) ^ asrl(a, 32))
