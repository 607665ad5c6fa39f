/* runtime/power.h: llvm.powi by repeated squaring. Each product is rounded, so the result is not exact. */
#ifndef RUNTIME_POWER_H
#define RUNTIME_POWER_H

#include "runtime/abi.h"

#define POWER_ROUTINE(name, Type, one, multiply, divide)                                                               \
    Type ROUTINE(name)(Type base, int exponent) {                                                                      \
        unsigned count = exponent < 0 ? -(unsigned)exponent : (unsigned)exponent;                                      \
        Type power = count & 1 ? base : (one);                                                                         \
        while (count >>= 1) {                                                                                          \
            base = multiply(base, base);                                                                               \
            if (count & 1) power = multiply(power, base);                                                              \
        }                                                                                                              \
        return exponent < 0 ? divide(one, power) : power;                                                              \
    }

#endif
