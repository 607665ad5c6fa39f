/* The libm functions that back ends call for llvm.sqrt, frem, llvm.minnum and llvm.maxnum. Results are exact. */
#include "program.h"

#define HIDDEN_BIT (1ull << 52)

typedef union {
    double value;
    uint64_t bits;
} Double;

static double power_of_two(int exponent) { return (Double){.bits = (uint64_t)(exponent + 1023) << 52}.value; }

/* For finite x other than 0, |x| = result * 2^*exponent, and the result has 53 bits. */
static uint64_t split(double x, int *exponent) {
    uint64_t bits = (Double){x}.bits, significand = bits & (HIDDEN_BIT - 1);
    int biased = bits >> 52 & 0x7ff;
    *exponent = (biased ? biased : 1) - 1075;
    if (biased) significand |= HIDDEN_BIT;
    for (; significand < HIDDEN_BIT; significand <<= 1) --*exponent;
    return significand;
}

/* Two steps, because 2^exponent itself may be out of range. */
static double join(uint64_t significand, int exponent) {
    return (double)significand * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
}

WEAK double sqrt(double x) {
    if (x < 0) return __builtin_nan("");
    if (x == 0 || !__builtin_isfinite(x)) return x;
    int exponent;
    uint64_t digits = split(x, &exponent) << 10, root = 0, rest = 0;
    if (exponent & 1) digits <<= 1, exponent--;
    for (int i = 0; i < 54; i++, digits <<= 2) { /* 53 bits and one to round by; a root is never a tie */
        rest = rest << 2 | digits >> 62;
        uint64_t step = root << 2 | 1;
        root = root << 1 | (rest >= step);
        if (rest >= step) rest -= step;
    }
    return join((root + 1) >> 1, exponent / 2 - 26);
}

WEAK double fmod(double x, double y) {
    if (!__builtin_isfinite(x) || __builtin_isnan(y) || y == 0) return __builtin_nan("");
    if (__builtin_fabs(x) < __builtin_fabs(y)) return x;
    int x_exponent, y_exponent;
    uint64_t rest = split(x, &x_exponent), divisor = split(y, &y_exponent);
    for (; x_exponent > y_exponent; x_exponent--) rest = (rest >= divisor ? rest - divisor : rest) << 1;
    return __builtin_copysign(join(rest >= divisor ? rest - divisor : rest, y_exponent), x);
}

WEAK double fmin(double x, double y) { return x < y || __builtin_isnan(y) ? x : y; }
WEAK double fmax(double x, double y) { return x > y || __builtin_isnan(y) ? x : y; }

/* A double has over twice a float's digits, so rounding a root twice does no harm. */
WEAK float sqrtf(float x) { return (float)sqrt(x); }
WEAK float fmodf(float x, float y) { return (float)fmod(x, y); }
WEAK float fminf(float x, float y) { return (float)fmin(x, y); }
WEAK float fmaxf(float x, float y) { return (float)fmax(x, y); }

/* A program gets these from Lindy's run-time library. */
#if defined(__hexagon__) && !defined(PROGRAM)
float __hexagon_sqrtf(float x) { return sqrtf(x); }
double __hexagon_sqrtdf2(double x) { return sqrt(x); }
#endif
