/* targets/hexagon/passes/packed_runs.h: adds up a run of terms over neighbouring bytes or halfwords, which packed_sums.c found.
 *
 * The elements are fetched eight bytes at a time, from the aligned blocks that hold them, so no load touches a block
 * that the source does not. One instruction then adds four or eight terms. */
#ifndef LINDY_TARGETS_HEXAGON_PASSES_PACKED_RUNS_H
#define LINDY_TARGETS_HEXAGON_PASSES_PACKED_RUNS_H

#include "analysis/affine.h"
#include "targets/hexagon/hexagon.h"

enum { BLOCK_BYTES = 8, MOST_TERMS = 64 };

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

typedef struct {
    Function *function;
    AffineLoop loop;
    uint32_t *uses, counted; /* of the registers that there were at the start */
    Map fetched;             /* by the lowest load and the length: the blocks of a run */
    Builder builder;
    VECTOR(Summand) terms;
} Packer;

/* Terms of one kind whose elements fill whole blocks. The second side runs up (1) or down (-1) in memory. */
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

/* Builds the run's total at the packer's builder, and adds it to `sum`, which may be 0. */
Reg hexagon_add_run(Packer *packer, const Run *run, Type type, Reg sum);

#endif
