/* Conversions between float and the 16-bit formats. */
#define WORD_BITS 32
#include "runtime/soft_float.h"

static uint32_t half_to_single(uint16_t bits) { return convert(SINGLE, HALF, bits); }
static uint16_t single_to_half(uint32_t bits) { return convert(HALF, SINGLE, bits); }

float ROUTINE(__extendhfsf2)(Half value) { return as_float(half_to_single(half_bits(value))); }
Half ROUTINE(__truncsfhf2)(float value) { return as_half(single_to_half(float_bits(value))); }
Bfloat ROUTINE(__truncsfbf2)(float value) { return as_bfloat(convert(BFLOAT, SINGLE, float_bits(value))); }

#ifdef __arm__
/* These use integer registers under either float ABI. */
uint32_t ROUTINE(__aeabi_h2f)(uint32_t bits) { return half_to_single((uint16_t)bits); }
uint32_t ROUTINE(__aeabi_f2h)(uint32_t bits) { return single_to_half(bits); }
#else
/* Older versions of LLVM call these. On Arm, libgcc has them. */
float ROUTINE(__gnu_h2f_ieee)(Half value) { return __extendhfsf2(value); }
Half ROUTINE(__gnu_f2h_ieee)(float value) { return __truncsfhf2(value); }
#endif
