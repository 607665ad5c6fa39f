/* Tail merging: blocks that end in the same instructions, and go the same way, share one copy of them. */
#include "analysis/unit_liveness.h"
#include "ir/cfg.h"
#include "layout/passes.h"
#include "machine/target.h"
#include "regalloc/merged_values.h"

/* A return that is merged becomes a jump, which gains nothing unless more goes with it. */
enum { MOST_ROUNDS = 4, SHORTEST_EXIT = 2, LEAST_BLOCKS = 3 };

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
        return insn->op == OP_COPY || insn->op == OP_PAIR || insn->op == OP_CALL || insn_is(insn, LEAVES_FUNCTION);
    return !insn_mask(insn) && (leaves(insn->block) || !insn_is(insn, HAS_EFFECTS));
}

static bool have_like_facts(const Insn *first, const Insn *second) {
    const MemoryFacts *one = first->memory, *other = second->memory;
    if (one->object_kind != OBJECT_PRIVATE && other->object_kind != OBJECT_PRIVATE) return one->size == other->size;
    return one->object_kind == other->object_kind && one->object == other->object && one->offset == other->offset;
}

static bool are_alike(const Insn *first, const Insn *second) {
    if (!first || !second || first->op != second->op || first->count != second->count ||
        first->flags != second->flags || !may_be_shared(first) || !may_be_shared(second))
        return false;
    for (uint32_t at = 0; at < first->count; at++) {
        const Operand *one = &first->operands[at], *other = &second->operands[at];
        if (!operands_equal(one, other) || one->flags != other->flags || one->tied != other->tied) return false;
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

/* How many instructions the blocks can share, their terminator included. */
static uint32_t common_length(const Function *function, const Candidate *members, uint32_t count) {
    const Block *leader = members[0].block;
    uint32_t alike = UINT32_MAX, length = 0, best = 0;
    for (uint32_t at = 1; at < count; at++) {
        const Insn *one = leader->last, *other = members[at].block->last;
        bool jump_alike = !leaves(leader) && other->op == OP_JUMP && operands_equal(one->operands, other->operands);
        if (members[at].block->loop != leader->loop || (!jump_alike && !are_alike(one, other))) return 0;
        uint32_t matched = 1;
        while (matched < alike && are_alike(one = one->previous, other = other->previous)) matched++;
        alike = matched;
    }
    UnitSet live = {0};
    for (const Insn *insn = leader->last; length++ < alike; insn = insn->previous)
        if (!keeps_state_live(target_of(function), insn, &live)) best = length;
    return best;
}

static void absorb_facts(Function *function, Insn *kept, const Insn *twin) {
    if (kept->location != twin->location) kept->location = NULL;
    if (!insn_accesses_memory(kept) || kept->memory->object_kind == OBJECT_PRIVATE) return;
    MemoryFacts facts = {.size = kept->memory->size,
                         .align = MIN(kept->memory->align, twin->memory->align),
                         .is_volatile = kept->memory->is_volatile || twin->memory->is_volatile};
    kept->memory = arena_copy(function->arena, &facts, sizeof facts);
}

static bool merge_group(Function *function, const Candidate *members, uint32_t count) {
    uint32_t length = common_length(function, members, count);
    if (length < SHORTEST_EXIT) return false;
    Run *runs = NEW_ARRAY(function->scratch, Run, count);
    for (uint32_t at = 0; at < count; at++) {
        Insn *first = members[at].block->last;
        runs[at].edge = leaves(first->block) ? 0 : first->operands[0].index;
        for (uint32_t taken = 1; taken < length; taken++) first = first->previous;
        runs[at].first = first;
    }
    if (!merge_run_values(function, runs, count)) return false;
    Block *tail = block_create(function);
    EACH_INSN_FROM(insn, runs[0].first, next) insn_move(tail, NULL, insn);
    for (uint32_t at = 0; at < count; at++) {
        Insn *kept = tail->first;
        EACH_INSN_FROM(twin, at ? runs[at].first : NULL, next) {
            absorb_facts(function, kept, twin);
            insn_remove(twin);
            kept = kept->next;
        }
        Operand target = operand_block(tail);
        target.index = runs[at].edge;
        insn_insert(members[at].block, NULL, insn_create(function, OP_JUMP, &target, 1));
    }
    return true;
}

static int by_key(const void *first, const void *second) {
    const Candidate *one = first, *other = second;
    return one->key != other->key ? COMPARE(one->key, other->key) : COMPARE(one->block->order, other->block->order);
}

static bool merge_once(Function *function) {
    VECTOR(Candidate) candidates = {0};
    EACH (block, function->blocks) {
        const Insn *last = block->last;
        if (!function->optimise_size && (block->loop || block->frequency >= RARE_BLOCK)) continue;
        if (!block_at || !last->previous || block_terminator(block) != last || (last->op != OP_JUMP && !leaves(block)))
            continue;
        uint64_t key = hash_into(hash_into(block->loop ? block->loop->header->id : 0, last), last->previous);
        PUSH(function->scratch, candidates, (Candidate){key, block});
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
    cfg_analyse(function);
    for (unsigned round = 0; round < MOST_ROUNDS && merge_once(function); round++) cfg_analyse(function);
}
