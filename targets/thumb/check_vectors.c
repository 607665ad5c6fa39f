/* The machine checker's rules for VPT blocks and tail-predicated loops. */
#include "ir/cfg.h"
#include "ir/print.h"
#include "targets/thumb/thumb.h"

static void require(const Function *function, const Insn *insn, bool holds, const char *breach) {
    REQUIRE(function, holds, "machine check: %s: '%s'", breach, insn_text(function, insn));
}

/* Returns the last instruction of the block. */
static const Insn *check_vpt_block(const Function *function, const Insn *opening) {
    unsigned pattern = opening->operands[0].value, length = 4 - trailing_zeros(pattern | 16), inversions = 0;
    const Insn *insn = opening;
    require(function, opening, length, "a VPT block is empty");
    if (opening->flags & INSN_ABSORBED)
        require(function, opening,
                opening->previous && opening->previous->info->variants[1] && !insn_mask(opening->previous),
                "no comparison opens the block");
    for (unsigned at = 0; at < length; at++) {
        for (insn = insn->next; insn && insn->op == MVE_VPNOT && insn->flags & INSN_ABSORBED; insn = insn->next)
            inversions++;
        require(function, opening, insn && has_vpt_mask(insn), "a VPT block covers an instruction that has no mask");
        require(function, insn, (pattern >> (4 - at) & 1) == inversions % 2,
                "the VPT block gives it the opposite mask");
        Encoding encoding = {0};
        thumb_encode(function, insn, &encoding);
        require(function, insn, encoding.count == 1, "it is several instructions inside a VPT block");
    }
    return insn;
}

static void check_vpt_blocks(const Function *function, const Block *block) {
    for (const Insn *insn = block->first; insn; insn = insn->next) {
        require(function, insn, !has_vpt_mask(insn), "it has a mask outside a VPT block");
        if (insn->op == MVE_VPST) insn = check_vpt_block(function, insn);
        else if (insn->flags & INSN_LEADS) insn = insn->next;
        else if (insn->flags & INSN_LISTS)
            while (insn->next && insn->next->flags & INSN_ABSORBED) insn = insn->next;
        else require(function, insn, !(insn->flags & INSN_ABSORBED), "it has no code outside a VPT block");
    }
}

static bool is_tail_control(const Insn *insn, Opcode op) { return insn->op == op && insn->flags & INSN_TAIL_MASKED; }

/* Follows every path from a `dlstp` or `wlstp` for as long as the loop's mask is in force. */
static void check_tail_region(const Function *function, const Insn *start) {
    bool *is_seen = NEW_ARRAY(function->scratch, bool, function->block_count);
    VECTOR(const Insn *) work = {0};
    PUSH(function->scratch, work, start->next);
    while (work.count)
        for (const Insn *insn = POP(work); insn; insn = is_tail_control(insn, OP_LOOP_END) ? NULL : insn->next) {
            bool is_foreign = insn_is(insn, IS_CALL | LEAVES_FUNCTION) || insn_is_assembly(insn) ||
                              insn->op == OP_LOOP_START || insn->op == OP_LOOP_TEST;
            require(function, insn, !is_foreign, "it runs while a loop's mask is in force");
            require(function, insn,
                    !thumb_is_beatwise(function, insn) || (insn->flags & INSN_TAIL_MASKED && insn->block->loop),
                    "a loop's mask would cut it short");
            EACH_TARGET (target, insn) {
                if (!is_seen[target->block->id]) PUSH(function->scratch, work, target->block->first);
                is_seen[target->block->id] = true;
            }
        }
}

void thumb_check_vectors(const Function *function) {
    if (!function->machine->vectors) return;
    EACH (block, function->blocks) check_vpt_blocks(function, block);
    const HardwareLoop *loops = find_hardware_loops(function);
    EACH_FUNCTION_INSN (insn, function) {
        if (!is_tail_control(insn, OP_LOOP_START) && !is_tail_control(insn, OP_LOOP_TEST)) continue;
        const Insn *end = loops[insn->operands[2].value].end;
        require(function, insn, end && end->flags & INSN_TAIL_MASKED, "no `letp` ends its loop");
        require(function, insn, !(insn->flags & INSN_FALLS_BACK), "it has no other form");
        check_tail_region(function, insn);
    }
}
