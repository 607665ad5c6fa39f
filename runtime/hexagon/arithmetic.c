/* The floating-point operations that some or all Hexagon versions lack. */
#define WORD_BITS 64
#include "runtime/power.h"
#include "runtime/soft_arithmetic.h"

double ROUTINE(__hexagon_adddf3)(double a, double b) { return as_double(add(DOUBLE, double_bits(a), double_bits(b))); }
double ROUTINE(__hexagon_subdf3)(double a, double b) {
    return __hexagon_adddf3(a, as_double(negated(DOUBLE, double_bits(b))));
}
double ROUTINE(__hexagon_muldf3)(double a, double b) {
    return as_double(multiply(DOUBLE, double_bits(a), double_bits(b)));
}
double ROUTINE(__hexagon_divdf3)(double a, double b) {
    return as_double(divide(DOUBLE, double_bits(a), double_bits(b)));
}
double ROUTINE(__hexagon_sqrtdf2)(double x) { return as_double(square_root(DOUBLE, double_bits(x))); }
float ROUTINE(__hexagon_sqrtf)(float x) { return as_float(square_root(SINGLE, float_bits(x))); }

/* llc calls this to save space. Lindy always divides floats in line. */
float ROUTINE(__hexagon_divsf3)(float a, float b) { return a / b; }

/* llc calls these under fast-math. They are as exact as the others. */
double __hexagon_fast_adddf3(double a, double b) ALIAS_OF(__hexagon_adddf3);
double __hexagon_fast_subdf3(double a, double b) ALIAS_OF(__hexagon_subdf3);
double __hexagon_fast_muldf3(double a, double b) ALIAS_OF(__hexagon_muldf3);
double __hexagon_fast_divdf3(double a, double b) ALIAS_OF(__hexagon_divdf3);
double __hexagon_fast2_sqrtdf2(double x) ALIAS_OF(__hexagon_sqrtdf2);
float __hexagon_fast2_sqrtf(float x) ALIAS_OF(__hexagon_sqrtf);
float __hexagon_fast_divsf3(float a, float b) ALIAS_OF(__hexagon_divsf3);

/* The optimiser would also run `a * b` where the result is not wanted, and raise its flags. */
FOLDED float multiply_floats(float a, float b) {
    float product;
    __asm__ volatile("%0 = sfmpy(%1, %2)" : "=r"(product) : "r"(a), "r"(b));
    return product;
}

POWER_ROUTINE(__powisf2, float, 1, multiply_floats, __hexagon_divsf3)
POWER_ROUTINE(__powidf2, double, 1, __hexagon_muldf3, __hexagon_divdf3)
