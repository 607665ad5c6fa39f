/* In inner loops, neighbouring words and floats are loaded and stored two at a time. Doing it before scheduling lets the
 * scheduler count on it; joined_accesses.c takes what chance offers elsewhere. */
#include "analysis/alias.h"
#include "ir/cfg.h"
#include "opt/passes.h"
#include "targets/thumb/thumb.h"

enum { DOUBLE_REACH = 1020, READER_SEARCH_LIMIT = 48 };

typedef struct {
    Opcode single, paired;
    bool takes_one_register;
    uint8_t search_limit; /* a value lives longer by as much, and core registers are scarce */
} Pairing;

static const Pairing pairings[] = {
    {t2LDRi12, t2LDRDi8, false, 8}, {t2STRi12, t2STRDi8, false, 8}, {VLDRS, VLDRD, true, 24}, {VSTRS, VSTRD, true, 24}};

static const Operand *base_of(const Insn *access) { return &access->operands[access->info->base]; }

static bool is_read_soon_after(const Insn *store) {
    const Insn *later = store->next;
    for (unsigned steps = 0; later && steps < READER_SEARCH_LIMIT; steps++, later = later->next)
        if (insn_reads(later, insn_input(store, 0))) return true;
    return false;
}

/* A float that lies in another pair, lives on, or goes round the loop, would have to be moved into its half. */
static bool can_be_made_in_place(const Function *function, const Insn *store) {
    const Insn *def = reg_def(function, insn_input(store, 0));
    if (store->operands[0].part || def->block != store->block || def->op == OP_PHI || def->op == OP_COPY) return false;
    EACH_PHI (phi, store->block)
        EACH_PHI_INPUT (input, phi)
            if (input->reg == insn_result(def)) return false;
    return !is_read_soon_after(store);
}

static bool is_candidate(const Function *function, const Insn *insn) {
    if (insn->op == VSTRS && !can_be_made_in_place(function, insn)) return false;
    return !insn_guard(insn) && !insn_names_physical(insn) && !insn->memory->is_volatile && insn->memory->size == 4 &&
           insn->memory->align >= 4 && operand_is_virtual(base_of(insn)) && access_offset(insn) % 4 == 0 &&
           magnitude(access_offset(insn)) <= DOUBLE_REACH;
}

static bool conflict(const Insn *access, const Insn *other) {
    if (insn_is(other, HAS_EFFECTS)) return true;
    if (!insn_accesses_memory(other) || (!insn_is(access, WRITES_MEMORY) && !insn_is(other, WRITES_MEMORY)))
        return false;
    if (other->info->base == NO_OPERAND || other->info->lane_span || insn_is(other, POST_INCREMENTS) ||
        !operands_equal(base_of(access), base_of(other)))
        return facts_may_alias(access->memory, other->memory);
    int64_t apart = access_offset(other) - access_offset(access);
    return apart < access->memory->size && -apart < other->memory->size;
}

/* Loads meet at the first and stores at the second, where all their operands are at hand. */
static bool may_meet(const Insn *first, const Insn *second) {
    for (const Insn *between = first->next; between != second; between = between->next)
        if (conflict(insn_is(first, WRITES_MEMORY) ? first : second, between)) return false;
    return true;
}

static Reg create_double(Function *function) {
    Reg reg = reg_create(function, TYPE_F64);
    reg_info(function, reg)->register_class = CLASS_DOUBLE;
    return reg;
}

static void pair_up(Function *function, const Pairing *pairing, Insn *first, Insn *second) {
    bool stores = insn_is(first, WRITES_MEMORY);
    Insn *place = stores ? second : first, *low = first, *high = second;
    if (access_offset(low) > access_offset(high)) SWAP(low, high);
    Reg both = pairing->takes_one_register ? create_double(function) : 0;
    if (both && stores)
        insert_before(place,
                      insn_create(function, OP_JOIN, OPERANDS(operand_def(both), low->operands[0], high->operands[0])));
    Operand operands[] = {low->operands[0], high->operands[0], low->operands[1], low->operands[2]};
    if (both) operands[1] = stores ? operand_use(both) : operand_def(both);
    Insn *paired = target_insn(function, pairing->paired, operands + !!both, COUNT_OF(operands) - !!both);
    MemoryFacts *facts = arena_copy(function->arena, low->memory, sizeof *facts);
    facts->size = 8;
    facts_keep_shared(facts, high->memory);
    paired->memory = facts;
    insert_before(place, paired);
    for (unsigned half = 0; both && !stores && half < 2; half++) {
        Operand part = operand_use(both);
        part.part = part_at(half, 2);
        insert_before(place, insn_create(function, OP_COPY, OPERANDS((half ? high : low)->operands[0], part)));
    }
    insn_remove(first);
    insn_remove(second);
}

static bool pair_with_later(Function *function, const Pairing *pairing, Insn *first) {
    Insn *second = first->next;
    for (unsigned steps = 0; second && steps < pairing->search_limit; steps++, second = second->next) {
        if (second->op != first->op || !is_candidate(function, second) ||
            !operands_equal(base_of(first), base_of(second)) ||
            magnitude(access_offset(first) - access_offset(second)) != 4 || !may_meet(first, second))
            continue;
        pair_up(function, pairing, first, second);
        return true;
    }
    return false;
}

static bool pair_in_block(Function *function, const Pairing *pairing, Block *block) {
    InsnVector candidates = {0};
    EACH_INSN (insn, block)
        if (insn->op == pairing->single && is_candidate(function, insn)) PUSH(function->scratch, candidates, insn);
    bool has_paired = false;
    EACH (insn, candidates) has_paired |= insn->block && pair_with_later(function, pairing, insn);
    return has_paired;
}

void thumb_pair_accesses(Function *function) {
    if (thumb_doubles_are_slow(function)) return;
    bool has_paired = false;
    EACH (block, function->blocks)
        for (size_t at = 0; block->loop && block->loop->is_innermost && at < COUNT_OF(pairings); at++)
            has_paired |= pair_in_block(function, &pairings[at], block);
    if (has_paired) merge_values(function);
}
