/* lower/vector/float_lanes.h: floating operations that a vector unit lacks, worked out in its integer lanes.
 *
 * Ensures: results are IEEE 754's, rounded to nearest, with subnormals. No flag is raised, and no mode is read.
 * Below the first two functions, it is private to the two files that do this. */
#ifndef LINDY_LOWER_VECTOR_FLOAT_LANES_H
#define LINDY_LOWER_VECTOR_FLOAT_LANES_H

#include "ir/builder.h"

/* Roughly how many instructions that takes for a register of halves or floats; 0 if there is no such way. */
unsigned float_emulation_length(Opcode op, Type element);
/* The types are those of registers. A FCONVERT has its half in the low bits of an integer lane. */
Reg emulate_float(Builder *builder, Opcode op, Type result, const Reg inputs[3]);

/* A format, and the integer lanes that hold it. */
typedef struct {
    Builder *builder;
    Type lanes;
    int width, fraction, bias;
    int64_t sign, infinity;
} Format;

/* These need a `format` in scope. */
#define BOTH(op, left, right) build_binary(format->builder, OP_##op, (left), (right))
#define WITH(op, left, number) build_with(format->builder, OP_##op, (left), (number))
#define EITHER(condition, if_true, if_false) build_select(format->builder, (condition), (if_true), (if_false))
#define NUMBER(value) reg_constant(format->builder->function, format->lanes, (value))
#define ZEROS(value) build_unary(format->builder, OP_CLZ, (value))

static inline Format format_in(Builder *builder, Type lanes, Type element) {
    int64_t sign = INT64_C(1) << (type_bits(element) - 1);
    return (Format){builder,
                    lanes,
                    (int)type_bits(lanes),
                    (int)type_fraction_bits(element),
                    type_exponent_bias(element),
                    sign,
                    sign - (INT64_C(1) << type_fraction_bits(element))};
}
static inline Reg size_of(const Format *format, Reg value) { return WITH(AND, value, format->sign - 1); }
static inline Reg sign_of(const Format *format, Reg value) { return WITH(AND, value, format->sign); }
static inline Reg is_nan(const Format *format, Reg value) {
    return WITH(SGT, size_of(format, value), format->infinity);
}
static inline Reg any_nan(const Format *format) { return NUMBER(format->sign - 1); }

/* A positive number. Its digits start at the lane's second bit, and their last is set if any below it was. */
typedef struct {
    Reg digits, exponent; /* the second is one less than its field */
} Number;

/* float_arithmetic.c. The first is for a number that is known to be in range. */
Reg round_number(const Format *format, Number number);
Reg pack_number(const Format *format, Number number);
Reg add_floats(const Format *format, Reg left, Reg right, bool rounds_to_odd);
Reg multiply_floats(const Format *format, Reg left, Reg right);
Reg divide_floats(const Format *format, Reg left, Reg right);
Reg float_root(const Format *format, Reg value);

#endif
