/* Unwind tables in the format of Arm's EHABI, which describe the frame as it is once the prologue has run. */
#include "emit/passes.h"
#include "targets/thumb/mc_bridge.h"
#include "targets/thumb/thumb.h"

static bool can_unwind(const Function *function) {
    return function->exceptions.needs_table || function->exceptions.personality;
}

static uint32_t size_of(Reg reg) { return 4 * thumb_registers[reg].unit_count; }

/* One push has registers of one class, with the lowest at the lowest address. */
static bool shares_push(const SavedRegister *above, const SavedRegister *below) {
    return size_of(above->reg) == size_of(below->reg) && below->reg < above->reg &&
           below->depth == above->depth + size_of(below->reg);
}

static void describe_frame(McEmitter *emitter, const Frame *frame) {
    uint32_t depth = 0;
    for (const SavedRegister *first = frame->saved.items, *end = first + frame->saved.count, *last; first < end;
         first = last + 1) {
        for (last = first; last + 1 < end && shares_push(last, last + 1);) last++;
        const char *names[MC_MAX_OPERANDS];
        for (const SavedRegister *saved = first; saved <= last; saved++)
            names[last - saved] = saved->content ? saved->content : thumb_registers[saved->reg].name;
        if (first->depth > depth + size_of(first->reg))
            mc_arm_unwind_gap(emitter, first->depth - size_of(first->reg) - depth);
        mc_arm_unwind_saved(emitter, names, last - first + 1, size_of(first->reg) > 4);
        depth = last->depth;
    }
    if (frame->anchor_depth > depth) mc_arm_unwind_gap(emitter, frame->anchor_depth - depth);
    if (frame->anchor != SP)
        mc_arm_unwind_anchor(emitter, thumb_registers[frame->anchor].name,
                             MAX(depth, frame->anchor_depth) - frame->anchor_depth);
}

static void begin(McEmitter *emitter, const Function *function, McSymbol *handler_data) {
    (void)handler_data;
    if (function->exceptions.shares_entry) return;
    mc_arm_unwind_begin(emitter);
    if (can_unwind(function) && !function->frame.is_naked) describe_frame(emitter, &function->frame);
}

static void end(McEmitter *emitter, const Function *function) {
    SymbolId personality = function->exceptions.personality;
    if (personality) mc_arm_unwind_handler(emitter, emit_reference(emitter, function->module, personality));
    if (!can_unwind(function) && !function->exceptions.shares_entry) mc_arm_unwind_refuse(emitter);
}

static void finish(McEmitter *emitter, const Function *function) {
    if (!function->exceptions.shares_entry) mc_arm_unwind_end(emitter);
}

const Unwinder thumb_unwinder = {
    .begin = begin, .end = end, .finish = finish, .type_specifier = "target2", .end_of_cleanup = "__cxa_end_cleanup"};
