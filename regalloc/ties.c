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
    Reg own = reg_create_like(function, use->tied ? insn->operands[use->tied - 1].reg : use->reg);
    if (!use->part && insn_is_constant(def) &&
        (def->op == OP_UNDEFINED ||
         (target_of(function)->usage(function, def, false).cycles == 1 && !insn->block->loop))) {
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

/* A use gets a copy if no register would suit both it and the operands before it. */
static void isolate_conflicts(Function *function) {
    uint32_t *barred = NEW_ARRAY(function->scratch, uint32_t, function->registers.count);
    EACH_FUNCTION_INSN (insn, function)
        EACH_WHERE (operand, insn, operand_is_virtual(operand) && operand_barred(insn, operand)) {
            uint32_t both = barred[operand->reg] | operand_barred(insn, operand);
            if (class_has_other_than(target_of(function), reg_class(function, operand->reg), both))
                barred[operand->reg] = both;
            else isolate(function, insn, operand);
        }
}

void isolate_ties(Function *function) {
    isolate_conflicts(function);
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
