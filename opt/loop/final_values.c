#include "opt/loop/final_values.h"

#include "analysis/trip_count.h"
#include "ir/cfg.h"
#include "opt/passes.h"

/* By id: what the loop needs for its effects and its branches, as against what only later code needs. */
static Map find_needed_inside(const AffineLoop *loop) {
    Function *function = loop->function;
    InsnVector work = {0};
    Map needed = {0};
    EACH_LOOP_BLOCK (block, function, loop->loop)
        EACH_INSN (insn, block)
            if (insn_must_stay(insn) || !affine_step(loop, affine_of(loop, insn_result(insn))).is_known)
                PUSH(function->scratch, work, insn);
    while (work.count) {
        const Insn *insn = POP(work);
        if ((*map_at(function->scratch, &needed, insn->id))++) continue;
        EACH_USE (use, insn)
            if (loop_defines(function, loop->loop, use->reg))
                PUSH(function->scratch, work, reg_def(function, use->reg));
    }
    return needed;
}

/* The last value of a form, from that of a pointer which the loop keeps anyway and which moves in step; or 0. */
static Reg final_from_pointer(const AffineLoop *loop, const Map *needed, Affine start, Affine step) {
    EACH_PHI (phi, loop->loop->header) {
        if (!map_get(needed, phi->id)) continue;
        Affine form = affine_of(loop, insn_result(phi)), drift = affine_subtract(affine_step(loop, form), step),
               gap = affine_subtract(affine_subtract(start, step), affine_start(loop, form));
        if (!affine_is_constant(drift) || drift.constant || !affine_is_constant(gap)) continue;
        Builder builder = builder_before(loop->function, block_body(loop->latch->last->operands[0].block));
        return build_with(&builder, OP_ADD, phi_input(phi, loop->latch)->reg, (int32_t)gap.constant);
    }
    return 0;
}

/* Maps each value that only later code needs to its value on the last trip. */
static void build_finals(const AffineLoop *loop, Map *finals) {
    Function *function = loop->function;
    const Insn *start = loop->preheader->last;
    while (start->op != OP_LOOP_START) start = start->previous;
    Map needed = find_needed_inside(loop);
    Builder builder = builder_at_end(function, loop->preheader);
    EACH_LOOP_BLOCK (block, function, loop->loop)
        EACH_INSN (insn, block) {
            if (map_get(&needed, insn->id)) continue;
            Affine form = affine_of(loop, insn_result(insn)), step = affine_step(loop, form);
            Affine before = affine_subtract(affine_start(loop, form), step);
            if (!before.is_known) return;
            Reg final = final_from_pointer(loop, &needed, affine_start(loop, form), step);
            if (!final) {
                Reg travelled = build_binary(&builder, OP_MUL, insn_input(start, 0), affine_build(loop, step));
                final = build_binary(&builder, OP_ADD, affine_build(loop, before), travelled);
            }
            *map_at(function->scratch, finals, insn_result(insn)) = final;
        }
}

static bool has_final_values(Function *function, const Loop *loop, AffineLoop *affine) {
    return loop->is_innermost && affine_find_ends(function, loop, affine) && counts_in_hardware(affine) &&
           leaves_only_by_latch(affine);
}

/* Final values may be made in a block that only the loop leads to. */
static void add_own_exits(Function *function) {
    BlockVector latches = {0};
    AffineLoop affine;
    EACH (loop, function->loops)
        if (has_final_values(function, loop, &affine)) PUSH(function->scratch, latches, affine.latch);
    EACH (latch, latches) cfg_split_edge(function, latch, latch->last->operands[0].block);
    if (latches.count) cfg_analyse(function);
}

/* Inside its loop a value stays what it was. */
static void read_finals(Function *function, const Map *finals) {
    EACH_FUNCTION_INSN (insn, function)
        EACH_USE (use, insn) {
            Reg final = map_get(finals, use->reg);
            if (final && !loop_contains(reg_def(function, use->reg)->block->loop, insn->block)) use->reg = final;
        }
    remove_dead_code(function);
}

void compute_final_values(Function *function) {
    add_own_exits(function);
    Map finals = {0};
    AffineLoop affine;
    EACH (loop, function->loops)
        if (has_final_values(function, loop, &affine) && affine_analyse(function, loop, &affine))
            build_finals(&affine, &finals);
    if (finals.count) read_finals(function, &finals);
    simplify_flow(function);
}
