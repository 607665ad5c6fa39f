/* VPT blocks. A block takes in the `vpnot`s among its instructions, and the comparison just before it. Those stay
 * in the code, so that the value checker still sees what P0 holds. */
#include "targets/thumb/thumb.h"

enum { BLOCK_LENGTH = 4 };

static bool is_inversion(const Insn *insn) { return insn->op == MVE_VPNOT && !insn_mask(insn); }
static bool is_plain_test(const Insn *insn) { return insn && insn->info->variants[1] && !insn_mask(insn); }

bool thumb_needs_vpst(const Insn *previous, const Insn *insn) {
    return has_vpt_mask(insn) && !is_plain_test(previous) && !(previous && has_vpt_mask(previous));
}

/* MC's pattern has a 1 for each later instruction that is an `else`, and then a 1 to end it. Returns what follows. */
static Insn *form_block(Function *function, Insn *first) {
    unsigned pattern = 0, bit = 1 << (BLOCK_LENGTH - 1);
    bool is_else = false;
    Insn *end = first->next;
    for (; bit > 1; bit >>= 1, end = end->next) {
        if (is_inversion(end) && has_vpt_mask(end->next)) {
            end->flags |= INSN_ABSORBED;
            is_else = !is_else;
            end = end->next;
        }
        if (!has_vpt_mask(end)) break;
        if (is_else) pattern |= bit, end->flags |= INSN_ELSE;
    }
    Insn *opening = target_insn(function, MVE_VPST, OPERANDS(operand_immediate(pattern | bit)));
    if (is_plain_test(first->previous)) opening->flags |= INSN_ABSORBED;
    insn_insert(first->block, first, opening);
    return end;
}

void thumb_form_vpt_blocks(Function *function, Block *block) {
    for (Insn *insn = block->first; insn;) insn = has_vpt_mask(insn) ? form_block(function, insn) : insn->next;
}
