/* The functions of libm for fp128 whose results are exactly specified. None sets errno. */
#define WORD_BITS 128
#include "runtime/soft_arithmetic.h"

static Quad round_to_integer(Quad value, Rounding rounding) {
    int exponent = biased_exponent(QUAD, value) - bias(QUAD);
    if (exponent >= QUAD.fraction_bits) return quieted(QUAD, value);
    bool negative = is_negative(QUAD, value);
    if (exponent < 0) {
        bool is_one =
            rounds_away(rounding, negative, false, magnitude(QUAD, value), one(QUAD) - bit(QUAD.fraction_bits));
        return signed_as(QUAD, negative, is_one ? one(QUAD) : 0);
    }
    /* From 1 to 2 the unit is the exponent's lowest bit, which is set as an odd number's would be. */
    Word unit = bit(QUAD.fraction_bits - exponent), dropped = value & (unit - 1);
    return value - dropped + (rounds_away(rounding, negative, (value & unit) != 0, dropped, unit >> 1) ? unit : 0);
}

Quad ROUTINE(floorf128)(Quad x) { return round_to_integer(x, DOWNWARDS); }
Quad ROUTINE(ceilf128)(Quad x) { return round_to_integer(x, UPWARDS); }
Quad ROUTINE(truncf128)(Quad x) { return round_to_integer(x, TOWARDS_ZERO); }
Quad ROUTINE(roundf128)(Quad x) { return round_to_integer(x, TIES_AWAY); }
Quad ROUTINE(roundevenf128)(Quad x) { return round_to_integer(x, TO_NEAREST); }
Quad ROUTINE(nearbyintf128)(Quad x) { return round_to_integer(x, rounding_mode()); }

/* Of all these, only rint is ever inexact. */
Quad ROUTINE(rintf128)(Quad x) {
    Quad whole = round_to_integer(x, rounding_mode());
    return whole == x || is_nan(QUAD, x) ? whole : raising(INEXACT, whole);
}

Quad ROUTINE(sqrtf128)(Quad x) { return square_root(QUAD, x); }

Quad ROUTINE(fmodf128)(Quad a, Quad b) {
    if (are_unordered(QUAD, a, b)) return first_nan(QUAD, a, b);
    if (is_infinite(QUAD, a) || is_zero(QUAD, b)) return invalid(QUAD);
    if (magnitude(QUAD, a) < magnitude(QUAD, b)) return a;
    Number x = unpack(QUAD, a), y = unpack(QUAD, b);
    divide_significands(&x.significand, y.significand, x.exponent - y.exponent);
    return x.significand ? pack(QUAD, normalise(x.is_negative, y.exponent, x.significand)) : a & sign_bit(QUAD);
}

/* Any NaN loses to a number, and -0 is below +0. */
static Quad extreme(Quad a, Quad b, bool wants_least) {
    if (are_quietly_unordered(QUAD, a, b)) return is_nan(QUAD, b) ? quieted(QUAD, a) : b;
    return (sort_key(QUAD, a) < sort_key(QUAD, b)) == wants_least ? a : b;
}

Quad ROUTINE(fminf128)(Quad a, Quad b) { return extreme(a, b, true); }
Quad ROUTINE(fmaxf128)(Quad a, Quad b) { return extreme(a, b, false); }

Quad ROUTINE(ldexpf128)(Quad x, int count) {
    if (!is_number(QUAD, x)) return quieted(QUAD, x);
    int limit = 4 * bias(QUAD); /* takes any number out of range, and cannot overflow the sum */
    Number number = unpack(QUAD, x);
    /* clang 22 loses the lower bound if this is written with ?:. */
    number.exponent += greater(-limit, lesser(count, limit));
    return pack(QUAD, number);
}

Quad ROUTINE(frexpf128)(Quad x, int *exponent) {
    *exponent = 0;
    if (!is_number(QUAD, x)) return quieted(QUAD, x);
    Number number = unpack(QUAD, x);
    *exponent = number.exponent + 1;
    number.exponent = -1;
    return pack(QUAD, number);
}
