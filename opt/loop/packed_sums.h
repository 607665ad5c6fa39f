/* opt/loop/packed_sums.h: finds sums over neighbouring bytes or halfwords, as unrolled loops have them: dot products,
 * absolute differences and plain totals. The target adds up each run of terms with its own instructions. */
#ifndef LINDY_OPT_LOOP_PACKED_SUMS_H
#define LINDY_OPT_LOOP_PACKED_SUMS_H

#include "analysis/affine.h"

enum { MOST_TERMS = 64 };

typedef enum { TERM_OTHER, TERM_PRODUCT, TERM_DISTANCE, TERM_ELEMENT, TERM_PACKED } TermKind;

typedef struct {
    Insn *load;
    Affine address;
    Reg bias; /* an invariant that is added to a factor, or 0 */
} Element;

typedef struct {
    TermKind kind;
    Reg value;
    Element sides[2]; /* twice the same if there is just one */
} Summand;

typedef struct SumRules SumRules;

typedef struct {
    Function *function;
    const SumRules *rules;
    AffineLoop loop;
    uint32_t *uses, counted; /* of the registers that there were at the start */
    Map fetched;             /* by the lowest load and the length: the blocks of a run */
    Builder builder;
    VECTOR(Summand) terms;
} Packer;

/* Terms of one kind whose elements fill whole groups. The second side runs up (1) or down (-1) in memory. */
typedef struct {
    Summand first, last;
    unsigned length;
    int direction;
} Run;

static inline unsigned element_bytes(const Element *element) { return element->load->op == OP_LOAD_S16 ? 2 : 1; }

/* `sum` may be 0. */
static inline Reg add_to(Builder *builder, Reg sum, Reg value) {
    return sum ? build_binary(builder, OP_ADD, sum, value) : value;
}

struct SumRules {
    /* How many terms like this one it takes at a time, in a sum of this type; 0 if none. */
    unsigned (*group)(const Summand *term, Type type, int direction);
    /* Builds the run's total at the packer's builder, and adds it to `sum`, which may be 0. */
    Reg (*add_run)(Packer *packer, const Run *run, Type type, Reg sum);
};

void pack_sums(Function *function, const SumRules *rules);

#endif
