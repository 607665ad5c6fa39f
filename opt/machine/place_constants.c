/* Takes back what merging and hoisting did to constants that gain nothing by it. */
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/passes.h"

static bool is_word_constant(const Function *function, const Insn *insn) {
    return !insn_is_generic(insn) && insn_is_constant(insn) &&
           reg_class(function, insn_result(insn)) == target_of(function)->word_class;
}

/* By block. In any other, a register is scarcer than time, where size counts. */
static bool *find_kernel_blocks(const Function *function) {
    bool *is_kernel = NEW_ARRAY(function->scratch, bool, function->block_count);
    EACH (loop, function->loops)
        if (loop->is_innermost && !loop_has_call(function, loop))
            EACH_LOOP_BLOCK (block, function, loop) is_kernel[block->id] = true;
    return is_kernel;
}

static bool is_better_near(const Function *function, const Insn *reader, const Operand *use, bool is_lone,
                           const bool *is_kernel) {
    const Insn *constant = reg_def(function, use->reg);
    bool is_passed = reader->op == OP_COPY && !reg_is_virtual(insn_result(reader));
    /* Calls that set their arguments in one order can share more code. */
    if (is_lone && constant->block == reader->block) return is_passed && function->optimise_size;
    bool would_be_copied = is_passed || (use->tied && function->optimise_size);
    if (would_be_copied && !insn_needs_extension(constant)) return true;
    return function->optimise_size && is_lone && !is_kernel[reader->block->id];
}

void place_constants(Function *function) {
    const uint32_t *uses = count_uses(function);
    const bool *is_kernel = find_kernel_blocks(function);
    bool changed = false;
    EACH_FUNCTION_INSN (insn, function) {
        if (insn->op == OP_PHI || insn_is(insn, IS_TERMINATOR)) continue;
        EACH_VIRTUAL_USE (use, insn) {
            const Insn *constant = reg_def(function, use->reg);
            if (!is_word_constant(function, constant) ||
                !is_better_near(function, insn, use, uses[use->reg] == 1, is_kernel))
                continue;
            Insn *again = insn_clone(function, constant);
            insn_set_result(function, again, 0, use->reg = reg_create_like(function, use->reg));
            again->location = insn->location;
            insn_insert(insn->block, insn, again);
            changed = true;
        }
    }
    if (changed) remove_dead_code(function);
}
