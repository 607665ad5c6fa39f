/* Forms superblocks: where the likely way out of a block does not lead to the next one, the blocks along that way are copied
 * after it. That one step copies short tails and epilogues, turns and unrolls loops, and threads an interpreter's dispatch.
 * The code has its registers, so the copies are exact, and so is what they cost. */
#include "ir/cfg.h"
#include "layout/passes.h"
#include "machine/target.h"
#include "support/sort.h"

enum { LONGEST_TRACE = 16, MOST_INSTRUCTIONS = 24, FREE_INSTRUCTIONS = 48, MOST_ADDED_EDGES = 1 << 15 };
#define MOST_GROWTH 0.12f
/* Beyond this, a guessed frequency says little. */
#define HIGHEST_FREQUENCY 64.0f

typedef struct {
    Function *function;
    BlockVector next; /* by block: the one that lies after it */
    int64_t instructions_left, edges_left;
} Former;

typedef struct {
    Operand *edge; /* NULL if there is no such way */
    float chance;
} Way;

/* The ways out of a block that ends in jumps, the likelier first. */
static void find_ways(const Block *block, Way ways[2]) {
    Insn *branch = block_terminator(block);
    ways[0] = ways[1] = (Way){0};
    if (branch->op != OP_JUMP) return;
    float taken = branch == block->last ? 1 : block->odds.chance != 0 ? block->odds.chance : 0.5f;
    ways[0] = (Way){branch->operands, taken};
    if (branch != block->last) ways[1] = (Way){block->last->operands, 1 - taken};
    if (ways[1].chance > taken) SWAP(ways[0], ways[1]);
}

static bool leads_to(Way way, const Block *block) { return way.edge && way.edge->block == block; }

/* The cycles that are lost on leaving a block, if `next` lies after it. */
static float cost_of_leaving(const Function *function, const Block *block, const Block *next) {
    const Core *core = core_of(function);
    float taken = core->taken_branch_cycles, slot = 1.0f / (float)core->issue_slots;
    Way ways[2];
    find_ways(block, ways);
    if (!ways[0].edge || leads_to(ways[0], next)) return ways[1].chance * taken;
    if (leads_to(ways[1], next)) return ways[0].chance * taken;
    return taken + slot * (ways[1].edge ? ways[1].chance : 1);
}

/* UINT32_MAX if it may not be copied. */
static uint32_t length_of(const Block *block) {
    uint32_t length = 0;
    EACH_INSN (insn, block) {
        bool is_plain = !insn_is_generic(insn) || insn->op == OP_COPY || insn->op == OP_PAIR || insn->op == OP_JUMP ||
                        insn_is(insn, LEAVES_FUNCTION) || (insn->op == OP_JUMP_TABLE && !has_inline_table(insn));
        if (!is_plain || (length += !is_plain_jump(insn)) > MOST_INSTRUCTIONS) return UINT32_MAX;
    }
    return length;
}

typedef struct {
    Block *blocks[LONGEST_TRACE]; /* the originals */
    Operand *start;               /* the edge into the first */
    uint32_t count, length;
    float profit;
} Trace;

static unsigned most_visits(const Function *function, const Block *block) {
    const LoopRecord *record = block->loop ? block->loop->header->record : NULL;
    return record && (record->hints.no_unrolling || record->hints.only_forced ||
                      (block->expected_trips && record->stages))
               ? 1
               : core_of(function)->most_loop_copies;
}

static bool may_extend(const Former *former, const Block *from, const Trace *trace, const Block *block) {
    unsigned visits = 1 + (block == from);
    for (uint32_t at = 0; at < trace->count; at++) visits += trace->blocks[at] == block;
    return trace->count < LONGEST_TRACE && visits <= most_visits(former->function, block) &&
           (block->loop == from->loop || !block->loop || block->successors.count == 0) &&
           (int64_t)trace->length + length_of(block) <= MIN(MOST_INSTRUCTIONS, former->instructions_left) &&
           block->last->count <= former->edges_left;
}

/* A loop that picks one of many cases is taken to run half of them in each call. */
static float weight_of(const Block *from, const Block *last) {
    float cases = last->last->op == OP_JUMP_TABLE && from->loop ? (float)last->successors.count / 2 : 1;
    return MIN(from->frequency * MAX(cases, 1), HIGHEST_FREQUENCY);
}

/* Whether the copies take away a jump, and end in none of their own. */
static bool replaces_jump(const Block *from, const Block *last) {
    return is_plain_jump(block_terminator(from)) && !last->successors.count;
}

/* Follows the likely ways on from the given one, and keeps as many blocks as pay best. */
static Trace best_trace(const Former *former, Block *from, Way way) {
    const Function *function = former->function;
    const Block *next = former->next.items[from->id], *last = from;
    Trace trace = {.start = way.edge}, best = {0};
    float reach = 1, rounds = 1, saved = cost_of_leaving(function, from, next);
    for (Way ways[2] = {way}; ways[0].edge && may_extend(former, from, &trace, ways[0].edge->block);
         find_ways(last, ways)) {
        Block *block = trace.blocks[trace.count++] = ways[0].edge->block;
        trace.length += length_of(block);
        saved -= reach * cost_of_leaving(function, last, block);
        reach *= ways[0].chance;
        saved += reach * cost_of_leaving(function, block, former->next.items[block->id]);
        if (block == from) rounds += reach;
        float cycles = (saved - reach * cost_of_leaving(function, last = block, next)) / rounds;
        trace.profit = cycles * weight_of(from, last) - core_of(function)->copy_price / MAX(function->heat, 1) *
                                                            (float)(trace.length - replaces_jump(from, last));
        if (trace.profit > best.profit) best = trace;
    }
    return best;
}

static Trace best_trace_from(const Former *former, Block *from) {
    Way ways[2];
    find_ways(from, ways);
    const Block *next = former->next.items[from->id];
    if (!ways[0].edge || leads_to(ways[0], next)) return (Trace){0};
    Trace likelier = best_trace(former, from, ways[0]);
    Trace other = ways[1].edge && !leads_to(ways[1], next) ? best_trace(former, from, ways[1]) : (Trace){0};
    return other.profit > likelier.profit ? other : likelier;
}

Block *copy_allocated_block(Function *function, Block *original, float frequency) {
    Block *copy = block_create(function);
    EACH_INSN (insn, original) insn_insert(copy, NULL, insn_clone(function, insn));
    copy->loop = original->loop;
    copy->is_copy = true;
    copy->has_twin = original->has_twin = original->loop != NULL;
    copy->odds = original->odds;
    copy->frequency = frequency;
    return copy;
}

static void lay_trace(Former *former, Block *from, const Trace *trace) {
    Function *function = former->function;
    Block *copies[LONGEST_TRACE], *after = former->next.items[from->id];
    for (uint32_t at = 0; at < trace->count; at++) copies[at] = copy_allocated_block(function, trace->blocks[at], 0);
    RESERVE(function->scratch, former->next, function->block_count);
    for (uint32_t at = 0; at < trace->count; from = copies[at++]) {
        Block *original = trace->blocks[at], *copy = copies[at];
        Way ways[2];
        find_ways(from, ways);
        Way way = ways[!at && ways[0].edge != trace->start];
        way.edge->block = former->next.items[from->id] = copy;
        copy->frequency = from->frequency * way.chance;
        original->frequency = MAX(original->frequency - copy->frequency, original->frequency / LONGEST_TRACE);
        former->edges_left -= copy->last->count;
    }
    former->next.items[from->id] = after;
    former->instructions_left -= trace->length;
}

/* An original is left out if all its ways in now lead to copies. */
static void list_reached(const Former *former) {
    Function *function = former->function;
    Block *entry = function->blocks.items[0];
    bool *is_reached = NEW_ARRAY(function->scratch, bool, function->block_count);
    BlockVector work = {0};
    PUSH(function->scratch, work, entry);
    EACH (block, work)
        EACH_TERMINATOR (terminator, block)
            EACH_TARGET (target, terminator)
                if (!is_reached[target->block->id]) {
                    is_reached[target->block->id] = true;
                    PUSH(function->scratch, work, target->block);
                }
    function->blocks.count = 0;
    for (Block *block = entry; block; block = former->next.items[block->id])
        if (block == entry || is_reached[block->id]) PUSH(function->arena, function->blocks, block);
    cfg_link(function);
}

typedef struct {
    Block *from;
    float yield;
} Candidate;

static uint64_t best_first(const void *candidate) { return key_of_greatest(((const Candidate *)candidate)->yield); }

void form_superblocks(Function *function) {
    if (function->optimise_size || function->blocks.count == 1) return;
    Former former = {function,
                     .instructions_left = (int64_t)((FREE_INSTRUCTIONS + MOST_GROWTH * (float)count_insns(function)) *
                                                    MAX(function->heat, 1)),
                     .edges_left = MOST_ADDED_EDGES};
    RESERVE(function->scratch, former.next, function->block_count);
    EACH (block, function->blocks)
        if (block_at) former.next.items[function->blocks.items[block_at - 1]->id] = block;
    VECTOR(Candidate) candidates = {0};
    EACH (block, function->blocks) {
        Trace trace = best_trace_from(&former, block);
        if (trace.count)
            PUSH(function->scratch, candidates, (Candidate){block, trace.profit / (float)(trace.length + 1)});
    }
    SORT_BY_KEY(function->scratch, candidates, best_first);
    EACH (candidate, candidates) {
        Trace trace = best_trace_from(&former, candidate.from);
        if (trace.count) lay_trace(&former, candidate.from, &trace);
    }
    if (candidates.count) list_reached(&former);
}
