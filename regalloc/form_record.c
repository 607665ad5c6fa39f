#include "regalloc/form_record.h"

#include "ir/print.h"

/* On the block that a branch jumped to when it was noted. */
enum { TAKEN = 1 };

/* Where moves and spills take a value is followed unit by unit, so they have no form. */
static bool can_have_form(const Insn *insn) {
    if (!insn_is_generic(insn)) return !(insn->flags & INSN_SPILLS);
    return insn->op == OP_JUMP ? insn_guard(insn) != NULL : insn->op == OP_CALL || insn->op == OP_LOOP_START;
}

static uint64_t with_operand(uint64_t digest, const Insn *insn, const Operand *operand) {
    if (operand->kind == OPERAND_IMMEDIATE) {
        bool is_note = !insn_is_generic(insn) && operand >= insn->operands + insn->info->operand_count;
        return is_note ? digest : hash_mix(digest, operand->value + (int32_t)operand->index);
    }
    if (operand->kind == OPERAND_BLOCK || (operand->kind == OPERAND_REG && !operand->stamp)) return digest;
    if (operand->kind != OPERAND_REG) return hash_mix(hash_mix(digest, operand->index), operand->value);
    unsigned condition = operand->condition ^ (insn->op == OP_JUMP && insn->operands[0].condition != TAKEN);
    unsigned role = operand->flags & (OPERAND_DEF | OPERAND_GUARD | OPERAND_MASK);
    return hash_mix(digest, key_of_pair(operand->stamp, condition << 8 | role));
}

static uint32_t form_of(const Insn *insn) {
    uint64_t digest = hash_mix(1, insn->op);
    EACH_OPERAND (operand, insn) digest = with_operand(digest, insn, operand);
    return (uint32_t)(digest >> 16) | 1;
}

void rewrite_end(Insn *insn) { insn->form = can_have_form(insn) ? form_of(insn) : 0; }

void note_forms(Function *function) {
    EACH_FUNCTION_INSN (insn, function) {
        if (insn->op == OP_JUMP) insn->operands[0].condition = insn_guard(insn) ? TAKEN : 0;
        rewrite_end(insn);
    }
}

/* What the frame and the finishing passes add makes no value of the program's, and stores none. */
static bool needs_form(const Insn *insn) {
    EACH_REGISTER (operand, insn)
        if (operand->stamp && (operand_is_def(operand) || insn_is(insn, WRITES_MEMORY) || insn->op == OP_JUMP))
            return true;
    return false;
}

void require_form(const Function *function, const Insn *insn) {
    bool is_kept = insn->form ? insn->form == form_of(insn) : !can_have_form(insn) || !needs_form(insn);
    REQUIRE(function, is_kept, "value check: '%s' is not the instruction that was selected", insn_text(function, insn));
}
