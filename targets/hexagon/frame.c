/* Prologues and epilogues. Only a function that calls, or moves the stack pointer, links a frame record. */
#include "emit/passes.h"
#include "targets/hexagon/hexagon.h"

enum { FRAME_RECORD_BYTES = 8, ALLOCFRAME_LIMIT = 16376 };

static void insert_before(Insn *position, Insn *insn) { insn_insert(position->block, position, insn); }

static void move_stack_pointer(Function *function, Insn *position, int64_t bytes) {
    if (bytes)
        insert_before(position, target_insn(function, A2_addi,
                                            OPERANDS(operand_def(R29), operand_use(R29), operand_immediate(bytes))));
}

static bool is_saved(const FramePlan *plan, Reg pair) {
    return hexagon_registers[pair].is_callee_saved && units_touch(&plan->written, &hexagon_target, pair);
}

/* Saves or restores by pairs, just below the frame record: above the body, and any gap that realigns it. Returns the offset after the last. */
static uint32_t transfer_saved(Function *function, const FramePlan *plan, Insn *position, bool saves) {
    uint32_t offset = plan->body_size;
    for (Reg pair = D0; pair < D15; pair++) {
        if (!is_saved(plan, pair)) continue;
        if (position) {
            Insn *access = target_slot_access(function, saves, pair, function->frame.slots.count, offset);
            access->operands[access->info->base] = operand_use(function->frame.align ? R30 : R29);
            if (function->frame.align)
                access->operands[access->info->offset].value -= transfer_saved(function, plan, NULL, true);
            insert_before(position, access);
        }
        offset += 8;
    }
    return offset;
}

static void build_epilogue(Function *function, const FramePlan *plan, Insn *exit, bool links, uint32_t size) {
    uint32_t saved_arguments = function->frame.argument_save_size;
    bool returns = links && exit->op == OP_RETURN && !saved_arguments;
    transfer_saved(function, plan, exit, false);
    Insn *unlink =
        target_insn(function, returns ? L4_return : L2_deallocframe, OPERANDS(operand_def(D15), operand_use(R30)));
    if (links) insert_before(exit, unlink);
    move_stack_pointer(function, exit, saved_arguments + (links ? 0 : size));
    if (exit->op == OP_RETURN && links && !returns) insn_add_operand(function, exit, operand_use(R31));
    if (!returns) return;
    EACH_USE (result, exit) insn_add_operand(function, unlink, *result);
    insn_remove(exit);
}

static void describe_frame(Function *function, const FramePlan *plan, bool links, uint32_t size) {
    Frame *frame = &function->frame;
    frame->anchor = links ? R30 : R29;
    frame->anchor_depth = frame->argument_save_size + (links ? FRAME_RECORD_BYTES : 0);
    if (links) PUSH(function->arena, frame->saved, (SavedRegister){R31, frame->anchor_depth - 4});
    if (links) PUSH(function->arena, frame->saved, (SavedRegister){R30, frame->anchor_depth});
    uint32_t depth = frame->anchor_depth + size - plan->body_size;
    for (Reg reg = R0; reg < R28; reg++) {
        if (!is_saved(plan, D0 + (reg - R0) / 2)) continue;
        PUSH(function->arena, frame->saved, (SavedRegister){reg, depth});
        depth -= 4;
    }
}

uint32_t hexagon_build_frame(Function *function, const FramePlan *plan) {
    uint32_t size = transfer_saved(function, plan, NULL, true);
    bool links = plan->has_calls || units_touch(&plan->written, &hexagon_target, R31) || function->frame.is_dynamic ||
                 function->frame.has_record || function->frame.align || hexagon_vector_scratch(function) == R31;
    uint32_t with_record = links && size <= ALLOCFRAME_LIMIT ? size : 0;
    Insn *start = function->blocks.items[0]->first->next;
    move_stack_pointer(function, start, -(int64_t)function->frame.argument_save_size);
    if (links) {
        insert_before(start, target_insn(function, S2_allocframe,
                                         OPERANDS(operand_def(R29), operand_use(R29), operand_immediate(with_record))));
    }
    describe_frame(function, plan, links, size);
    move_stack_pointer(function, start, (int64_t)with_record - size);
    if (function->frame.align)
        insert_before(start, target_insn(function, A2_andir,
                                         OPERANDS(operand_def(R29), operand_use(R29),
                                                  operand_immediate(-(int64_t)function->frame.align))));
    transfer_saved(function, plan, start, true);
    EACH (block, function->blocks)
        if (insn_is(block->last, LEAVES_FUNCTION)) build_epilogue(function, plan, block->last, links, size);
    return size + (links ? FRAME_RECORD_BYTES : 0);
}

void hexagon_step_frame(const Function *function, const Insn *insn, FrameState *state) {
    if (insn->op == S2_allocframe) state->base = R30, state->saved |= saved_among(function, D15);
    if (insn->op == L2_deallocframe)
        *state = (FrameState){R29, function->frame.argument_save_size, state->saved & ~saved_among(function, D15)};
}
