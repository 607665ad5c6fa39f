#include "emit/measure_assembly.h"

#include "emit/passes.h"

/* More than any conditional branch reaches; and a jump over literals. */
enum { UNKNOWN_BYTES = 1 << 21, JUMP_BYTES = 4 };

/* A statement may describe its changes to the frame, so one is open throughout. */
static McEmitter *start_function(const Function *function) {
    AssemblyMeter *meter = function->meter;
    if (!meter->emitter) {
        meter->emitter = mc_emitter_create(meter->subtarget, MC_OBJECT, "", meter->options);
        mc_assembly(meter->emitter, meter->subtarget, function->module->assembly, NULL);
        mc_flush_literals(meter->emitter);
    }
    emit_code_section(meter->emitter, function);
    mc_frame_begin(meter->emitter);
    return meter->emitter;
}

void measure_assembly(Function *function) {
    McEmitter *emitter = NULL;
    uint64_t literal_bytes = 0; /* any later statement may be the one that writes them */
    EACH_FUNCTION_INSN (insn, function) {
        if (!insn_is_assembly(insn) || insn->assembly->label) continue;
        if (!emitter) emitter = start_function(function);
        McSize size = mc_measure_assembly(emitter, function->machine->subtarget, assembly_text(function, insn));
        literal_bytes += size.literal_bytes;
        uint64_t bytes = size.bytes + literal_bytes + (size.literal_bytes ? JUMP_BYTES : 0);
        Assembly *measured = arena_copy(function->arena, insn->assembly, sizeof *measured);
        measured->bytes = MIN(bytes + bytes % 2 + (size.is_known ? 0 : UNKNOWN_BYTES), INT32_MAX);
        measured->has_literals = size.literal_bytes;
        insn->assembly = measured;
    }
    if (emitter) mc_frame_end(emitter);
}
