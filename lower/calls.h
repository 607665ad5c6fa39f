/* lower/calls.h: what the files that apply the calling convention share. Private to them.
 *
 * A `list` gathers the operands of the entry, call or return that is being lowered, each fixed to its register. */
#ifndef LINDY_LOWER_CALLS_H
#define LINDY_LOWER_CALLS_H

#include "ir/builder.h"
#include "lower/convention.h"

/* The function's own stack arguments. */
typedef struct {
    uint32_t slot, size;
    int32_t first_unnamed;
    bool is_pointed_into;  /* by a copied struct or a va_list, so only a call that must be a tail call reuses it */
    OperandVector unnamed; /* the registers that may hold variable arguments, for such a call to pass on */
} Incoming;

/* A stack area that holds arguments. */
typedef struct {
    Reg base;
    uint32_t slot;
    bool is_shared; /* pointers reach it */
} Area;

static inline Area area_of_slot(Function *function, uint32_t slot) {
    return (Area){.base = reg_address(function, OPERAND_SLOT, slot), .slot = slot};
}

static inline Reg word_register(const Builder *builder, uint32_t index) {
    return target_of(builder->function)->calls.convention->words[index];
}

static inline void add_fixed(Builder *builder, OperandVector *list, Operand operand, Reg fixed) {
    operand.fixed = fixed;
    PUSH(builder->function->scratch, *list, operand);
}

static inline uint32_t argument_count(const Insn *call) { return call->count - call->result_count - 1; }

/* ---- arguments.c ---- */

MemoryFacts area_facts(const Builder *builder, Area area, uint32_t offset, uint32_t size);
void pass_in_registers(Builder *builder, OperandVector *list, Reg value, Placement placement);
/* A new word, which the instruction defines in the convention's register of this index. */
Reg receive_word(Builder *builder, OperandVector *list, uint32_t index);
void receive_from_registers(Builder *builder, OperandVector *list, Reg value, Placement placement);
Placement *place_arguments(Function *function, const Insn *call, uint32_t *stack_size);
/* Copies the part of a struct that its placement leaves in memory. */
void copy_struct(Builder *builder, Area area, Reg source, const ArgumentFacts *facts, Placement placement);
/* Adds the callee and the arguments. */
void pass_arguments(Builder *builder, OperandVector *list, const Insn *call, const Placement *placements, Area area);

/* ---- entry.c ---- */

Incoming lower_entry(Function *function);
void lower_va_start(Function *function, Insn *start, const Incoming *incoming);

/* ---- tail_calls.c ---- */

/* False, and nothing is changed, if it has to stay a call. Else it ends its block, and the CFG analysis is stale. */
bool lower_tail_call(Function *function, Insn *call, const Incoming *incoming);

#endif
