/* Turns a call that ends its function into a jump. Its stack arguments take the place of the function's own. */
#include "lower/calls.h"

/* The return that directly follows a call, even if it is in a block that others share; or NULL. */
static const Insn *following_return(const Insn *call) {
    const Insn *next = call->next;
    if (next->op == OP_JUMP && !insn_guard(next)) next = block_body(next->operands[0].block);
    return next->op == OP_RETURN ? next : NULL;
}

static bool returns_result_of(const Function *function, const Insn *call) {
    const Insn *exit = following_return(call);
    if (!exit || (exit->count && exit->count != call->result_count)) return false;
    for (uint32_t at = 0; at < exit->count; at++) {
        const Insn *phi = reg_def_if(function, insn_input(exit, at), OP_PHI);
        Reg returned = phi && phi->block == exit->block && exit != call->next ? phi_input(phi, call->block)->reg
                                                                              : insn_input(exit, at);
        if (returned != call->operands[at].reg) return false;
    }
    return !exit->count || assigner_for_results(function, call->signature).uses_float_registers ==
                               assigner_for_results(function, &function->signature).uses_float_registers;
}

/* These have work to do after the call. The code of a signed return lies in the register that an indirect callee would take. */
static bool safeguards_forbid(const Function *function, const Insn *call) {
    const Safeguards *safeguards = &function->safeguards;
    bool is_direct = reg_def_if(function, insn_input(call, 0), OP_ADDRESS) && !function->machine->has_long_calls;
    return call->signature->is_non_secure || safeguards->is_secure_entry || safeguards->saves_floats ||
           (safeguards->signing && !is_direct) || (safeguards->zeroing && !call->signature->must_tail_call);
}

static bool can_tail_call(Function *function, const Insn *call, const Incoming *incoming, uint32_t stack_size) {
    const Signature *signature = call->signature;
    if (signature->must_tail_call) return stack_size <= incoming->size;
    for (uint32_t at = 0; at < argument_count(call); at++)
        if (signature->arguments[at].is_byval) return false;
    if (incoming->is_pointed_into || stack_size > incoming->size) return false;
    /* A linker may turn a call of an absent weak function into nothing, but not a jump. */
    const Insn *callee = reg_def_if(function, insn_input(call, 0), OP_ADDRESS);
    const Symbol *symbol = callee && callee->operands[1].kind == OPERAND_SYMBOL
                               ? module_symbol(function->module, callee->operands[1].index)
                               : NULL;
    return !(symbol && symbol->linkage == LINKAGE_WEAK && !symbol->is_defined) && returns_result_of(function, call);
}

/* A struct may lie where it, or another, is about to be copied to. */
static void set_structs_aside(Builder *builder, Insn *call) {
    for (uint32_t at = 0; at < argument_count(call); at++) {
        ArgumentFacts facts = call->signature->arguments[at];
        if (!facts.is_byval) continue;
        if (facts.byval_align > target_of(builder->function)->stack_align)
            fail(builder->function->diagnostics, "unsupported 'musttail' with an over-aligned struct");
        Area aside = {.base = build_slot(builder, MAX(facts.byval_size, 1), 8), .is_shared = true};
        copy_struct(builder, aside, insn_input(call, at + 1), &facts, (Placement){0});
        call->operands[call->result_count + at + 1].reg = aside.base;
    }
}

bool lower_tail_call(Function *function, Insn *call, const Incoming *incoming) {
    const Signature *signature = call->signature;
    if (!signature->must_tail_call &&
        (!signature->may_tail_call || !function->options.level || function->frame.is_reentered))
        return false;
    if (safeguards_forbid(function, call)) {
        if (signature->must_tail_call)
            fail(function->diagnostics, "unsupported 'musttail' in a function that must protect its return");
        return false;
    }
    uint32_t stack_size;
    const Placement *placements = place_arguments(function, call, &stack_size);
    if (!can_tail_call(function, call, incoming, stack_size)) {
        if (signature->must_tail_call)
            fail(function->diagnostics, "unsupported 'musttail' with more arguments than its caller has");
        return false;
    }
    Builder builder = builder_before(function, call);
    OperandVector list = {0};
    Area area = area_of_slot(function, incoming->slot);
    area.is_shared = incoming->is_pointed_into;
    set_structs_aside(&builder, call);
    pass_arguments(&builder, &list, call, placements, area);
    EACH (unnamed, incoming->unnamed) PUSH(function->scratch, list, unnamed);
    while (call->next) insn_remove(call->next);
    insn_rewrite(function, call, OP_TAIL_CALL, list.items, list.count);
    return true;
}
