/* lower/vector/narrow_lanes.h: sees through the extensions of vectors to the narrow lanes that hold their values.
 *
 * Requires: generic code. It looks only at a value's own definition: an extension, a splat or a constant. */
#ifndef LINDY_LOWER_VECTOR_NARROW_LANES_H
#define LINDY_LOWER_VECTOR_NARROW_LANES_H

#include "ir/builder.h"

enum { WIDEST_LANE = 32 };

/* Two values that are both extensions of lanes of this many bits. */
typedef struct {
    Reg values[2];
    unsigned bits;
    Extension extension;
} Narrow;

static inline bool is_extension(const Insn *insn) { return insn->op == OP_SEXT || insn->op == OP_ZEXT; }

/* Whether it can be made at another width for nothing. */
bool is_free_to_resize(const Function *function, const Insn *def);
/* False if the two need lanes as wide as they have, or wider than WIDEST_LANE. `out` holds the values either way. */
bool find_narrow(const Function *function, Reg first, Reg second, Narrow *out);
/* Whether it is a product of narrow values that its lanes hold exactly. */
bool match_narrow_product(const Function *function, Reg reg, Narrow *narrow);
/* The value in lanes of another width, which it is known to fit. */
Reg build_resized_lanes(Builder *builder, Reg reg, unsigned bits, Extension extension);

#endif
