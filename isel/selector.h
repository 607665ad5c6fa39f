/* isel/selector.h: what the code generated from a target's rules calls.
 *
 * A rule first matches, which changes nothing, and then emits in front of its root. Values pass
 * between the steps as operands. A constant becomes a register only when an instruction needs one. */
#ifndef LINDY_ISEL_SELECTOR_H
#define LINDY_ISEL_SELECTOR_H

#include "analysis/known_bits.h"
#include "machine/target.h"

struct Selector {
    Function *function;
    Builder builder;
    const Insn *root;       /* the instruction that is being replaced */
    uint32_t *uses;         /* by generic code, as it was at the start */
    uint32_t *address_uses; /* how many of those are as the address of a load or store */
    bool *is_needed;        /* by selected code */
    uint32_t counted;       /* the registers that those cover */
    KnownBitsTable *known;  /* filled in as guards ask, which is of code that is not selected yet; or NULL */
    Reg mask;               /* every emitted instruction that can take a mask takes this one, if it is set */
};

/* ---- Matching ---- */

/* The definition of a register, if it has this opcode and may be folded into the root. A shared one
 * may be folded even though others read it, or it lies in another block. */
const Insn *match_operation(const Selector *selector, Reg reg, Opcode op, bool is_shared);
bool match_address(const Selector *selector, Reg reg, bool is_slot, Operand *address);
/* Whether an instruction, guarded if the root is, takes this as an operand. In a tight loop, an extension
 * is refused unless `must_extend`: a register set outside the loop is cheaper. */
bool match_immediate(const Selector *selector, Opcode op, uint32_t index, Operand value, bool must_extend);
bool match_guard(const Selector *selector, Opcode op);

/* Ends a rule that has matched and emitted its result, and returns true. */
bool rule_has_fired(Selector *selector, const char *title);

/* ---- Emitting. Each gives the first result. ---- */

Operand emit_insn(Selector *selector, Opcode op, const Operand *inputs, uint32_t count);
/* Runs `op` only if the condition holds, and otherwise gives the last value. */
Operand emit_guarded(Selector *selector, Opcode op, const Operand *inputs, uint32_t count, Operand condition,
                     Operand otherwise);
/* Puts a constant in a register now. */
Operand emit_register(Selector *selector, Operand value);
Operand emit_pair(Selector *selector, Operand low, Operand high);
Operand emit_part(Selector *selector, Operand whole, Part part);
Operand emit_quarter(Selector *selector, Operand whole, Operand index);
/* Two or four vector registers as a group, or other parts as one vector register. */
Operand emit_join(Selector *selector, const Operand *parts, uint32_t count);
/* A vector register that holds anything. */
Operand emit_undefined(Selector *selector);
/* Selects the definition of a value here. */
Operand emit_definition(Selector *selector, Operand value);
/* What is emitted between these two takes the mask. The first returns what the second needs. */
Reg enter_mask(Selector *selector, Operand mask);
Operand leave_mask(Selector *selector, Reg outer, Operand result);
/* Gives a root its several results. */
Operand emit_results(Selector *selector, const Operand *values, uint32_t count);
Operand emit_split(Selector *selector, Operand whole);
/* The second result of the instruction that gave `first`. */
Operand emit_second(const Selector *selector, Operand first);
/* Selects an i1 as a condition. */
Operand emit_condition(Selector *selector, Operand value);

static inline Operand condition_on(const Selector *selector, Operand holder, unsigned condition) {
    holder.condition = condition;
    if (target_of(selector->function)->flags) holder.reg = target_of(selector->function)->flags;
    return holder;
}

static inline Operand condition_negated(Operand condition) {
    condition.condition ^= 1;
    return condition;
}

static inline Operand address_plus(Operand address, int64_t offset) {
    address.value += offset;
    return address;
}

/* assembly_registers.c: lends a statement the frame's registers that it uses, and gives its operands favoured ones. */
void settle_assembly_registers(Function *function, Insn *insn);

/* Gives each constant that a phi reads a copy, in a block that leads there. */
void place_phi_constants(Function *function);

#endif
