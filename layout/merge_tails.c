/* Tail merging: blocks that end in the same instructions, and go the same way, share one copy of them. */
#include "analysis/unit_liveness.h"
#include "ir/cfg.h"
#include "layout/passes.h"
#include "machine/target.h"
#include "regalloc/merged_values.h"

enum { MOST_ROUNDS = 6, LEAST_BLOCKS = 3, MOST_COMPARED = 24, SHORTEST_BRANCHING = 4 };

typedef struct {
    uint64_t key;
    Block *block;
} Candidate;

static bool leaves(const Block *block) { return insn_is(block->last, LEAVES_FUNCTION); }

/* A prologue stays where the checker and the unwinders look for it, and so does all that steers a loop. */
static bool may_be_shared(const Insn *insn) {
    bool calls = insn->op == OP_CALL || insn->op == OP_TAIL_CALL;
    if ((calls && insn->signature->is_unmergeable) || (insn_is(insn, HAS_EFFECTS) && insn->flags & INSN_ANCHORED))
        return false;
    if (insn_is_generic(insn))
        return insn->op == OP_COPY || insn->op == OP_PAIR || insn->op == OP_CALL || insn->op == OP_JUMP ||
               insn_is(insn, LEAVES_FUNCTION);
    return !insn_mask(insn) && (leaves(insn->block) || !insn_is(insn, HAS_EFFECTS));
}

static bool have_like_facts(const Insn *first, const Insn *second) {
    const MemoryFacts *one = first->memory, *other = second->memory;
    if (one->object_kind != OBJECT_PRIVATE && other->object_kind != OBJECT_PRIVATE)
        return one->size == other->size && one->is_volatile == other->is_volatile;
    return one->object_kind == other->object_kind && one->object == other->object && one->offset == other->offset;
}

static bool are_alike(const Insn *first, const Insn *second) {
    if (!first || !second || first->op != second->op || first->count != second->count ||
        first->flags != second->flags || !may_be_shared(first) || !may_be_shared(second))
        return false;
    for (uint32_t at = 0; at < first->count; at++) {
        const Operand *one = &first->operands[at], *other = &second->operands[at];
        if (one->kind == OPERAND_BLOCK ? other->kind != OPERAND_BLOCK || one->block != other->block
                                       : !operands_equal(one, other))
            return false;
        if (one->flags != other->flags || one->tied != other->tied) return false;
    }
    return !insn_accesses_memory(first) || have_like_facts(first, second);
}

static uint64_t hash_into(uint64_t hash, const Insn *insn) {
    hash = hash_mix(hash, insn->op);
    EACH_OPERAND (operand, insn) {
        if (operand->kind == OPERAND_BLOCK) hash = hash_mix(hash, operand->block->id);
        else hash = hash_mix(hash_mix(hash, operand->index), operand->kind == OPERAND_REG ? 0 : operand->value);
    }
    return hash;
}

/* Flags and control registers are never live from block to block. */
static bool keeps_state_live(const Target *target, const Insn *insn, UnitSet *live) {
    EACH_DEF (def, insn) units_remove(live, target, def->reg);
    EACH_USE (use, insn)
        if (!target->registers[use->reg].register_class && !target->registers[use->reg].is_reserved)
            units_add(live, target, use->reg);
    return memcmp(live, &(UnitSet){0}, sizeof *live);
}

/* How many instructions the two blocks can share, their terminators included. 0 unless that is more than those, since each
 * block will still end in a jump. */
static uint32_t common_length(const Function *function, const Block *first, const Block *second) {
    if (first->loop != second->loop && (lies_in_hardware_loop(first) || lies_in_hardware_loop(second))) return 0;
    UnitSet live = {0};
    uint32_t length = 0, best = 0;
    for (const Insn *one = first->last, *other = second->last; are_alike(one, other);
         one = one->previous, other = other->previous) {
        length++;
        if (!keeps_state_live(target_of(function), one, &live) && !insn_is(one, IS_TERMINATOR)) best = length;
    }
    return first->successors.count == 2 && best < SHORTEST_BRANCHING ? 0 : best;
}

static void absorb_facts(Function *function, Insn *kept, const Insn *twin) {
    if (kept->location != twin->location) kept->location = NULL;
    if (!insn_accesses_memory(kept) || kept->memory->object_kind == OBJECT_PRIVATE) return;
    MemoryFacts facts = {.size = kept->memory->size,
                         .align = MIN(kept->memory->align, twin->memory->align),
                         .is_volatile = kept->memory->is_volatile};
    kept->memory = arena_copy(function->arena, &facts, sizeof facts);
}

static bool merge_blocks(Function *function, const Candidate *members, uint32_t count, uint32_t length) {
    Run *runs = NEW_ARRAY(function->scratch, Run, count);
    for (uint32_t at = 0; at < count; at++) {
        Insn *first = members[at].block->last;
        for (uint32_t taken = 1; taken < length; taken++) first = first->previous;
        runs[at].first = first;
    }
    if (!merge_run_values(function, runs, count)) return false;
    Block *tail = block_create(function);
    tail->odds = members[0].block->odds;
    EACH_INSN_FROM(insn, runs[0].first, next) insn_move(tail, NULL, insn);
    for (uint32_t at = 0; at < count; at++) {
        Insn *kept = tail->first;
        EACH_INSN_FROM(twin, at ? runs[at].first : NULL, next) {
            absorb_facts(function, kept, twin);
            insn_remove(twin);
            kept = kept->next;
        }
        members[at].block->odds = (Odds){0};
        Operand target = operand_block(tail);
        target.index = runs[at].edge;
        insn_insert(members[at].block, NULL, insn_create(function, OP_JUMP, &target, 1));
    }
    return true;
}

/* Each block goes with those that share most with it. The next round can merge what is left of them. */
static bool merge_group(Function *function, Candidate *members, uint32_t count) {
    bool changed = false;
    for (uint32_t taken; count > 1; members += taken, count -= taken) {
        uint32_t longest = 0;
        taken = 1;
        for (uint32_t at = 1; at < count && at < taken + MOST_COMPARED; at++) {
            uint32_t length = common_length(function, members[0].block, members[at].block);
            if (length > longest) longest = length, taken = 1;
            if (!length || length < longest) continue;
            SWAP(members[at], members[taken]);
            taken++;
        }
        changed |= longest && merge_blocks(function, members, taken, longest);
    }
    return changed;
}

/* Two branches that go the same ways then look alike. */
static void settle_sense(Block *block) {
    Insn *branch = block_terminator(block);
    if (branch != block->last && insn_guard(branch)->condition % 2) invert_branch(block);
}

static bool is_candidate(const Function *function, const Block *block) {
    const Insn *terminator = block_terminator(block);
    if (!function->optimise_size && (block->loop || block->frequency >= RARE_BLOCK)) return false;
    return block->order && terminator->previous && (terminator->op == OP_JUMP || leaves(block));
}

/* A loop may share its last instructions with the way into it, unless the hardware counts its trips. */
static uint64_t tail_key(const Block *block) {
    uint64_t key = lies_in_hardware_loop(block) ? block->loop->header->id + 1 : 0;
    for (const Insn *insn = block_terminator(block)->previous; insn; insn = insn->next) key = hash_into(key, insn);
    return key;
}

static int by_key(const void *first, const void *second) {
    const Candidate *one = first, *other = second;
    return one->key != other->key ? COMPARE(one->key, other->key) : COMPARE(one->block->order, other->block->order);
}

static bool merge_once(Function *function) {
    VECTOR(Candidate) candidates = {0};
    EACH (block, function->blocks) {
        if (!is_candidate(function, block)) continue;
        settle_sense(block);
        PUSH(function->scratch, candidates, (Candidate){tail_key(block), block});
    }
    SORT(candidates, by_key);
    bool changed = false;
    for (uint32_t first = 0, end = 0; first < candidates.count; first = end) {
        while (end < candidates.count && candidates.items[end].key == candidates.items[first].key) end++;
        if (end - first > 1) changed |= merge_group(function, candidates.items + first, end - first);
    }
    return changed;
}

void merge_tails(Function *function) {
    if (function->blocks.count < LEAST_BLOCKS || function->frame.is_reentered || function->frame.is_naked) return;
    for (unsigned round = 0; round < MOST_ROUNDS && merge_once(function); round++) cfg_analyse(function);
}
