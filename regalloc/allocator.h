/* regalloc/allocator.h: what the allocator's files share. Private to them.
 *
 * An instruction reads at an even position and writes at the odd one after it. A block starts with
 * two positions of its own, at which its phis are defined. */
#ifndef LINDY_REGALLOC_ALLOCATOR_H
#define LINDY_REGALLOC_ALLOCATOR_H

#include "analysis/liveness.h"
#include "ir/insn_table.h"
#include "machine/target.h"
#include "regalloc/occupancy.h"

typedef struct Bundle Bundle;

/* From `from` up to `to`, `reg` is in the bundle's register. */
typedef struct {
    uint32_t from, to;
    Reg reg;
} Range;
typedef VECTOR(Range) RangeVector;

typedef struct {
    uint32_t position;
    Operand *operand;
    Insn *insn;
} Use;

/* A copy vanishes if this part of the family's register is that part of the other's. */
typedef struct {
    Reg other;
    uint8_t own_part, other_part;
    float frequency;
} Hint;

/* The registers that were bundled together, whatever pieces they are split into later. */
typedef struct {
    VECTOR(Hint) hints;
    VECTOR(Bundle *) pieces; /* in word registers, once all are assigned */
    Reg last_assigned;
    uint32_t slot;        /* 1 + its spill slot, or 0 */
    uint32_t number;      /* from 1, if it is spilled */
    Intervals life;       /* of one that is spilled */
    uint32_t halves_from; /* of a double that is joined from two singles: where the first is made; else 0 */
    unsigned register_class;
    const Insn *constant; /* makes the family's one value again, or NULL */
} Family;

typedef enum { SPLIT_AT_LOOPS, SPLIT_INTO_BLOCKS, SPLIT_AT_GAP, SPLIT_NO_MORE } SplitStage;

struct Bundle {
    RangeVector ranges; /* sorted and disjoint */
    VECTOR(Use) uses;   /* sorted */
    Family *family;     /* NULL until coalescing is done */
    Bundle *merged_into;
    Bundle *annex; /* while coalescing: has the ranges and uses that are yet to be merged into its long lists */
    SplitStage stage;
    bool is_unframed; /* it lies wholly where there may be no frame */
    uint8_t regions;  /* how many have been cut from it, or from what it was cut from */
    unsigned register_class;
    uint32_t barred; /* as an OperandInfo's, for all its uses */
    Reg assigned;    /* 0 while it waits, and if it stays in memory */
    float weight;
    float favour; /* what a favoured register would gain it */
    uint32_t visit;
    uint32_t number; /* 1 + its index among the allocator's; 0 stands for a fixed use of a unit */
};
typedef VECTOR(Bundle *) BundleVector;

typedef struct {
    Function *function;
    const Target *target;
    uint32_t short_units; /* the target's, if they are to be taken first */
    Liveness liveness;
    uint32_t *block_start; /* by order, and one more for the end */
    InsnTable positions;
    Insn **insn_at;       /* by half the position; NULL at the start of a block */
    Family **family_of;   /* by register */
    BundleVector bundles; /* all that were ever made; one that was merged or split has no ranges */
    Occupancy occupancy;
    Intervals unframed;   /* the positions that can do without a frame, if not all can */
    uint32_t *stay_of;    /* by order: room for regions.c */
    int64_t region_steps; /* that are left for it */
} Allocator;

static inline uint32_t position_of(const Allocator *allocator, const Insn *insn) {
    return insn_table_get(&allocator->positions, insn);
}

static inline Block *block_at(const Allocator *allocator, uint32_t position) {
    Insn *const *insn = &allocator->insn_at[position / 2];
    return (insn[0] ? insn[0] : insn[1])->block;
}

static inline bool bundle_is_barred(const Bundle *bundle, Reg reg) { return reg < 32 && bundle->barred >> reg & 1; }

/* What one more instruction costs in a block. */
static inline float block_weight(const Function *function, const Block *block) {
    return function->minimise_size ? 1 : block->frequency;
}

Bundle *bundle_create(Allocator *allocator, Family *family, unsigned register_class, SplitStage stage);
/* The index of the first range that ends after a position. */
uint32_t first_range_after(const RangeVector *ranges, uint32_t position);
bool register_is_free(const Allocator *allocator, Reg reg, uint32_t from, uint32_t to);
/* Finds a unit's first holder from *from up to `to`, and moves *from past it. *holder is NULL for a fixed use. */
static inline bool next_holder(const Allocator *allocator, unsigned unit, uint32_t *from, uint32_t to,
                               Bundle **holder) {
    uint32_t number;
    if (!occupancy_next(&allocator->occupancy, unit, from, to, &number)) return false;
    *holder = number ? allocator->bundles.items[number - 1] : NULL;
    return true;
}
void occupy_register(Allocator *allocator, Bundle *bundle, Reg reg);
void vacate_register(Allocator *allocator, Bundle *bundle);

void build_ranges(Allocator *allocator);                           /* ranges.c: one bundle for each register */
void coalesce(Allocator *allocator, Bundle **bundle_of);           /* coalesce.c */
void assign_registers(Allocator *allocator);                       /* assign.c */
BundleVector split_at_loops(Allocator *allocator, Bundle *bundle); /* split.c: none if no loop can be set apart */
BundleVector split_bundle(Allocator *allocator, Bundle *bundle);   /* split.c: the pieces that want a register */
/* split.c: the part of a bundle that lies in a region, and then the rest. */
BundleVector split_at_region(Allocator *allocator, Bundle *bundle, Intervals region);
/* regions.c: where some register is free and worth taking; it may be empty. */
Intervals find_best_region(Allocator *allocator, const Bundle *bundle);
void recolour(Allocator *allocator);                /* recolour.c */
void share_spill_slots(const Allocator *allocator); /* slots.c */
void rewrite_function(Allocator *allocator);        /* resolve.c */

#endif
