/* Division of 32-bit integers. */
#define WORD_BITS 32
#include "runtime/integer_division.h"

uint32_t ROUTINE(__hexagon_udivsi3)(uint32_t a, uint32_t b) { return divide_unsigned(a, b).quotient; }
uint32_t ROUTINE(__hexagon_umodsi3)(uint32_t a, uint32_t b) { return divide_unsigned(a, b).remainder; }
int32_t ROUTINE(__hexagon_divsi3)(int32_t a, int32_t b) { return divide_signed(a, b).quotient; }
int32_t ROUTINE(__hexagon_modsi3)(int32_t a, int32_t b) { return divide_signed(a, b).remainder; }
