/* Division of 64-bit integers. */
#define WORD_BITS 64
#include "runtime/integer_division.h"

uint64_t ROUTINE(__hexagon_udivdi3)(uint64_t a, uint64_t b) { return divide_unsigned(a, b).quotient; }
uint64_t ROUTINE(__hexagon_umoddi3)(uint64_t a, uint64_t b) { return divide_unsigned(a, b).remainder; }
int64_t ROUTINE(__hexagon_divdi3)(int64_t a, int64_t b) { return divide_signed(a, b).quotient; }
int64_t ROUTINE(__hexagon_moddi3)(int64_t a, int64_t b) { return divide_signed(a, b).remainder; }
