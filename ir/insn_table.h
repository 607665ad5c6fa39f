/* ir/insn_table.h: a number for each instruction of a function, which a pass keeps beside the code.
 *
 * Making one costs time for the whole function, so what is wanted of one loop or block goes in a Map, by `id`. */
#ifndef LINDY_IR_INSN_TABLE_H
#define LINDY_IR_INSN_TABLE_H

#include "ir/ir.h"

typedef IndexVector InsnTable;

/* All zero, in the scratch arena. */
static inline InsnTable insn_table_create(const Function *function) {
    uint32_t count = function->insn_count;
    return (InsnTable){NEW_ARRAY(function->scratch, uint32_t, count), count, count};
}

/* 0 for an instruction that is newer than the table, until it is set. */
static inline uint32_t insn_table_get(const InsnTable *table, const Insn *insn) {
    return insn->id < table->count ? table->items[insn->id] : 0;
}

static inline void insn_table_set(const Function *function, InsnTable *table, const Insn *insn, uint32_t value) {
    while (table->count <= insn->id) PUSH(function->scratch, *table, 0);
    table->items[insn->id] = value;
}

#endif
