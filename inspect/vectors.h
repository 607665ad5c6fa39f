/* inspect/vectors.h: a Cortex-M program's table of exception handlers, found by what it holds. */
#ifndef LINDY_INSPECT_VECTORS_H
#define LINDY_INSPECT_VECTORS_H

#include "inspect/image.h"

enum { RESET_VECTOR = 1 };

typedef struct {
    uint32_t number, handler; /* the second is the start of a function */
} ExceptionVector;

typedef VECTOR(ExceptionVector) Vectors;

/* Reset comes first. There are none if no table is found. */
Vectors find_vectors(const Image *image);

#endif
