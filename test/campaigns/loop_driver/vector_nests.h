/* What the kernels of vector_nests.py and their driver share. */
#ifndef VECTOR_NESTS_H
#define VECTOR_NESTS_H

#include <stdint.h>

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
