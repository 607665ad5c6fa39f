/* DWARF call frame information, which is exact at every instruction. */
#include "emit/passes.h"
#include "emit/unwind.h"
#include "layout/frame_states.h"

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

CallFrames *call_frames_begin(McEmitter *emitter, const Function *function) {
    Module *module = function->module->base;
    bool is_for_debuggers = module->dwarf_version || module->options.forces_debug_frames;
    if (!has_table(function) && !is_for_debuggers) return NULL;
    /* One choice holds for the whole module. */
    module->has_unwind_frames |= has_table(function);
    if (is_for_debuggers) mc_frame_sections(emitter, module->has_unwind_frames, true);
    mc_frame_begin(emitter);
    CallFrames *frames = NEW(function->scratch, CallFrames);
    *frames = (CallFrames){.emitter = emitter, .function = function, .entering = find_frame_states(function)};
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
        const char *name = saved.content ? saved.content : registers[saved.reg].name;
        if (now.saved >> saved_at & 1) mc_frame_saved(frames->emitter, name, saved.depth);
        else mc_frame_restored(frames->emitter, name);
    }
    frames->said = now;
}

void call_frames_mark(CallFrames *frames, const Insn *insn) {
    if (!insn->previous && frames->entering[insn->block->id].base) frames->now = frames->entering[insn->block->id];
    if (insn->flags & INSN_JOINS) return;
    FrameState after = frames->now;
    bool calls = false;
    EACH_IN_PACKET (member, insn) {
        frame_step(frames->function, member, &after);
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
