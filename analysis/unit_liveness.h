/* analysis/unit_liveness.h: which register units may be read, in code that has its registers and its frame. */
#ifndef LINDY_ANALYSIS_UNIT_LIVENESS_H
#define LINDY_ANALYSIS_UNIT_LIVENESS_H

#include "machine/target.h"

/* Requires: no instruction reads a register that an earlier one of its packet writes, but as a new value.
 * Gives the units that are live as each block is entered, by block id, in the scratch arena. */
UnitSet *find_live_units(const Function *function);

static inline void units_remove(UnitSet *set, const Target *target, Reg reg) {
    EACH_UNIT (unit, target, reg) set->words[unit / 64] &= ~(UINT64_C(1) << unit % 64);
}

static inline bool units_meet(const UnitSet *first, const UnitSet *second) {
    uint64_t both = 0;
    for (size_t at = 0; at < COUNT_OF(first->words); at++) both |= first->words[at] & second->words[at];
    return both;
}

static inline bool units_are_none(const UnitSet *set) { return !units_meet(set, set); }

/* A `receive` only names its results: they are in their registers all along the edge that leads to it. */
static inline bool reads_operand(const Insn *insn, const Operand *operand) {
    return !operand_is_def(operand) || insn->op == OP_RECEIVE;
}

/* From what is live after an instruction to what is live before it. */
static inline void units_step_back(UnitSet *live, const Target *target, const Insn *insn) {
    EACH_DEF (def, insn)
        if (!(insn->flags & INSN_ON_EDGE)) units_remove(live, target, def->reg);
    EACH_REGISTER (operand, insn)
        if (reads_operand(insn, operand)) units_add(live, target, operand->reg);
}

static inline void units_merge(UnitSet *into, const UnitSet *more) {
    for (size_t at = 0; at < COUNT_OF(into->words); at++) into->words[at] |= more->words[at];
}

static inline UnitSet units_live_out(const UnitSet *live_in, const Block *block) {
    UnitSet live = {0};
    EACH (successor, block->successors) units_merge(&live, &live_in[successor->id]);
    return live;
}

#endif
