/* What the kernels of vector_nests.py and their driver share. */
#ifndef VECTOR_NESTS_H
#define VECTOR_NESTS_H

#include <stdint.h>

#ifdef __ARM_FEATURE_DSP
#define SSAT __builtin_arm_ssat
#define USAT (int)__builtin_arm_usat
#define QADD __builtin_arm_qadd
#define QSUB __builtin_arm_qsub
#define QADD16 __builtin_arm_qadd16
#else
static inline int clamped(int64_t value, int least, int most) {
    return value < least ? least : value > most ? most : (int)value;
}
#define SSAT(value, bits) clamped(value, -(1 << ((bits) - 1)), (1 << ((bits) - 1)) - 1)
#define USAT(value, bits) clamped(value, 0, (1 << (bits)) - 1)
#define QADD(left, right) clamped((int64_t)(left) + (right), INT32_MIN, INT32_MAX)
#define QSUB(left, right) clamped((int64_t)(left) - (right), INT32_MIN, INT32_MAX)
static inline int QADD16(int left, int right) {
    return (int)((uint32_t)SSAT((left >> 16) + (right >> 16), 16) << 16 |
                 (uint16_t)SSAT((int16_t)left + (int16_t)right, 16));
}
#endif

enum { ARRAYS = 4 };

typedef uint32_t NestKernel(void *o, void *p, const void *a, const void *b, int n, int m);

typedef struct {
    NestKernel *kernel;
    void (*measure)(int n, int m, int *bytes); /* raises each to what the kernel may touch of that array */
    int element_bytes[ARRAYS];
    int has_floats, is_restricted;
} Row;

extern const Row rows[]; /* ended by one with no kernel */
extern uint8_t small_table[256];

#endif
