/* Conversions between 64-bit types and the 16-bit formats. Going through float would round twice. */
#define WORD_BITS 64
#include "runtime/soft_float.h"

static uint16_t double_to_half(uint64_t bits) { return convert(HALF, DOUBLE, bits); }

Half ROUTINE(__truncdfhf2)(double value) { return as_half(double_to_half(double_bits(value))); }
Bfloat ROUTINE(__truncdfbf2)(double value) { return as_bfloat(convert(BFLOAT, DOUBLE, double_bits(value))); }

int64_t ROUTINE(__fixhfdi)(Half value) { return to_signed(HALF, half_bits(value), 64); }
uint64_t ROUTINE(__fixunshfdi)(Half value) { return to_unsigned(HALF, half_bits(value), 64); }
Half ROUTINE(__floatdihf)(int64_t value) { return as_half(from_signed(HALF, value)); }
Half ROUTINE(__floatundihf)(uint64_t value) { return as_half(from_unsigned(HALF, value)); }

#ifdef __arm__
/* This uses integer registers under either float ABI. */
uint32_t ROUTINE(__aeabi_d2h)(uint64_t bits) { return double_to_half(bits); }
#endif
