/* After allocation, two moves to the halves of one pair become one instruction. */
#include "regalloc/form_record.h"
#include "regalloc/value_record.h"
#include "targets/hexagon/hexagon.h"

enum { SEARCH_LIMIT = 16 };

static bool is_plain_word(Reg reg) { return reg >= R0 && reg < R28; }

static bool is_word_copy(const Insn *insn) {
    return insn->op == OP_COPY && is_plain_word(insn_result(insn)) && is_plain_word(insn_input(insn, 0));
}

static bool is_word_constant(const Insn *insn) {
    const Operand *value = &insn->operands[1];
    if (insn->op != A2_tfrsi || !is_plain_word(insn_result(insn)) || insn->flags || !insn->operands[0].stamp)
        return false;
    return value->kind == OPERAND_IMMEDIATE &&
           (insn_needs_extension(insn) || value->value == sign_extend(value->value, 8));
}

static bool is_move(const Insn *insn) { return is_word_copy(insn) || is_word_constant(insn); }

static bool reads_from(const Insn *move, const Insn *writer) {
    return move->op == OP_COPY && hexagon_writes(writer, insn_input(move, 0));
}

/* A later move to the other register of the pair, which can move up to this one. */
static Insn *other_half(const Insn *move) {
    unsigned steps = 0;
    for (Insn *later = move->next; later && steps++ < SEARCH_LIMIT; later = later->next) {
        if (insn_is(later, HAS_EFFECTS | IS_TERMINATOR)) return NULL;
        if (!is_move(later) || insn_result(later) != R0 + ((insn_result(move) - R0) ^ 1)) continue;
        for (const Insn *between = move; between != later; between = between->next)
            if (reads_from(later, between) || (between != move && (hexagon_writes(between, insn_result(later)) ||
                                                                   hexagon_reads(between, insn_result(later)))))
                return NULL;
        return later;
    }
    return NULL;
}

/* The value checker needs to know what a copy holds, once it is part of an instruction that makes a value. */
static bool join(Function *function, Insn *first, const Insn *low, const Insn *high) {
    Operand pair = operand_def(D0 + (insn_result(low) - R0) / 2), below = low->operands[1], above = high->operands[1];
    if (low->op == OP_COPY && high->op == OP_COPY) {
        insn_rewrite(function, first, OP_PAIR, OPERANDS(pair, below, above));
        return true;
    }
    const Operand *copied = low->op == OP_COPY ? &below : &above;
    if (low->op == high->op || !copied->stamp || value_in(function, copied, 0) == ANY_VALUE) return false;
    rewrite_begin(function, low), rewrite_begin(function, high);
    pair.stamp = stamp_of_halves(function, low->op == OP_COPY ? &below : low->operands,
                                 high->op == OP_COPY ? &above : high->operands);
    insn_rewrite(function, first, low->op == OP_COPY ? A4_combineir : A4_combineri, OPERANDS(pair, above, below));
    rewrite_end(first);
    return true;
}

void hexagon_pair_copies(Function *function) {
    EACH (block, function->blocks)
        for (Insn *move = block->first; move && !block->kernel.stages; move = move->next) {
            Insn *other = is_move(move) ? other_half(move) : NULL;
            bool is_high = other && (insn_result(move) - R0) % 2;
            if (other && join(function, move, is_high ? other : move, is_high ? move : other)) insn_remove(other);
        }
}
