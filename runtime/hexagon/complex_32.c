/* Complex floats. */
#define WORD_BITS 32
#define FORMAT SINGLE
#define OPERATE(name, sign, a, b) float_bits(as_float(a) sign as_float(b))
#include "runtime/complex.h"

COMPLEX_ROUTINE(__mulsc3, multiply_complex, float)
COMPLEX_ROUTINE(__divsc3, divide_complex, float)
