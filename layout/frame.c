/* Has the target build the frame round the stack slots, and turns those into offsets. */
#include "layout/passes.h"
#include "machine/target.h"
#include "regalloc/form_record.h"

static FramePlan plan_frame(Function *function) {
    const Target *target = target_of(function);
    const Machine *machine = function->machine;
    FramePlan plan = {.body_size = place_slots(function)};
    EACH_FUNCTION_INSN (insn, function) {
        plan.has_calls |= insn_is(insn, IS_CALL);
        EACH_DEF (def, insn)
            if (def->reg != machine->reserved) units_add(&plan.written, target, def->reg);
    }
    if (units_touch(&plan.written, target, machine->reserved_with))
        fail(function->diagnostics, "inline assembly changes a part of %s, which cannot be saved while %s is reserved",
             target->registers[machine->reserved_with].name, target->registers[machine->reserved].name);
    return plan;
}

static void keep_frame_base(Function *function) {
    const Target *target = target_of(function);
    Builder builder = builder_before(function, function->blocks.items[0]->first->next);
    build_insn(&builder, OP_COPY, OPERANDS(operand_def(target->frame_base), operand_use(target->stack_pointer)));
    EACH (block, function->blocks)
        if (insn_is(block->last, LEAVES_FUNCTION)) {
            builder = builder_before(function, block->last);
            build_insn(&builder, OP_COPY,
                       OPERANDS(operand_def(target->stack_pointer), operand_use(target->frame_base)));
        }
}

static void replace_by_sum(Function *function, Insn *insn, Operand result, Operand base, int64_t offset) {
    Opcode add = target_of(function)->addressing.add_immediate;
    insn_insert(insn->block, insn, target_insn(function, add, OPERANDS(result, base, operand_immediate(offset))));
    rewrite_end(insn->previous);
    insn_remove(insn);
}

static void resolve_slot(const Function *function, Insn *insn, uint32_t frame_size) {
    const Target *target = target_of(function);
    Operand *base = &insn->operands[insn->info->base];
    const Slot *slot = &function->frame.slots.items[base->index];
    if (slot->kind == SLOT_INCOMING && function->frame.align) {
        insn->operands[insn->info->offset].value += function->frame.anchor_depth;
        *base = operand_use(function->frame.anchor);
        return;
    }
    insn->operands[insn->info->offset].value +=
        slot->kind == SLOT_INCOMING ? frame_size + function->frame.argument_save_size : slot->offset;
    *base = operand_use(function->frame.is_dynamic ? target->frame_base : target->stack_pointer);
}

/* A callee may follow the frame pointer, and an unwinder the frame's base, so neither may be set after a call. */
static void pass_frame_registers(Function *function, Insn *call) {
    const Target *target = target_of(function);
    Operand passed = {.kind = OPERAND_REG, .flags = OPERAND_PASSED, .reg = target->frame_pointer};
    if (function->frame.has_record) insn_add_operand(function, call, passed);
    passed.reg = target->frame_base;
    if (function->frame.is_dynamic) insn_add_operand(function, call, passed);
}

/* A saved stack pointer lies above the room for outgoing arguments. */
static void settle_in_frame(Function *function, Insn *insn, uint32_t frame_size) {
    const Target *target = target_of(function);
    const Operand *own = insn->operands;
    Reg stack = target->stack_pointer;
    int64_t outgoing = function->frame.outgoing_size;
    switch (insn->op) {
    case OP_FRAME_POINTER: replace_by_sum(function, insn, *own, operand_use(target->frame_pointer), 0); break;
    case OP_STACK_POINTER: replace_by_sum(function, insn, *own, operand_use(stack), 0); break;
    case OP_STACK_SAVE: replace_by_sum(function, insn, *own, operand_use(stack), outgoing); break;
    case OP_STACK_RESTORE: replace_by_sum(function, insn, operand_def(stack), *own, -outgoing); break;
    case OP_CALL: pass_frame_registers(function, insn); break;
    default:
        if (insn_is(insn, TAKES_SLOT) && insn->operands[insn->info->base].kind == OPERAND_SLOT)
            rewrite_begin(function, insn), resolve_slot(function, insn, frame_size), rewrite_end(insn);
    }
}

static void warn_of_size(Function *function) {
    uint32_t size = frame_most_bytes(&function->frame), limit = function->frame.warning_size;
    if (size <= limit) return;
    module_warn(function->module, WARNING_FRAME_SIZE, function->symbol, function->location,
                arena_format(function->module->arena, "stack frame size (%u) exceeds limit (%u)", size, limit));
}

void lay_out_frame(Function *function) {
    if (function->frame.is_dynamic) keep_frame_base(function);
    FramePlan plan = plan_frame(function);
    if (function->frame.is_naked && (plan.body_size || function->frame.is_dynamic || function->frame.has_record))
        fail(function->diagnostics, "a naked function needs a frame");
    uint32_t frame_size = function->frame.is_naked ? 0 : target_of(function)->frames.build(function, &plan);
    function->frame.size = frame_size + function->frame.argument_save_size;
    warn_of_size(function);
    EACH_FUNCTION_INSN (insn, function) settle_in_frame(function, insn, frame_size);
}
