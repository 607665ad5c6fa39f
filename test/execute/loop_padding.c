// A short branch over padded loops, at each distance round the end of its reach.
// RUN: %run --cases %s --levels 1:2 --variant=-align-loops=1 --variant=-align-loops=2 --variant=-align-loops=8
#include "cases.h"

#define LOOP                                                                                                           \
    for (int trip = 0; trip < 100; trip++) *out = value;
#define STORES(count) _Pragma("clang loop unroll(full)") for (int at = 0; at < count; at++) *out = value;

#define SKIP(count)                                                                                                    \
    KERNEL void skip_##count(volatile int *out, int value, int is_wanted) {                                            \
        if (__builtin_expect_with_probability(is_wanted != 0, 1, 0.6)) {                                               \
            LOOP LOOP LOOP LOOP LOOP LOOP STORES(count)                                                                \
        }                                                                                                              \
        *out += 1, *out += 2, *out += 3;                                                                               \
    }                                                                                                                  \
    CASE(over_##count) {                                                                                               \
        for (int is_wanted = 0; is_wanted < 2; is_wanted++) {                                                          \
            int result = 0;                                                                                            \
            skip_##count(&result, count + is_wanted, is_wanted);                                                       \
            record(result);                                                                                            \
        }                                                                                                              \
    }

SKIP(14) SKIP(17) SKIP(20) SKIP(23) SKIP(26) SKIP(29) SKIP(32) SKIP(35)
