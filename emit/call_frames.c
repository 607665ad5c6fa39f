/* DWARF call frame information, for unwinding from calls. */
#include "emit/passes.h"

enum { ENCODED_ABSOLUTE = 0x00, ENCODED_RELATIVE = 0x1b, ENCODED_INDIRECT = 0x9b };

static bool has_table(const Function *function) {
    return function->exceptions.needs_table || function->exceptions.personality;
}

static void begin(McEmitter *emitter, const Function *function, McSymbol *handler_data) {
    Module *module = function->module;
    SymbolId personality = function->exceptions.personality;
    bool is_relative = module->is_position_independent;
    if (has_table(function)) mc_frame_begin(emitter);
    if (!personality) return;
    mc_frame_handler(
        emitter, emit_reference(emitter, module, is_relative ? exception_reference(module, personality) : personality),
        is_relative ? ENCODED_INDIRECT : ENCODED_ABSOLUTE, handler_data,
        is_relative ? ENCODED_RELATIVE : ENCODED_ABSOLUTE);
}

static void after_prologue(McEmitter *emitter, const Function *function) {
    const RegisterInfo *registers = target_of(function)->registers;
    if (!has_table(function)) return;
    mc_frame_anchor(emitter, registers[function->frame.anchor].name, function->frame.anchor_depth);
    EACH (saved, function->frame.saved) mc_frame_saved(emitter, registers[saved.reg].name, saved.depth);
}

static void end(McEmitter *emitter, const Function *function) {
    if (has_table(function)) mc_frame_end(emitter);
    if (function->exceptions.personality) emit_section_beside(emitter, function, ".gcc_except_table");
}

const Unwinder dwarf_unwinder = {.begin = begin, .after_prologue = after_prologue, .end = end};
