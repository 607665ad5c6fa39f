#include "check/verify.h"

#include "ir/cfg.h"
#include "ir/insn_table.h"
#include "ir/print.h"
#include "machine/target.h"

static void require(const Function *function, const Insn *insn, bool holds, const char *breach) {
    REQUIRE(function, holds, "invalid IR: %s: '%s'", breach, insn_text(function, insn));
}

static bool may_fall_through(const Insn *insn) {
    return insn_guard(insn) || insn->op == OP_LOOP_END || insn->op == OP_LOOP_TEST || insn_has_side_exit(insn);
}

static void verify_structure(const Function *function, const Block *block, InsnTable *positions) {
    REQUIRE(function, block->last, "invalid IR: block b%u is empty", block->id);
    require(function, block->last, insn_is(block->last, IS_TERMINATOR) && !may_fall_through(block->last),
            "control runs off the block");
    uint32_t position = 0;
    EACH_INSN (insn, block) {
        insn_table_set(function, positions, insn, position++);
        require(function, insn, insn->block == block && (!insn->next || insn->next->previous == insn), "broken links");
        require(function, insn, insn->op != OP_PHI || !insn->previous || insn->previous->op == OP_PHI,
                "a phi is not at the top");
        if (!insn_is(insn, IS_TERMINATOR) || !insn->next) continue;
        bool is_paired = insn->next->op == OP_JUMP && insn->next->flags & INSN_JOINS;
        require(function, insn, may_fall_through(insn) && (insn->next == block->last || is_paired),
                "code follows a terminator");
    }
}

static void verify_use(const Function *function, const Insn *insn, const Operand *use, const InsnTable *positions) {
    require(function, insn, use->reg < function->registers.count && reg_def(function, use->reg),
            "a register has no definition");
    const Insn *def = reg_def(function, use->reg);
    if (def->op == OP_CONSTANT || def->op == OP_ADDRESS) {
        require(function, insn, !function->is_selected, "a constant was not selected");
        return;
    }
    const Block *from = def->block, *to = insn->op == OP_PHI ? use[1].block : insn->block;
    bool is_placed = from && from->order < function->blocks.count && function->blocks.items[from->order] == from;
    require(function, insn, is_placed, "a definition was removed");
    bool in_order =
        insn->op == OP_PHI || from != to || insn_table_get(positions, def) < insn_table_get(positions, insn);
    require(function, insn, block_dominates(from, to) && in_order, "a definition does not dominate its use");
}

static void verify_phi(const Function *function, const Insn *phi, uint32_t *expected) {
    const BlockVector *predecessors = &phi->block->predecessors;
    require(function, phi, phi->count == 1 + 2 * predecessors->count, "a phi does not match the predecessors");
    EACH (predecessor, *predecessors) expected[predecessor->id] = insn_result(phi);
    EACH_PHI_INPUT (input, phi) {
        require(function, phi, expected[input[1].block->id] == insn_result(phi),
                "a phi does not match the predecessors");
        expected[input[1].block->id] = 0;
        require(function, phi,
                function->is_selected ? operand_class(function, input) == reg_class(function, insn_result(phi))
                                      : reg_type(function, input->reg) == reg_type(function, insn_result(phi)),
                "types differ");
    }
}

/* The operands of a generic opcode that must have one type, as a bit for each. */
static unsigned like_typed_operands(const Insn *insn) {
    switch (insn->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SDIV:
    case OP_UDIV:
    case OP_SREM:
    case OP_UREM:
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX:
    case OP_FADD:
    case OP_FSUB:
    case OP_FMUL:
    case OP_FDIV: return 0x7;
    case OP_COPY:
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return 0x3;
    case OP_SELECT: return 0xd;
    default: return insn_is(insn, IS_COMPARISON | IS_COMMUTATIVE) ? 0x6 : 0;
    }
}

static void verify_types(const Function *function, const Insn *insn) {
    Type type = TYPE_NONE;
    for (unsigned mask = like_typed_operands(insn); mask; mask &= mask - 1) {
        require(function, insn, trailing_zeros(mask) < insn->count, "too few operands");
        Type next = reg_type(function, insn->operands[trailing_zeros(mask)].reg);
        require(function, insn, !type || next == type, "types differ");
        type = next;
    }
    require(function, insn, !insn_guard(insn) || reg_type(function, insn_guard(insn)->reg) == TYPE_I1,
            "a guard is no i1");
}

static void verify_classes(const Function *function, const Insn *insn) {
    require(function, insn, insn->count >= insn->info->operand_count, "too few operands");
    for (uint32_t at = 0; at < insn->info->operand_count; at++) {
        const Operand *operand = &insn->operands[at];
        if (!operand_is_virtual(operand) || insn->info->operands[at].role != EXPECTS_REGISTER) continue;
        require(function, insn, operand_class(function, operand) == insn->info->operands[at].register_class,
                "wrong register class");
    }
}

static void verify_insn(const Function *function, const Insn *insn, const InsnTable *positions, uint32_t *expected) {
    require(function, insn, !insn_accesses_memory(insn) || insn->memory, "memory facts are missing");
    if (function->is_allocated) {
        EACH_REGISTER (operand, insn)
            require(function, insn, !reg_is_virtual(operand->reg), "a virtual register is left");
        return;
    }
    EACH_VIRTUAL_DEF (def, insn)
        require(function, insn, reg_def(function, def->reg) == insn, "a register has two definitions");
    EACH_VIRTUAL_USE (use, insn) verify_use(function, insn, use, positions);
    if (insn->op == OP_PHI) verify_phi(function, insn, expected);
    else if (!function->is_selected) verify_types(function, insn);
    else verify_classes(function, insn);
}

void verify_function(Function *function) {
    uint32_t *expected = NEW_ARRAY(function->scratch, uint32_t, function->block_count);
    InsnTable positions = insn_table_create(function);
    EACH (block, function->blocks) verify_structure(function, block, &positions);
    EACH_FUNCTION_INSN (insn, function) verify_insn(function, insn, &positions, expected);
}
