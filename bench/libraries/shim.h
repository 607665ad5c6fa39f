/* The little of the C library that stb and xxHash use. The native build takes it too, so that both
 * round and sort alike. Macros keep the names clear of the host's own library. */
#ifndef SHIM_H
#define SHIM_H

#include "program.h"

#define assert(condition) ((condition) ? (void)0 : abort())
#define static_assert _Static_assert

#define malloc(size) shim_reallocate(0, size)
#define realloc shim_reallocate
#define free(block) ((void)(block))
#define qsort shim_sort
#define strcmp(a, b) shim_compare(a, b, SIZE_MAX)
#define strncmp shim_compare
#define abs __builtin_abs
#define fabs __builtin_fabs
#define floor shim_floor
#define ceil(x) (-shim_floor(-(x)))
#define pow shim_power

/* main.c has these, and frees everything between seeds. */
void *shim_reallocate(void *old, size_t size);
void shim_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
int shim_compare(const char *a, const char *b, size_t limit);

static inline double shim_floor(double x) {
    double whole = (double)(int64_t)x;
    return whole > x ? whole - 1 : whole;
}

/* Only gamma curves call this, and any smooth curve serves a comparison. */
static inline double shim_power(double x, double exponent) { return exponent > 1 ? x * x : x * (2 - x); }

#endif
