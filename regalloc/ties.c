/* Prepares tied operands for allocation. */
#include "analysis/liveness.h"
#include "machine/target.h"
#include "regalloc/passes.h"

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
         (target_of(function)->issue.usage(function, def, false).cycles == 1 && !insn->block->loop))) {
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
static void isolate_conflicts(Function *function, Insn *insn, uint32_t *barred) {
    EACH_WHERE (operand, insn, operand_is_virtual(operand) && (operand_barred(insn, operand) || operand->tied)) {
        uint32_t both = barred[operand->reg] | operand_barred(insn, operand);
        if (!class_has_other_than(target_of(function), reg_class(function, operand->reg), both)) {
            isolate(function, insn, operand);
            continue;
        }
        barred[operand->reg] = both;
        if (operand->tied) barred[insn->operands[operand->tied - 1].reg] |= both;
    }
}

/* Where a class has one register, an instruction that writes it destroys what it reads there. So it gets a value of
 * its own, which has been through the carrier. */
static void isolate_sole_register(Function *function, Insn *insn, Operand *use) {
    Builder builder = builder_before(function, insn);
    Reg aside = reg_create_in_class(function, target_of(function)->classes[reg_class(function, use->reg)].carrier),
        own = reg_create_like(function, use->reg);
    build_copy(&builder, aside, use->reg);
    build_copy(&builder, own, aside);
    use->reg = own;
}

static bool writes_sole_register(const Function *function, const Insn *insn) {
    return insn->result_count && reg_is_virtual(insn_result(insn)) && sole_register(function, insn_result(insn));
}

static Operand *destroyed_input(const Function *function, const Insn *insn, const LiveSet *live) {
    if (!writes_sole_register(function, insn)) return NULL;
    EACH_VIRTUAL_USE (use, insn)
        if (sole_register(function, use->reg) && live_has(live, use->reg)) return use;
    return NULL;
}

static void isolate_in_block(Function *function, Block *block, LiveSet *live) {
    EACH_INSN_REVERSED (insn, block) {
        if (insn->op == OP_PHI) break;
        uint32_t needs_copy = 0;
        EACH_VIRTUAL_USE (use, insn)
            if (use->tied && (use->part || live_has(live, use->reg) || is_contested(insn, use)))
                needs_copy |= 1u << (use - insn->operands);
        Operand *destroyed = destroyed_input(function, insn, live);
        EACH_VIRTUAL_DEF (def, insn) live_remove(live, def->reg);
        EACH_VIRTUAL_USE (use, insn) live_add(live, use->reg);
        if (destroyed) isolate_sole_register(function, insn, destroyed);
        for (; needs_copy; needs_copy &= needs_copy - 1)
            isolate(function, insn, &insn->operands[trailing_zeros(needs_copy)]);
    }
}

/* Few inputs are ever overwritten, so only their lives are traced, and only their blocks are walked again. */
void isolate_ties(Function *function) {
    uint32_t *barred = NEW_ARRAY(function->scratch, uint32_t, function->registers.count);
    IndexVector overwritten = {0};
    BlockVector blocks = {0};
    EACH (block, function->blocks) {
        uint32_t before = overwritten.count;
        EACH_INSN (insn, block) {
            isolate_conflicts(function, insn, barred);
            bool destroys = writes_sole_register(function, insn);
            EACH_VIRTUAL_USE (use, insn)
                if (use->tied || (destroys && sole_register(function, use->reg)))
                    PUSH(function->scratch, overwritten, use->reg);
        }
        if (overwritten.count > before) PUSH(function->scratch, blocks, block);
    }
    if (!blocks.count) return;
    bool *is_overwritten = NEW_ARRAY(function->scratch, bool, function->registers.count);
    EACH (reg, overwritten) is_overwritten[reg] = true;
    Liveness liveness = liveness_of_some(function, is_overwritten);
    LiveSet live = live_create(function);
    EACH (block, blocks) {
        live_reset(&live, liveness.out[block->id]);
        isolate_in_block(function, block, &live);
    }
}
