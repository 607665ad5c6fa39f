/* Complex doubles. */
#define WORD_BITS 64
#define FORMAT DOUBLE
#define OPERATE(name, sign, a, b) double_bits(as_double(a) sign as_double(b))
#include "runtime/complex.h"

COMPLEX_ROUTINE(__muldc3, multiply_complex, double)
COMPLEX_ROUTINE(__divdc3, divide_complex, double)
