/* Has the target build the frame round the stack slots, and turns those into offsets. */
#include "analysis/frame_start.h"
#include "ir/cfg.h"
#include "layout/passes.h"
#include "machine/target.h"
#include "regalloc/form_record.h"

/* Gives the paths with a frame their own copies of the blocks that they share, and a way in that no loop returns to. */
static Block *set_frame_apart(Function *function, FrameStart start) {
    Builder builder = builder_at_end(function, block_create(function));
    build_jump(&builder, start.block);
    BlockVector framed = {0};
    EACH (block, function->blocks)
        if (block_dominates(start.block, block)) PUSH(function->scratch, framed, block);
    uint32_t first_copy = framed.count;
    EACH (block, start.shared) PUSH(function->scratch, framed, copy_allocated_block(function, block, block->frequency));
    EACH (block, framed)
        EACH (shared, start.shared) block_retarget(block, shared, framed.items[first_copy + shared_at]);
    EACH (from, start.block->predecessors)
        if (!block_dominates(start.block, from)) block_retarget(from, start.block, builder.block);
    cfg_analyse(function);
    return builder.block;
}

static void place_frame(Function *function, FramePlan *plan) {
    FrameStart start = find_frame_start(function);
    const Block *first = start.block ? set_frame_apart(function, start) : function->blocks.items[0];
    plan->start = start.block ? first->first : first->first->next;
    EACH (block, function->blocks) {
        bool is_framed = block_dominates(first, block);
        if (is_framed && insn_is(block->last, LEAVES_FUNCTION)) PUSH(function->scratch, plan->exits, block->last);
        EACH_INSN_FROM(insn, is_framed ? NULL : block->first, next)
        EACH_REGISTER (operand, insn) units_add(&function->frame.unframed_units, target_of(function), operand->reg);
    }
}

static FramePlan plan_frame(Function *function) {
    const Target *target = target_of(function);
    const Machine *machine = function->machine;
    FramePlan plan = {.body_size = place_slots(function)};
    EACH_FUNCTION_INSN (insn, function) {
        plan.has_calls |= insn_is(insn, IS_CALL);
        plan.has_assembly |= insn_is_assembly(insn);
        EACH_DEF (def, insn)
            if (def->reg != machine->reserved) units_add(&plan.written, target, def->reg);
    }
    if (units_touch(&plan.written, target, machine->reserved_with))
        fail(function->diagnostics, "inline assembly changes a part of %s, which cannot be saved while %s is reserved",
             target->registers[machine->reserved_with].name, target->registers[machine->reserved].name);
    place_frame(function, &plan);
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
    Operand passed = {.kind = OPERAND_REG, .flags = OPERAND_PASSED, .reg = function->machine->frame_pointer};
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
    case OP_FRAME_POINTER:
        replace_by_sum(function, insn, *own, operand_use(function->machine->frame_pointer), 0);
        break;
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
    function->frame.is_built = true;
    warn_of_size(function);
    EACH_FUNCTION_INSN (insn, function) settle_in_frame(function, insn, frame_size);
}
