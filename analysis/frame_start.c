#include "analysis/frame_start.h"

#include "ir/cfg.h"
#include "machine/target.h"

enum { MOST_SHARED_INSTRUCTIONS = 6, MOST_ATTEMPTS = 6 };
/* Of the calls of the function, no more than this share may come to the frame's start. */
#define WORTH_WAITING 0.85f

bool register_needs_frame(const Function *function, Reg reg) {
    const Target *target = target_of(function);
    const RegisterInfo *info = &target->registers[reg];
    if (info->unit_count > 1 && info->halves[0])
        return register_needs_frame(function, info->halves[0]) || register_needs_frame(function, info->halves[1]);
    return info->is_callee_saved || reg == target->stack_pointer || reg == function->machine->frame_pointer ||
           reg == target->calls.convention->link_register;
}

static bool insn_needs_frame(const Function *function, const Insn *insn) {
    if (insn_is(insn, IS_CALL) || insn_is_assembly(insn) ||
        (insn->op >= OP_RETURN_ADDRESS && insn->op <= OP_STACK_RESTORE))
        return true;
    EACH_OPERAND (operand, insn)
        if (operand->kind == OPERAND_SLOT || (operand->kind == OPERAND_REG && !reg_is_virtual(operand->reg) &&
                                              register_needs_frame(function, operand->reg)))
            return true;
    return false;
}

static bool block_needs_frame(const Function *function, const Block *block) {
    if (block->loop && !function->is_allocated) return true;
    EACH_INSN (insn, block)
        if (insn_needs_frame(function, insn)) return true;
    return false;
}

/* These frames are promised to debuggers, or take more than a prologue to build. A scratch register may be the link register. */
static bool may_wait(const Function *function) {
    const Frame *frame = &function->frame;
    return function->options.level && !function->optimise_size && !frame->is_dynamic && !frame->has_record &&
           !frame->align && !frame->argument_save_size && !frame->is_naked && !frame->is_reentered &&
           !has_safeguards(function) && !(frame->has_vectors && target_of(function)->vector_unit->scratch);
}

static uint32_t copying_cost(const Block *block) {
    uint32_t cost = 0;
    EACH_INSN (insn, block) {
        bool is_plain = !insn_is_generic(insn) || insn->op == OP_COPY || insn->op == OP_PHI || insn->op == OP_JUMP ||
                        insn_is(insn, LEAVES_FUNCTION);
        cost += !is_plain ? MOST_SHARED_INSTRUCTIONS + 1 : insn->op != OP_PHI && !is_plain_jump(insn);
    }
    return MAX(cost, 1);
}

/* False if they are too many, or lead back to the start. */
static bool find_shared(const Function *function, FrameStart *start) {
    bool *is_seen = NEW_ARRAY(function->scratch, bool, function->block_count);
    BlockVector work = {0};
    uint32_t cost = 0;
    PUSH(function->scratch, work, start->block);
    EACH (block, work)
        EACH (next, block->successors) {
            if (next == start->block && !block_dominates(next, block)) return false;
            if (next == start->block || is_seen[next->id]) continue;
            is_seen[next->id] = true;
            PUSH(function->scratch, work, next);
            if (block_dominates(start->block, next)) continue;
            PUSH(function->scratch, start->shared, next);
            if ((cost += copying_cost(next)) > MOST_SHARED_INSTRUCTIONS) return false;
        }
    return true;
}

static Block *outside_loops(Block *block) {
    while (block->loop && (block->loop->parent || block != block->loop->header)) block = block->dominator;
    return block;
}

static float entering_frequency(const Block *block) {
    float frequency = 0;
    EACH (from, block->predecessors) frequency += block_dominates(block, from) ? 0 : edge_frequency(from, block);
    return frequency;
}

FrameStart find_frame_start(const Function *function) {
    Block *block = NULL;
    if (!may_wait(function)) return (FrameStart){0};
    EACH (needy, function->blocks) {
        if ((block && block_dominates(block, needy)) || !block_needs_frame(function, needy)) continue;
        for (block = block ? block : needy; !block_dominates(block, needy);) block = block->dominator;
    }
    for (unsigned attempt = 0; block && attempt < MOST_ATTEMPTS; attempt++, block = block->dominator) {
        FrameStart start = {.block = block = outside_loops(block)};
        if (!block->dominator || entering_frequency(block) > WORTH_WAITING) break;
        if (block->first->op != OP_RECEIVE && find_shared(function, &start)) return start;
    }
    return (FrameStart){0};
}
