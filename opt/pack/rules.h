/* opt/pack/rules.h: what a target tells the packing pass of its instructions that do several terms of a sum at once.
 *
 * The pass finds the terms, and sees that their loads may be joined. The target only builds the instructions. */
#ifndef LINDY_OPT_PACK_RULES_H
#define LINDY_OPT_PACK_RULES_H

#include "analysis/affine.h"

enum { MOST_ADDENDS = 64 };

/* A byte or a halfword that is loaded. */
typedef struct {
    Insn *load;
    Affine address;
    Reg bias; /* an invariant that is added to a factor, or 0 */
} Element;

static inline unsigned element_bytes(const Element *element) { return element->load->memory->size; }

typedef enum { TERM_OTHER, TERM_PRODUCT, TERM_DISTANCE, TERM_ELEMENT, TERM_PACKED } TermKind;

typedef struct {
    TermKind kind;
    Element sides[2]; /* twice the same if there is just one */
} Summand;

/* Terms of one kind whose elements fill whole groups. The second side runs up (1) or down (-1) in memory. */
typedef struct {
    Summand first, last;
    unsigned length;
    int direction;
} Run;

/* The products of the halves of two words: lower with lower, unless they are crossed. */
typedef struct {
    Reg words[2];
    bool subtracts, is_crossed; /* it takes away the product with the first word's upper half */
} Dual;

/* Where a run's total is built. */
typedef struct {
    Builder builder;
    AffineLoop loop;
    Map fetched; /* the target's note of what it has loaded for other runs */
} RunSite;

/* In all of these, `sum` may be 0. */
static inline Reg add_to(Builder *builder, Reg sum, Reg value) {
    return sum ? build_binary(builder, OP_ADD, sum, value) : value;
}

typedef struct PackRules {
    /* How many terms like this one it takes at a time, in a sum of this type; 0 if none. */
    unsigned (*group)(const Function *function, const Summand *term, Type type, int direction);
    Reg (*add_run)(RunSite *site, const Run *run, Type type, Reg sum);
    Reg (*add_dual)(Builder *builder, const Dual *dual, Type type, Reg sum); /* or NULL */
    uint32_t dual_features;
    bool orders_products; /* in a loop, a long sum of products is worth rebuilding even if nothing is packed */
} PackRules;

#endif
