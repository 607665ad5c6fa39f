/* Conversions to and from fp128 and i128. */
#define WORD_BITS 128
#include "runtime/soft_float.h"

Quad ROUTINE(__extendhftf2)(Half value) { return convert(QUAD, HALF, half_bits(value)); }
Quad ROUTINE(__extendsftf2)(float value) { return convert(QUAD, SINGLE, float_bits(value)); }
Quad ROUTINE(__extenddftf2)(double value) { return convert(QUAD, DOUBLE, double_bits(value)); }

Half ROUTINE(__trunctfhf2)(Quad value) { return as_half(convert(HALF, QUAD, value)); }
Bfloat ROUTINE(__trunctfbf2)(Quad value) { return as_bfloat(convert(BFLOAT, QUAD, value)); }
float ROUTINE(__trunctfsf2)(Quad value) { return as_float(convert(SINGLE, QUAD, value)); }
double ROUTINE(__trunctfdf2)(Quad value) { return as_double(convert(DOUBLE, QUAD, value)); }

FOLDED Quad same(Quad value) { return value; }

/* The four conversions between a floating type and the integers of one width, named by their modes. */
#define INTEGER_ROUTINES(real, Real, format, bits_of, from_bits, integer, Signed, Unsigned)                            \
    Signed ROUTINE(__fix##real##integer)(Real value) { return to_signed(format, bits_of(value), 8 * sizeof(Signed)); } \
    Unsigned ROUTINE(__fixuns##real##integer)(Real value) {                                                            \
        return to_unsigned(format, bits_of(value), 8 * sizeof(Unsigned));                                              \
    }                                                                                                                  \
    Real ROUTINE(__float##integer##real)(Signed value) { return from_bits(from_signed(format, value)); }               \
    Real ROUTINE(__floatun##integer##real)(Unsigned value) { return from_bits(from_unsigned(format, value)); }

INTEGER_ROUTINES(hf, Half, HALF, half_bits, as_half, ti, Int128, Uint128)
INTEGER_ROUTINES(sf, float, SINGLE, float_bits, as_float, ti, Int128, Uint128)
INTEGER_ROUTINES(df, double, DOUBLE, double_bits, as_double, ti, Int128, Uint128)
INTEGER_ROUTINES(tf, Quad, QUAD, same, same, ti, Int128, Uint128)
INTEGER_ROUTINES(tf, Quad, QUAD, same, same, di, int64_t, uint64_t)
INTEGER_ROUTINES(tf, Quad, QUAD, same, same, si, int32_t, uint32_t)
