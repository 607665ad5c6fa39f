/* runtime/abi.h: how the routines are exported, and the C types that travel as LLVM's half, bfloat and fp128 do.
 *
 * No value here has one of those types, so no routine can be compiled into a call to itself.
 * test/runtime calls each routine from typed IR, compiled by llc and by Lindy. */
#ifndef RUNTIME_ABI_H
#define RUNTIME_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Weak, so that another definition never clashes, and in a section of its own for --gc-sections. */
#define EXPORTED(name) __attribute__((weak, section(".text." #name)))
#define ROUTINE(name) EXPORTED(name) name
#define ALIAS_OF(name) __attribute__((weak, alias(#name)))

/* For functions whose formats or other arguments are constants that should fold. */
#define FOLDED static inline __attribute__((always_inline))

typedef __int128 Int128;
typedef unsigned __int128 Uint128;

/* An fp128 goes where an i128 would, in integer registers and on the stack, under the hard-float ABI too. */
typedef Uint128 Quad;

FOLDED uint32_t float_bits(float value) { return __builtin_bit_cast(uint32_t, value); }
FOLDED uint64_t double_bits(double value) { return __builtin_bit_cast(uint64_t, value); }
FOLDED float as_float(uint32_t bits) { return __builtin_bit_cast(float, bits); }
FOLDED double as_double(uint64_t bits) { return __builtin_bit_cast(double, bits); }

/* A half takes the low 16 bits of a float's register. The others may hold anything. */
typedef float Half;
FOLDED uint16_t half_bits(Half value) { return (uint16_t)float_bits(value); }
FOLDED Half as_half(uint16_t bits) { return as_float(bits); }

/* On Arm a bfloat goes as a half does. Hexagon widens it to the float of the same value. */
typedef float Bfloat;
#ifdef __hexagon__
FOLDED Bfloat as_bfloat(uint16_t bits) { return as_float((uint32_t)bits << 16); }
#else
FOLDED Bfloat as_bfloat(uint16_t bits) { return as_float(bits); }
#endif

#endif
