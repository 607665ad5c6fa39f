/* opt/pack/packer.h: what the files of the packing pass share. Private to them.
 *
 * The pass takes each tree of sums apart into addends. Each packer then looks for addends that one operation can stand for,
 * and puts that in their place. The sum is built again with its addends in the order in which they become ready. */
#ifndef LINDY_OPT_PACK_PACKER_H
#define LINDY_OPT_PACK_PACKER_H

#include "analysis/known_bits.h"
#include "ir/insn_table.h"
#include "opt/pack/rules.h"

typedef struct {
    Reg value;      /* 0 once another addend has taken it in */
    Reg factors[2]; /* of a product that nothing else reads; or 0 */
    bool is_negative;
    const Dual *dual; /* what it stands for now, if either is set */
    const Run *run;
    uint32_t ready; /* the position of the last instruction of the block that it needs, or 0 */
} Addend;

typedef struct {
    Function *function;
    const PackRules *rules;
    uint32_t *uses, counted; /* of the registers that there were at the start */
    bool *has_other_reader;  /* than a multiply */
    InsnTable positions;
    KnownBitsTable known; /* empty until an addend needs it */
    Map words;            /* by their two halves */

    /* Of the block in hand. */
    RunSite site;
    bool packs_runs;

    /* Of the sum in hand. */
    Insn *root, *first; /* of its instructions */
    VECTOR(Addend) addends;
} Packer;

static inline Type sum_type(const Packer *packer) { return reg_type(packer->function, insn_result(packer->root)); }
static inline uint32_t position_of(const Packer *packer, const Insn *insn) {
    return insn_table_get(&packer->positions, insn);
}

/* ---- pack.c ---- */
void collect_addends(Packer *packer, Insn *root);
/* The definition, if it has this opcode, lies in the sum's block and has one reader. */
Insn *private_def(const Packer *packer, Reg reg, Opcode op);
KnownBits bits_known(Packer *packer, Reg reg);
/* Gives back a new value, which stands just before `place`. */
Reg placed_before(Packer *packer, Reg reg, const Insn *place);

/* ---- neighbours.c ---- */
/* Whether it is a plain load of a byte or a halfword in the sum's block. */
bool match_element(const Packer *packer, Reg reg, Element *out);
/* Whether the two are loaded alike, so many elements apart. */
bool lies_at(const Element *element, const Element *origin, int steps);
/* The last of the loads, if none of the others could give another value there; or NULL. */
Insn *meeting_point(const Packer *packer, const Element *elements, unsigned count);
/* One load for elements that lie in a row, lowest first, and that have a meeting point. */
Reg build_joint_load(Packer *packer, const Element *elements, unsigned count);

/* ---- The packers. Each returns whether it has changed an addend. ---- */
bool pack_words(Packer *packer);          /* words.c */
bool pack_split_products(Packer *packer); /* split_products.c */
bool pack_runs(Packer *packer);           /* runs.c */
bool pack_duals(Packer *packer);          /* duals.c */

/* runs.c: whether packing the runs of a block's sums would leave none of their narrow loads. */
bool runs_replace_loads(Packer *packer, InsnVector roots);

#endif
