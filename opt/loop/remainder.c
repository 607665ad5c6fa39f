#include "opt/loop/remainder.h"

#include "analysis/entry_facts.h"
#include "ir/cfg.h"
#include "machine/target.h"

enum { MOST_COPIES = 32 };

/* The limit of a loop that counts from 0 by this step, and goes on until they are equal; or 0. */
static Reg limit_of(const Function *function, const Block *body, int64_t *step) {
    Opcode op;
    Reg counter;
    const Insn *test = edge_condition(function, body, body, &op);
    if (!test || op != OP_NE || reg_type(function, insn_input(test, 0)) != TYPE_I32 ||
        !reg_matches(function, insn_input(test, 0), OP_ADD, &counter, step))
        return 0;
    const Insn *phi = reg_def_if(function, counter, OP_PHI);
    if (!phi || phi->block != body || phi->count != 5) return 0;
    EACH_PHI_INPUT (input, phi)
        if (input[1].block == body ? input->reg != insn_input(test, 0) : !reg_equals(function, input->reg, 0)) return 0;
    return reg_def(function, insn_input(test, 1))->block == body ? 0 : insn_input(test, 1);
}

bool counts_whole_groups(const AffineLoop *loop, Remainder *out) {
    int64_t step, mask;
    Reg limit = limit_of(loop->function, loop->loop->header, &step);
    if (!limit || step < 2 || step > MOST_COPIES || !is_power_of_two(step) ||
        !reg_matches(loop->function, limit, OP_AND, &out->count, &mask))
        return false;
    out->copies = step, out->left = limit;
    return (mask & (2 * step - 1)) == step;
}

/* The mask lacks the bits that the count never has. */
static bool mask_keeps_count(const Likeness *likeness, KnownBitsTable *known, const Remainder *remainder) {
    int64_t mask;
    reg_is_constant(known->function, insn_input(reg_def(known->function, remainder->left), 1), &mask);
    uint32_t absent = known_bits(known, remainder->count).zeros;
    if (is_never_negative_on_entry(&likeness->loop, known, remainder->count)) absent |= 1u << 31;
    return ((uint32_t)mask | absent | (remainder->copies - 1)) == UINT32_MAX;
}

/* Whether the way to the rest is taken just if the count, which is not 0, is less than the copies. */
static bool guards_short_counts(const Likeness *likeness, KnownBitsTable *known, const Remainder *remainder) {
    const Function *function = likeness->loop.function;
    Opcode op;
    int64_t bound;
    const Insn *test = edge_condition(function, remainder->guard, remainder->rest, &op);
    if (!test || op != OP_UGT || !reg_is_constant(function, insn_input(test, 0), &bound)) return false;
    Affine lack =
        affine_subtract(affine_expanded(function, remainder->count), affine_expanded(function, insn_input(test, 1)));
    AffineLoop before = likeness->loop;
    before.preheader = remainder->guard;
    return affine_is_constant(lack) && lack.constant <= 1 && bound == remainder->copies - lack.constant &&
           (lack.constant || is_never_zero_on_entry(&before, known, affine_of(&before, remainder->count)));
}

static bool has_only_plain_work(const Function *function, const Block *block) {
    EACH_INSN (insn, block)
        if (insn->op != OP_JUMP && (insn->op == OP_PHI || !insn_may_speculate(function, insn))) return false;
    return true;
}

static bool find_blocks(const Likeness *likeness, Remainder *remainder) {
    const AffineLoop *loop = &likeness->loop;
    const Function *function = loop->function;
    Opcode op;
    Reg count;
    int64_t mask;
    Block *after = remainder->after = other_successor(loop->latch, loop->latch);
    if (loop->preheader->predecessors.count != 1 || after->predecessors.count != 1) return false;
    remainder->guard = loop->preheader->predecessors.items[0];
    Block *rest = remainder->rest = other_successor(remainder->guard, loop->preheader);
    if (!rest || rest->predecessors.count != 2 || !(remainder->exit = other_successor(after, rest)) ||
        other_successor(after, remainder->exit) != rest)
        return false;
    const Insn *test = edge_condition(function, after, remainder->exit, &op);
    if (!test || op != OP_EQ || !reg_equals(function, insn_input(test, 1), 0)) return false;
    remainder->left = insn_input(test, 0);
    return reg_matches(function, remainder->left, OP_AND, &count, &mask) && count == remainder->count &&
           mask == remainder->copies - 1 && has_only_plain_work(function, loop->preheader) &&
           has_only_plain_work(function, after);
}

/* Each phi of the rest takes up one of the loop's, from before it or after it. */
static bool take_up_phis(Likeness *likeness, const Remainder *remainder) {
    const AffineLoop *loop = &likeness->loop;
    EACH_PHI (own, remainder->rest) {
        EACH_PHI (phi, loop->loop->header)
            if (phi_input(own, remainder->guard)->reg == phi_input(phi, loop->preheader)->reg &&
                phi_input(own, remainder->after)->reg == phi_input(phi, loop->latch)->reg)
                likeness_let_stand(likeness, insn_result(own), insn_result(phi));
        if (!map_get(&likeness->standing, insn_result(own))) return false;
    }
    return true;
}

static bool ends_alike(const Likeness *likeness, const Remainder *remainder, const Block *block, uint32_t earlier) {
    EACH_PHI (phi, remainder->exit)
        if (!likeness_ends_alike(likeness, phi_input(phi, block)->reg, likeness->copies + earlier, earlier,
                                 phi_input(phi, remainder->after)->reg))
            return false;
    return true;
}

static bool is_copy(Likeness *likeness, const Remainder *remainder, const Block *block, const Insn *test,
                    uint32_t earlier) {
    InsnVector list = {0};
    likeness_read(likeness, block, test, &list);
    return likeness_matches(likeness, list, likeness->copies + earlier, earlier) &&
           ends_alike(likeness, remainder, block, earlier);
}

static bool is_like_loop(Likeness *likeness, const Remainder *remainder, const Block *body) {
    const Function *function = likeness->loop.function;
    Opcode op;
    int64_t step;
    if (limit_of(function, body, &step) != remainder->left || step != 1 ||
        other_successor(body, body) != remainder->exit || !phi_input(body->first, remainder->rest))
        return false;
    InsnVector before = {0};
    likeness_read(likeness, remainder->rest, NULL, &before);
    const Insn *test = edge_condition(function, body, body, &op),
               *counter = reg_def(function, insn_input(reg_def(function, insn_input(test, 0)), 0));
    EACH_PHI (own, body) {
        Reg phi = map_get(&likeness->standing, phi_input(own, remainder->rest)->reg);
        if (!phi && own != counter) return false;
        if (phi) likeness_let_stand(likeness, insn_result(own), phi);
    }
    if (before.count || !is_copy(likeness, remainder, body, test, 0)) return false;
    EACH_PHI (own, body) {
        Reg phi = map_get(&likeness->standing, insn_result(own));
        if (phi && !likeness_ends_alike(likeness, phi_input(own, body)->reg, likeness->copies, 0,
                                        phi_input(reg_def(function, phi), likeness->loop.latch)->reg))
            return false;
    }
    return true;
}

static bool is_like_chain(Likeness *likeness, const Remainder *remainder) {
    const Function *function = likeness->loop.function;
    const Block *block = remainder->rest;
    for (uint32_t done = 1; done + 1 < remainder->copies; done++) {
        Opcode op;
        const Insn *test = edge_condition(function, block, remainder->exit, &op);
        const Block *next = other_successor(block, remainder->exit);
        if (!test || op != OP_EQ || insn_input(test, 0) != remainder->left ||
            !reg_equals(function, insn_input(test, 1), done) || other_successor(block, next) != remainder->exit ||
            next->predecessors.count != 1 || next->first->op == OP_PHI ||
            !is_copy(likeness, remainder, block, test, done - 1))
            return false;
        block = next;
    }
    return block->successors.count == 1 && block->successors.items[0] == remainder->exit &&
           is_copy(likeness, remainder, block, NULL, remainder->copies - 2);
}

bool remainder_follows(Likeness *likeness, KnownBitsTable *known, Remainder *remainder) {
    if (!mask_keeps_count(likeness, known, remainder) || !find_blocks(likeness, remainder) ||
        !guards_short_counts(likeness, known, remainder) || !take_up_phis(likeness, remainder))
        return false;
    InsnVector later = {0};
    likeness_read(likeness, remainder->after, NULL, &later);
    const Block *next = remainder->rest->successors.count == 1 ? remainder->rest->successors.items[0] : NULL;
    if (later.count) return false;
    return next && next->loop && next->loop->header == next && next != remainder->exit
               ? is_like_loop(likeness, remainder, next)
               : is_like_chain(likeness, remainder);
}
