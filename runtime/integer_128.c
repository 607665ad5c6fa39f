/* Arithmetic on i128. Lindy expands the products and shifts in line. */
#define WORD_BITS 128
#include "runtime/integer_division.h"

Uint128 ROUTINE(__multi3)(Uint128 a, Uint128 b) { return a * b; }
Uint128 ROUTINE(__ashlti3)(Uint128 value, int count) { return value << count; }
Uint128 ROUTINE(__lshrti3)(Uint128 value, int count) { return value >> count; }
Int128 ROUTINE(__ashrti3)(Int128 value, int count) { return value >> count; }

Uint128 ROUTINE(__udivti3)(Uint128 a, Uint128 b) { return divide_unsigned(a, b).quotient; }
Uint128 ROUTINE(__umodti3)(Uint128 a, Uint128 b) { return divide_unsigned(a, b).remainder; }
Int128 ROUTINE(__divti3)(Int128 a, Int128 b) { return divide_signed(a, b).quotient; }
Int128 ROUTINE(__modti3)(Int128 a, Int128 b) { return divide_signed(a, b).remainder; }
