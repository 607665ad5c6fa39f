#include "layout/frame_states.h"

#include "machine/target.h"

uint64_t saved_among(const Function *function, Reg reg) {
    uint64_t bits = 0;
    EACH (saved, function->frame.saved)
        bits |= (uint64_t)registers_overlap(target_of(function), saved.reg, reg) << saved_at;
    return bits;
}

/* The frame's own accesses are the ones whose registers stand for no value of the program. */
static void step_saves(const Function *function, const Insn *insn, FrameState *state) {
    if (insn->flags & INSN_SPILLS || insn_is_generic(insn) ||
        !insn_is(insn, READS_MEMORY | WRITES_MEMORY | HAS_EFFECTS))
        return;
    EACH_REGISTER (operand, insn) {
        if (operand->stamp || operand - insn->operands == insn->info->base) continue;
        if (!operand_is_def(operand)) state->saved |= saved_among(function, operand->reg);
        else state->saved &= ~saved_among(function, operand->reg);
        if (operand_is_def(operand) && registers_overlap(target_of(function), operand->reg, state->base))
            state->base = target_of(function)->stack_pointer;
    }
}

void frame_step(const Function *function, const Insn *insn, FrameState *state) {
    const Target *target = target_of(function);
    const Frame *frame = &function->frame;
    Reg stack = target->stack_pointer;
    if (insn_is(insn, LEAVES_FUNCTION)) return;
    step_saves(function, insn, state);
    if (insn->op == target->addressing.add_immediate && insn_result(insn) == stack && insn_input(insn, 0) == stack)
        state->depth -= insn->operands[2].value;
    if (insn->op == OP_COPY && insn_result(insn) == frame->anchor && insn_input(insn, 0) == stack)
        state->base = frame->anchor;
    if (insn->op == OP_COPY && insn_result(insn) == stack && insn_input(insn, 0) == frame->anchor)
        state->depth = frame->anchor_depth;
    target->frames.step(function, insn, state);
}

FrameState *find_frame_states(const Function *function) {
    FrameState *entering = NEW_ARRAY(function->scratch, FrameState, function->block_count);
    BlockVector work = {0};
    PUSH(function->scratch, work, function->blocks.items[0]);
    FrameState given = function->frame.given;
    entering[LAST(work)->id] = given.base ? given : (FrameState){.base = target_of(function)->stack_pointer};
    EACH (block, work) {
        FrameState state = entering[block->id];
        EACH_INSN (insn, block) frame_step(function, insn, &state);
        EACH (successor, block->successors)
            if (!entering[successor->id].base) {
                entering[successor->id] = state;
                PUSH(function->scratch, work, successor);
            }
    }
    return entering;
}
