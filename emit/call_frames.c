/* DWARF call frame information, which is exact at every instruction. It is read off the final code, so the prologue
 * and the epilogues may be scheduled like any other instructions. */
#include "emit/passes.h"
#include "emit/unwind.h"

struct CallFrames {
    McEmitter *emitter;
    const Function *function;
    FrameState *entering; /* by block */
    FrameState said, now;
};

static bool has_table(const Function *function) {
    return unwinder_of(function) == &dwarf_unwinder &&
           (function->exceptions.needs_table || function->exceptions.personality);
}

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

static void step(const Function *function, const Insn *insn, FrameState *state) {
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

static FrameState *find_states(const Function *function) {
    FrameState *entering = NEW_ARRAY(function->scratch, FrameState, function->block_count);
    BlockVector work = {0};
    PUSH(function->scratch, work, function->blocks.items[0]);
    entering[LAST(work)->id].base = target_of(function)->stack_pointer;
    EACH (block, work) {
        FrameState state = entering[block->id];
        EACH_INSN (insn, block) step(function, insn, &state);
        EACH (successor, block->successors)
            if (!entering[successor->id].base) {
                entering[successor->id] = state;
                PUSH(function->scratch, work, successor);
            }
    }
    return entering;
}

CallFrames *call_frames_begin(McEmitter *emitter, const Function *function) {
    Module *module = function->module->base;
    bool is_for_debuggers = module->dwarf_version || module->options.forces_debug_frames;
    if (!has_table(function) && !is_for_debuggers) return NULL;
    /* One choice holds for the whole module. */
    module->has_unwind_frames |= has_table(function);
    if (is_for_debuggers) mc_frame_sections(emitter, module->has_unwind_frames, true);
    mc_frame_begin(emitter);
    CallFrames *frames = NEW(function->scratch, CallFrames);
    *frames = (CallFrames){.emitter = emitter, .function = function, .entering = find_states(function)};
    return frames;
}

static uint32_t depth_of_base(const Function *function, FrameState state) {
    return state.base == target_of(function)->stack_pointer ? state.depth : function->frame.anchor_depth;
}

static void say(CallFrames *frames) {
    const Function *function = frames->function;
    const RegisterInfo *registers = target_of(function)->registers;
    FrameState said = frames->said, now = frames->now;
    if (now.base != said.base || depth_of_base(function, now) != depth_of_base(function, said))
        mc_frame_anchor(frames->emitter, registers[now.base].name, depth_of_base(function, now));
    EACH (saved, function->frame.saved) {
        if (!((now.saved ^ said.saved) >> saved_at & 1)) continue;
        if (now.saved >> saved_at & 1) mc_frame_saved(frames->emitter, registers[saved.reg].name, saved.depth);
        else mc_frame_restored(frames->emitter, registers[saved.reg].name);
    }
    frames->said = now;
}

void call_frames_mark(CallFrames *frames, const Insn *insn) {
    if (!insn->previous && frames->entering[insn->block->id].base) frames->now = frames->entering[insn->block->id];
    if (insn->flags & INSN_JOINS) return;
    FrameState after = frames->now;
    bool calls = false;
    EACH_IN_PACKET (member, insn) {
        step(frames->function, member, &after);
        calls |= insn_is(member, IS_CALL);
    }
    /* An unwinder looks up the packet of a call, all of which has run by then. */
    if (calls) frames->now = after;
    say(frames);
    frames->now = after;
}

static void begin(McEmitter *emitter, const Function *function, McSymbol *handler_data) {
    Module *module = function->module;
    SymbolId personality = function->exceptions.personality;
    bool is_relative = module->is_position_independent;
    if (!personality) return;
    mc_frame_handler(
        emitter, emit_reference(emitter, module, is_relative ? exception_reference(module, personality) : personality),
        is_relative ? ENCODED_INDIRECT : ENCODED_ABSOLUTE, handler_data,
        is_relative ? ENCODED_RELATIVE : ENCODED_ABSOLUTE);
}

static void end(McEmitter *emitter, const Function *function) {
    if (function->exceptions.personality) emit_section_beside(emitter, function, ".gcc_except_table");
}

const Unwinder dwarf_unwinder = {.begin = begin, .end = end};
