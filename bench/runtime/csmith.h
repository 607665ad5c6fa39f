/* Takes the place of csmith's own header, which needs a C library. */
#ifndef CSMITH_H
#define CSMITH_H

#include "program.h"
#include <float.h>
#include <limits.h>

#define FUNC_NAME(name) (safe_##name)
#define STATIC static
#define UNDEFINED(value) (value)
#define LOG_EXEC
#define LOG_INDEX
#define assert(condition)
#define printf(...) 0

/* Only the floating-point helpers call these, and the programs use none of them. */
float fabsf(float);
double fabs(double);
#include <safe_math.h>

static uint32_t crc32_context = HASH_SEED;

#define platform_main_begin()
#define crc32_gentab()
#define platform_main_end(checksum, verbose) print_hex(checksum)

static void transparent_crc(uint64_t value, const char *name, int verbose) {
    crc32_context = hash_bytes(crc32_context, &value, sizeof value);
}

#endif
