/* Runs a loop for every trip count from 0 to 20, on random data, and records all of memory around it. */
#ifndef LOOPS_H
#define LOOPS_H

#include "cases.h"

/* The guards hold random data too, so a store just outside the output changes what is recorded. */
enum { MOST_TRIPS = 20, GUARD = 12, LENGTH = 64 };

/* Small integers, for floating-point types, keep sums exact whether or not they are fused. */
#define FILL(T, array)                                                                                                 \
    for (int i = 0; i < COUNT(array); i++)                                                                             \
    array[i] = (T)0.5 ? (T)(int8_t)random_word() : (T)(random_word() * 0x123456789u)

/* The statement sees `count` and three arrays of LENGTH elements of T: out, in and other. */
#define EACH_TRIP_COUNT(name, T, ...)                                                                                  \
    CASE(name) {                                                                                                       \
        static ALIGNED(8) T memory[3 * LENGTH + 2 * GUARD];                                                            \
        FILL(T, memory);                                                                                               \
        T *out = opaque_pointer(memory + GUARD), *in = out + LENGTH, *other = in + LENGTH;                             \
        (void)other;                                                                                                   \
        for (int count = 0; count <= MOST_TRIPS; count++) {                                                            \
            __VA_ARGS__;                                                                                               \
            record_bytes(memory, (LENGTH + 2 * GUARD) * sizeof(T));                                                    \
        }                                                                                                              \
        record_bytes(memory, sizeof memory);                                                                           \
    }

/* Where a loop leaves what it has worked out, other than in `out`. */
uint64_t result;

#define UNUSED __attribute__((unused))
#define LOOP_FUNCTION(name, T, qualifier)                                                                              \
    KERNEL void name(UNUSED T *qualifier out, UNUSED T *qualifier in, UNUSED T *qualifier other, UNUSED int count)

/* LOOP(name, T) { ... } is a function of `count` and the three arrays, which do not overlap. */
#define LOOP(name, T)                                                                                                  \
    LOOP_FUNCTION(name, T, restrict);                                                                                  \
    EACH_TRIP_COUNT(name, T, result = 0, name(out, in, other, count), record(result))                                  \
    LOOP_FUNCTION(name, T, restrict)

#endif
