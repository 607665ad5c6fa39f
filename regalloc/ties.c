#include "regalloc/liveness.h"
#include "regalloc/passes.h"
#include "targets/target.h"

/* Whether another input is the same register, and cannot bear to share it with this one's result. */
static bool is_contested(const Insn *insn, const Operand *use) {
    bool is_early = insn->operands[use->tied - 1].flags & OPERAND_EARLY;
    EACH_USE (other, insn)
        if (other != use && other->reg == use->reg && (is_early || (other->tied && other < use))) return true;
    return false;
}

/* A constant is made again, which is no slower than a copy and frees its register. */
static void isolate(Function *function, Insn *insn, Operand *use) {
    Builder builder = builder_before(function, insn);
    const Insn *def = reg_def(function, use->reg);
    Reg own = reg_create_like(function, insn->operands[use->tied - 1].reg);
    if (!use->part && insn_is_constant(def) && target_of(function)->usage(function, def, false).cycles == 1 &&
        !insn->block->loop) {
        Insn *again = insn_clone(function, def);
        insn_set_result(function, again, 0, own);
        insn_insert(insn->block, insn, again);
    } else {
        build_insn(&builder, OP_COPY,
                   OPERANDS(operand_def(own), {.kind = OPERAND_REG, .reg = use->reg, .part = use->part}));
    }
    use->reg = own;
    use->part = PART_WHOLE;
}

void isolate_ties(Function *function) {
    Liveness liveness = liveness_analyse(function);
    LiveSet live = live_create(function);
    EACH (block, function->blocks) {
        live_reset(&live, liveness.out[block->id]);
        EACH_INSN_REVERSED (insn, block) {
            if (insn->op == OP_PHI) break;
            uint32_t needs_copy = 0;
            EACH_VIRTUAL_USE (use, insn)
                if (use->tied && (use->part || live_has(&live, use->reg) || is_contested(insn, use)))
                    needs_copy |= 1u << (use - insn->operands);
            EACH_VIRTUAL_DEF (def, insn) live_remove(&live, def->reg);
            EACH_VIRTUAL_USE (use, insn) live_add(&live, use->reg);
            for (; needs_copy; needs_copy &= needs_copy - 1)
                isolate(function, insn, &insn->operands[trailing_zeros(needs_copy)]);
        }
    }
}
