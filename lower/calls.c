/* Applies the calling convention to calls and returns, and runs the lowering of the entry and of tail calls. */
#include "lower/calls.h"
#include "ir/cfg.h"
#include "lower/lowering.h"
#include "lower/passes.h"

static Area outgoing_area(Builder *builder) {
    Function *function = builder->function;
    uint32_t found = function->frame.slots.count;
    EACH_REVERSED (slot, function->frame.slots)
        if (slot.kind == SLOT_OUTGOING) {
            found = slot_at;
            break;
        }
    if (found == function->frame.slots.count) slot_create(function, SLOT_OUTGOING, 0, 1);
    return function->frame.is_dynamic
               ? (Area){.base = build_typed(builder, OP_STACK_POINTER, TYPE_I32, 0, 0, 0), .slot = found}
               : area_of_slot(function, found);
}

static Placement assign_result(Function *function, Assigner *assigner, Reg value) {
    Placement placement = assign_value(assigner, reg_type(function, value), &(ArgumentFacts){0}, true);
    REQUIRE(function, placed_in_registers(placement), "a result does not fit in registers");
    return placement;
}

/* va_arg rounds an address up to the size of the vector that it takes. */
static uint32_t copy_alignment(Function *function, const Insn *call) {
    uint32_t align = 0, stack_size;
    const Placement *placements = function->frame.has_vectors ? place_arguments(function, call, &stack_size) : NULL;
    for (uint32_t at = 0; at < argument_count(call); at++) {
        align =
            MAX(align, MAX(call->signature->arguments[at].byval_align, call->signature->arguments[at].vector_align));
        if (placements && !placed_in_registers(placements[at]) &&
            type_lanes(reg_type(function, insn_input(call, at + 1))))
            align = MAX(align, at < call->signature->named_count ? greatest_slot_align(function) : placements[at].size);
    }
    return align;
}

/* A struct or a vector that is more aligned than the stack needs the stack pointer moved for the call. */
static void realign_around_calls(Function *function) {
    function->frame.outgoing_align = target_of(function)->stack_align;
    EACH_FUNCTION_INSN (call, function) {
        uint32_t align = call->op == OP_CALL ? copy_alignment(function, call) : 0;
        if (align <= target_of(function)->stack_align) continue;
        function->frame.is_dynamic = true;
        function->frame.outgoing_align = MAX(function->frame.outgoing_align, align);
        Builder builder = builder_before(function, call);
        Reg top = build_typed(&builder, OP_STACK_SAVE, TYPE_I32, 0, 0, 0);
        build_insn(&builder, OP_STACK_RESTORE,
                   OPERANDS(operand_use(build_with(&builder, OP_AND, top, -(int64_t)align))));
        builder.position = call->next;
        build_insn(&builder, OP_STACK_RESTORE, OPERANDS(operand_use(top)));
    }
}

void lower_call(Function *function, Insn *call) {
    Builder before = builder_before(function, call), after = builder_before(function, call->next);
    Assigner results = assigner_for_results(function, call->signature);
    OperandVector list = {0};
    EACH_DEF (def, call) receive_from_registers(&after, &list, def->reg, assign_result(function, &results, def->reg));
    uint32_t stack_size;
    const Placement *placements = place_arguments(function, call, &stack_size);
    if (stack_size && call->signature->is_non_secure)
        fail_at(function->diagnostics, call->location, "a non-secure call cannot take arguments on the stack");
    /* Dynamic allocas lie right above the room. */
    function->frame.outgoing_size =
        MAX(function->frame.outgoing_size,
            align_up(stack_size, function->frame.is_dynamic ? function->frame.outgoing_align : 4));
    pass_arguments(&before, &list, call, placements, stack_size ? outgoing_area(&before) : (Area){0});
    insn_rewrite(function, call, OP_CALL, list.items, list.count);
}

static void lower_return(Function *function, Insn *exit) {
    Builder builder = builder_before(function, exit);
    Assigner assigner = assigner_for_results(function, &function->signature);
    OperandVector list = {0};
    EACH_USE (use, exit) pass_in_registers(&builder, &list, use->reg, assign_result(function, &assigner, use->reg));
    insn_rewrite(function, exit, OP_RETURN, list.items, list.count);
}

void lower_calls(Function *function) {
    if (function->is_excerpt) return;
    realign_around_calls(function);
    Incoming incoming = lower_entry(function);
    bool edges_changed = false;
    EACH (block, function->blocks)
        EACH_INSN (insn, block) {
            if (insn->op == OP_VA_START) lower_va_start(function, insn, &incoming);
            if (insn->op != OP_CALL) continue;
            if (!lower_tail_call(function, insn, &incoming)) {
                lower_call(function, insn);
                continue;
            }
            edges_changed = true;
            break;
        }
    function->has_placed_calls = true;
    if (edges_changed) cfg_analyse(function);
    EACH (block, function->blocks)
        if (block->last->op == OP_RETURN) lower_return(function, block->last);
}
