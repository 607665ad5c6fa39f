/* regalloc/value_record.h: the numbers that values are given before allocation, by which the final code is read.
 *
 * A value is what one register unit holds. A location is a unit, or MAX_UNITS plus the index of a word above the
 * stack pointer. */
#ifndef LINDY_REGALLOC_VALUE_RECORD_H
#define LINDY_REGALLOC_VALUE_RECORD_H

#include "ir/ir.h"

#define ANY_VALUE UINT32_MAX

/* Either the renamings of one edge's phis, or two edges in a row. */
typedef struct {
    Map renames;
    IndexVector renamed; /* the keys of that map */
    uint32_t first, second;
} EdgeNote;

/* A stamp is an index into `words`, which names the value of each unit of the operand. 0 is unchecked. */
typedef struct ValueRecord {
    IndexVector words;
    VECTOR(EdgeNote) edges;
    const uint32_t *stamps; /* by virtual register; 0 for one that was removed */
} ValueRecord;

static inline uint32_t value_in(const Function *function, const Operand *operand, unsigned unit) {
    return operand->stamp ? function->values->words.items[operand->stamp + unit] : 0;
}

/* Whether it makes its one result of immediates and symbols alone. All such that are alike make one value. */
bool is_plain_constant(const Insn *insn);

/* The operand that names one half of an allocated register, and of its value. */
Operand operand_half(const Function *function, Operand whole, unsigned half);

/* The reverse, for two operands of one unit each. */
uint32_t stamp_of_halves(Function *function, const Operand *low, const Operand *high);

/* The note for an edge that replaces two in a row. */
uint32_t join_edge_notes(Function *function, uint32_t first, uint32_t second);

/* For an instruction that moves up over an edge: names its values as they are known there. A jump's edge takes that one in. */
void move_above_edge(Function *function, Insn *insn, uint32_t edge);

/* What a value was before an edge's phis renamed it. */
uint32_t value_before_edge(const ValueRecord *record, uint32_t edge, uint32_t value);

static inline bool is_spill_store(const Insn *insn) {
    return insn->flags & INSN_SPILLS && insn_is(insn, WRITES_MEMORY);
}

static inline uint32_t spill_location(const Insn *spill) {
    const Operand *offset = &spill->operands[spill->info->offset];
    return MAX_UNITS + (offset->value + offset->index) / 4;
}

#endif
