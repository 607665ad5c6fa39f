/* `ldrd` and `strd`. Each is two of our instructions side by side, of which
 * the second has no code, so that the value checker still sees both. */
#include "analysis/alias.h"
#include "targets/thumb/thumb.h"

enum { SEARCH_LIMIT = 10, DOUBLE_REACH = 1020 };
/* Where the pair is slower, it is still worth its bytes in a block that runs less often than this. */
#define SELDOM 0.5f

static bool is_available(const Insn *insn) {
    return !insn_guard(insn) && !(insn->flags & (INSN_LEADS | INSN_ABSORBED));
}
static Reg base_of(const Insn *access) { return access->operands[access->info->base].reg; }

static bool is_aligned_word(const Insn *insn) {
    return (insn->op == t2LDRi12 || insn->op == t2STRi12) && !insn->memory->is_volatile && insn->memory->align >= 4 &&
           access_offset(insn) % 4 == 0;
}

static bool are_partners(const Function *function, const Insn *first, const Insn *second) {
    if (second->op != first->op || !is_aligned_word(second) || base_of(first) != base_of(second) ||
        magnitude(access_offset(first) - access_offset(second)) != 4 ||
        magnitude(MIN(access_offset(first), access_offset(second))) > DOUBLE_REACH)
        return false;
    if (first->op == t2STRi12) return true;
    const Insn *lower = access_offset(first) < access_offset(second) ? first : second;
    return insn_result(first) != base_of(first) && insn_result(first) != insn_result(second) &&
           !thumb_pair_may_lose_base(function, insn_result(lower), base_of(lower));
}

static bool may_touch_same_bytes(const Insn *one, const Insn *other) {
    if (other->info->base == NO_OPERAND || insn_is(other, POST_INCREMENTS) || base_of(one) != base_of(other))
        return facts_may_alias(one->memory, other->memory);
    int64_t apart = access_offset(other) - access_offset(one);
    return apart < one->memory->size && -apart < other->memory->size;
}

static bool may_pass(const Insn *moved, const Insn *other) {
    if (insn_is(other, HAS_EFFECTS | IS_TERMINATOR) && other->op != OP_LOOP_START) return false;
    EACH_DEF (def, other)
        if (def->reg == SP) return false;
    EACH_REGISTER (own, moved)
        EACH_REGISTER (operand, other)
            if ((operand_is_def(own) || operand_is_def(operand)) &&
                registers_overlap(&thumb_target, own->reg, operand->reg))
                return false;
    if (!insn_accesses_memory(moved) || !insn_accesses_memory(other)) return true;
    return (!insn_is(moved, WRITES_MEMORY) && !insn_is(other, WRITES_MEMORY)) || !may_touch_same_bytes(moved, other);
}

static bool may_cross(const Insn *moved, const Insn *first, const Insn *second) {
    for (const Insn *between = first->next; between != second; between = between->next)
        if (!may_pass(moved, between)) return false;
    return true;
}

/* Loads go up and stores down, so that nothing waits longer for its operands. */
static bool bring_together(Insn *first, Insn *second) {
    bool first_moves = first->op == t2STRi12;
    if (!may_cross(first_moves ? first : second, first, second)) return false;
    if (first_moves) insn_move(first->block, second, first);
    else if (first->next != second) insn_move(first->block, first->next, second);
    return true;
}

static void join_with_later(const Function *function, Insn *first) {
    Insn *second = first->next;
    for (unsigned steps = 0; second && steps < SEARCH_LIMIT; steps++, second = second->next) {
        if (!is_available(second) || !are_partners(function, first, second) || !bring_together(first, second)) continue;
        first->flags |= INSN_LEADS;
        second->flags |= INSN_ABSORBED;
        return;
    }
}

static void join_in_block(const Function *function, Block *block) {
    EACH_INSN (insn, block)
        if (is_available(insn) && is_aligned_word(insn)) join_with_later(function, insn);
}

void thumb_join_accesses(Function *function) {
    EACH (block, function->blocks)
        if (!thumb_doubles_are_slow(function) || (!block->loop && block->frequency < SELDOM))
            join_in_block(function, block);
}
