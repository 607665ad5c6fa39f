/* Sums, products, quotients and roots of floats, in integer lanes. A lane that is special goes the common way too, and a
 * selection then replaces whatever that gave. */
#include "lower/vector/float_lanes.h"

static int guard_bits(const Format *format) { return format->width - 2 - format->fraction; }

static Reg with_sticky(const Format *format, Reg digits, Reg is_exact) {
    return EITHER(is_exact, digits, WITH(OR, digits, 1));
}

/* The amount may be any that is not negative. */
static Reg shift_down(const Format *format, Reg digits, Reg amount) {
    amount = WITH(SMIN, amount, format->width - 1);
    Reg kept = BOTH(LSHR, digits, amount);
    return with_sticky(format, kept, BOTH(EQ, BOTH(SHL, kept, amount), digits));
}

/* The leading digit, and a carry out of the rounding, go into the exponent. */
static Reg join(const Format *format, Reg exponent, Reg digits) {
    return BOTH(ADD, WITH(SHL, exponent, format->fraction), digits);
}

Reg round_number(const Format *format, Number number) {
    int guards = guard_bits(format);
    Reg is_odd = WITH(AND, WITH(LSHR, number.digits, guards), 1);
    Reg raised = BOTH(ADD, WITH(ADD, number.digits, (1 << (guards - 1)) - 1), is_odd);
    return join(format, number.exponent, WITH(LSHR, raised, guards));
}

Reg pack_number(const Format *format, Number number) {
    Reg exponent = WITH(SMAX, number.exponent, 0),
        digits = shift_down(format, number.digits, BOTH(SUB, exponent, number.exponent));
    return WITH(UMIN, round_number(format, (Number){digits, WITH(SMIN, exponent, 2 * format->bias)}), format->infinity);
}

/* ---- Sums ---- */

/* Its digits start a bit lower than usual, to leave room for a carry. A subnormal stays as it is. */
static Number addend(const Format *format, Reg size) {
    Reg exponent = WITH(SMAX, WITH(ADD, WITH(LSHR, size, format->fraction), -1), 0);
    return (Number){WITH(SHL, BOTH(SUB, size, WITH(SHL, exponent, format->fraction)), guard_bits(format) - 1),
                    exponent};
}

static Reg round_to_odd(const Format *format, Number number) {
    Reg is_exact = WITH(EQ, WITH(AND, number.digits, (1 << guard_bits(format)) - 1), 0);
    return join(format, number.exponent, with_sticky(format, WITH(LSHR, number.digits, guard_bits(format)), is_exact));
}

Reg add_floats(const Format *format, Reg left, Reg right, bool rounds_to_odd) {
    Reg sizes[2] = {size_of(format, left), size_of(format, right)}, unlike = BOTH(XOR, left, right);
    Reg greater = BOTH(SMAX, sizes[0], sizes[1]), leader = EITHER(BOTH(SGT, sizes[1], sizes[0]), right, left);
    Number large = addend(format, greater), small = addend(format, BOTH(SMIN, sizes[0], sizes[1]));
    Reg aligned = shift_down(format, small.digits, BOTH(SUB, large.exponent, small.exponent));
    Reg sum = EITHER(BOTH(SGT, NUMBER(0), unlike), BOTH(SUB, large.digits, aligned), BOTH(ADD, large.digits, aligned));
    Reg most = WITH(ADD, large.exponent, 1), shift = BOTH(SMIN, WITH(ADD, ZEROS(sum), -1), most);
    Number total = {BOTH(SHL, sum, shift), BOTH(SUB, most, shift)};
    Reg size = WITH(SMIN, (rounds_to_odd ? round_to_odd : round_number)(format, total), format->infinity);
    Reg finite =
        EITHER(WITH(EQ, sum, 0), sign_of(format, BOTH(AND, left, right)), BOTH(OR, size, sign_of(format, leader)));
    return EITHER(WITH(SGT, greater, format->infinity - 1),
                  EITHER(WITH(EQ, unlike, format->sign), any_nan(format), leader), finite);
}

/* ---- The others ---- */

/* Its digits start at the top of the lane, and its exponent is its field, or less for a subnormal. */
static Number factor(const Format *format, Reg size) {
    int usual = format->width - 1 - format->fraction;
    Reg shift = WITH(SMAX, ZEROS(size), usual), field = WITH(SMAX, WITH(LSHR, size, format->fraction), 1);
    return (Number){WITH(OR, BOTH(SHL, size, shift), format->sign), BOTH(SUB, WITH(ADD, field, usual), shift)};
}

/* Gives a product its sign, and what a zero, an infinity or a NaN among the sizes of its factors makes of it. */
static Reg settle_product(const Format *format, Number product, const Reg sizes[2], Reg unlike) {
    Reg greater = BOTH(SMAX, sizes[0], sizes[1]), has_zero = WITH(EQ, BOTH(SMIN, sizes[0], sizes[1]), 0);
    Reg size = EITHER(WITH(SGT, greater, format->infinity - 1), EITHER(has_zero, any_nan(format), greater),
                      EITHER(has_zero, NUMBER(0), pack_number(format, product)));
    return BOTH(OR, size, sign_of(format, unlike));
}

Reg multiply_floats(const Format *format, Reg left, Reg right) {
    Reg sizes[2] = {size_of(format, left), size_of(format, right)};
    Number first = factor(format, sizes[0]), second = factor(format, sizes[1]);
    Reg high = BOTH(UMUL_HIGH, first.digits, second.digits), carry = WITH(LSHR, high, format->width - 1);
    Reg is_exact = WITH(EQ, BOTH(OR, BOTH(MUL, first.digits, second.digits), BOTH(AND, high, carry)), 0);
    Reg exponent = BOTH(ADD, WITH(ADD, BOTH(ADD, first.exponent, second.exponent), -format->bias - 1), carry);
    return settle_product(format, (Number){with_sticky(format, BOTH(LSHR, high, carry), is_exact), exponent}, sizes,
                          BOTH(XOR, left, right));
}

/* One step of a long division or a root: adds `digit` to what is found if `trial` can be taken from the rest. */
static void find_digit(const Format *format, Reg *rest, Reg *found, Reg trial, Reg digit) {
    Reg fits = BOTH(SGT, *rest, WITH(ADD, trial, -1));
    *found = EITHER(fits, BOTH(ADD, *found, digit), *found);
    *rest = WITH(SHL, EITHER(fits, BOTH(SUB, *rest, trial), *rest), 1);
}

Reg divide_floats(const Format *format, Reg left, Reg right) {
    Reg sizes[2] = {size_of(format, left), size_of(format, right)}, found = NUMBER(0);
    Number above = factor(format, sizes[0]), below = factor(format, sizes[1]);
    Reg rest = WITH(LSHR, above.digits, 2), divisor = WITH(LSHR, below.digits, 2), is_less = BOTH(SGT, divisor, rest);
    Reg exponent = WITH(ADD, BOTH(SUB, above.exponent, below.exponent), format->bias - 1);
    rest = EITHER(is_less, BOTH(ADD, rest, rest), rest);
    exponent = EITHER(is_less, WITH(ADD, exponent, -1), exponent);
    for (int step = 0; step < format->fraction + 2; step++) {
        found = WITH(SHL, found, 1);
        find_digit(format, &rest, &found, divisor, NUMBER(1));
    }
    /* The special cases are those of a product with the reciprocal. */
    Reg is_extreme = BOTH(OR, WITH(EQ, sizes[1], 0), WITH(EQ, sizes[1], format->infinity));
    sizes[1] = EITHER(is_extreme, WITH(XOR, sizes[1], format->infinity), sizes[1]);
    Reg digits = with_sticky(format, WITH(SHL, found, guard_bits(format) - 1), WITH(EQ, rest, 0));
    return settle_product(format, (Number){digits, exponent}, sizes, BOTH(XOR, left, right));
}

Reg float_root(const Format *format, Reg value) {
    Number square = factor(format, value);
    Reg exponent = WITH(ADD, square.exponent, format->bias), twice = NUMBER(0);
    Reg rest = BOTH(SHL, WITH(LSHR, square.digits, guard_bits(format)), WITH(AND, exponent, 1));
    for (int digit = 2 << format->fraction; digit; digit /= 2)
        find_digit(format, &rest, &twice, WITH(ADD, twice, digit), NUMBER(2 * digit));
    Reg digits = with_sticky(format, WITH(SHL, twice, guard_bits(format) - 2), WITH(EQ, rest, 0));
    Reg root = round_number(format, (Number){digits, WITH(ADD, WITH(ASHR, exponent, 1), -1)});
    Reg is_its_own = BOTH(OR, WITH(EQ, size_of(format, value), 0), WITH(EQ, value, format->infinity));
    return EITHER(is_its_own, value, EITHER(WITH(UGT, value, format->infinity), any_nan(format), root));
}
