/* Block layout: chains blocks along the most frequent edges (Pettis and Hansen, PLDI 1990). */
#include "check/values.h"
#include "emit/passes.h"
#include "ir/cfg.h"
#include "machine/target.h"
#include "support/sort.h"

/* Falling into a block saves a whole jump, not just the penalty of a taken one. Where size counts, that comes first. */
#define PLAIN_JUMP_BONUS 1.3f
#define LEAST_FREQUENCY_TO_COPY 0.2f
enum { THREADING_LIMIT = 8, LONGEST_COPIED_TAIL = 4, LEAST_TRIPS_TO_PAD = 32 };

typedef struct {
    Block *from, *to;
    float frequency;
} Edge;
typedef VECTOR(Edge) EdgeVector;

typedef struct {
    Block *next, *previous;
    Block *other_end; /* kept at both ends of a chain */
} Link;

static bool is_plain_jump(const Insn *insn) { return insn->op == OP_JUMP && !insn_guard(insn); }

static void thread_jumps(Function *function, Block *block) {
    EACH_TERMINATOR (terminator, block)
        EACH_TARGET (target, terminator)
            for (unsigned steps = 0; steps < THREADING_LIMIT && is_plain_jump(target->block->first); steps++) {
                const Operand *onward = &target->block->first->operands[0];
                target->index = join_edge_notes(function, target->index, onward->index);
                block_bypass(target, onward->block);
            }
    Insn *branch = block_terminator(block);
    bool goes_one_way =
        branch != block->last && branch->op == OP_JUMP && branch->operands[0].block == block->last->operands[0].block;
    if (goes_one_way && branch->operands[0].index == block->last->operands[0].index) insn_remove(branch);
}

/* Running a loop from its middle is only worth it, and only safe for hardware loops, in an innermost one. */
static void add_edge(const Function *function, EdgeVector *edges, const Insn *jump) {
    Block *from = jump->block, *to = jump->operands[0].block;
    if (from == to || (to->order < from->order && !(to->loop && to->loop == from->loop && to->loop->is_innermost)))
        return;
    float frequency = edge_frequency(from, to) * (from->successors.count == 1 ? PLAIN_JUMP_BONUS : 1);
    if (function->optimise_size) frequency = (from->successors.count == 1) + frequency / (frequency + 1);
    PUSH(function->scratch, *edges, (Edge){from, to, frequency});
}

static uint64_t commonest_first(const void *edge) { return key_of_greatest(((const Edge *)edge)->frequency); }

static Link *form_chains(const Function *function) {
    Link *links = NEW_ARRAY(function->scratch, Link, function->block_count);
    EdgeVector edges = {0};
    EACH (block, function->blocks) {
        links[block->id].other_end = block;
        EACH_TERMINATOR (terminator, block)
            if (terminator->op == OP_JUMP) add_edge(function, &edges, terminator);
    }
    SORT_BY_KEY(function->scratch, edges, commonest_first);
    EACH (edge, edges) {
        Link *from = &links[edge.from->id], *to = &links[edge.to->id];
        Block *head = from->other_end, *tail = to->other_end;
        if (from->next || to->previous || head == edge.to) continue;
        from->next = edge.to;
        to->previous = edge.from;
        links[head->id].other_end = tail;
        links[tail->id].other_end = head;
    }
    return links;
}

typedef struct {
    Function *function;
    const Link *links;
    bool *is_begun;
    BlockVector placed;
} Placer;

static Block *loop_test_into(const Block *block) {
    EACH (predecessor, block->predecessors) {
        const Insn *test = block_terminator(predecessor);
        if (test->op == OP_LOOP_TEST && test->operands[3].block == block) return predecessor;
    }
    return NULL;
}

/* A LOOP_TEST jumps only forwards, so a chain that one enters waits for the chain of that test. */
static void place_chain(Placer *placer, Block *head, unsigned patience) {
    if (placer->is_begun[head->id]) return;
    while (placer->links[head->id].previous) head = placer->links[head->id].previous;
    for (Block *block = head; block; block = placer->links[block->id].next) placer->is_begun[block->id] = true;
    for (Block *block = head; block && patience && placer->placed.count; block = placer->links[block->id].next)
        if (loop_test_into(block)) place_chain(placer, loop_test_into(block), patience - 1);
    for (Block *block = head; block; block = placer->links[block->id].next)
        PUSH(placer->function->arena, placer->placed, block);
}

/* A test that would still jump backwards goes by a block of its own at the end of its chain. */
static void turn_tests_forwards(Function *function, const Link *links, BlockVector placed) {
    BlockVector all = {0}, waiting = {0};
    EACH (block, placed) block->order = block_at;
    EACH (block, placed) {
        PUSH(function->arena, all, block);
        Insn *test = block_terminator(block);
        if (test->op == OP_LOOP_TEST && test->operands[3].block->order <= block_at) {
            Builder builder = builder_at_end(function, block_create(function));
            build_insn(&builder, OP_JUMP, &test->operands[3], 1);
            test->operands[3] = operand_block(builder.block);
            PUSH(function->scratch, waiting, builder.block);
        }
        while (waiting.count && !links[block->id].next) PUSH(function->arena, all, POP(waiting));
    }
    function->blocks = all;
}

/* A guessed probability rests on the loop tree, which holds only for the old order of the blocks. */
static void settle_probabilities(const Function *function) {
    EACH (block, function->blocks)
        if (block->successors.count == 2 && block->branch_probability == 0)
            block->branch_probability = edge_frequency(block, block->successors.items[0]) / block->frequency;
}

static void order_chains(Function *function, const Link *links) {
    Placer placer = {function, links, NEW_ARRAY(function->scratch, bool, function->block_count), {0}};
    EACH (block, function->blocks) place_chain(&placer, block, THREADING_LIMIT);
    turn_tests_forwards(function, links, placer.placed);
    cfg_link(function);
}

static bool is_short_tail(const Block *block) {
    uint32_t length = 0;
    EACH_INSN (insn, block) {
        bool is_plain = insn->op == OP_JUMP || insn->op == OP_RETURN || insn->op == OP_COPY || !insn_is_generic(insn);
        if (!is_plain || (length += insn->op != OP_JUMP) > LONGEST_COPIED_TAIL) return false;
    }
    return insn_is(block->last, LEAVES_FUNCTION) || block->successors.count == 2;
}

static bool gains_from_copy(const Block *from, const Block *tail) {
    bool is_repeated = tail->loop && tail->loop == from->loop && tail != from;
    return tail->predecessors.count > 1 && from->frequency >= LEAST_FREQUENCY_TO_COPY &&
           (is_repeated || !tail->successors.count) && is_short_tail(tail);
}

Block *copy_allocated_block(Function *function, Block *original, float frequency) {
    Block *copy = block_create(function);
    EACH_INSN (insn, original) insn_insert(copy, NULL, insn_clone(function, insn));
    copy->loop = original->loop;
    copy->has_twin = original->has_twin = original->loop != NULL;
    copy->branch_probability = original->branch_probability;
    copy->frequency = frequency;
    return copy;
}

/* A jump to a short block that only branches again, or returns, gives way to a copy of that block. */
static void copy_tails(Function *function) {
    BlockVector originals = function->blocks, all = {0};
    EACH (block, originals) {
        PUSH(function->arena, all, block);
        if (!is_plain_jump(block_terminator(block))) continue;
        Block **tail = &block->last->operands[0].block;
        if ((*tail)->order == block->order + 1 || !gains_from_copy(block, *tail)) continue;
        Block *copy = copy_allocated_block(function, *tail, block->frequency);
        PUSH(function->arena, all, copy);
        (*tail)->predecessors.count--;
        *tail = copy;
    }
    function->blocks = all;
    cfg_link(function);
}

static void fall_through(const Function *function, Block *block, const Block *next) {
    Insn *branch = block_terminator(block), *jump = block->last;
    if (jump->op != OP_JUMP) return;
    if (branch != jump && branch->op == OP_JUMP) {
        /* Of two jumps, the first should take the likelier way. */
        const Block *first = branch->operands[0].block, *second = jump->operands[0].block;
        if (first == next || (second != next && edge_frequency(block, second) > edge_frequency(block, first))) {
            SWAP(branch->operands[0], jump->operands[0]);
            insn_guard(branch)->condition ^= 1;
            if (block->branch_probability != 0) block->branch_probability = 1 - block->branch_probability;
        }
    }
    if (jump->operands[0].block == next) insn_set_opcode(function, jump, OP_FALL);
}

/* The padding is a packet that runs on each entry, which the few trips of an inner loop do not repay. */
static bool is_entered_often(const Function *function, const Block *block) {
    return target_of(function)->has_packets && !function->options.loop_align && block_depth(block) > 1 &&
           !(block->has_exact_trips && block->expected_trips >= LEAST_TRIPS_TO_PAD);
}

static bool is_hot_loop(const Function *function, const Block *block) {
    if (is_entered_often(function, block)) return false;
    const Insn *branch = block_terminator(block);
    return !function->optimise_size && branch->op == OP_LOOP_END && branch->operands[0].block == block;
}

/* A block that only its neighbour above enters is scheduled with it, unless the edge renames values. */
static void join_straight_runs(Function *function) {
    uint32_t kept = 0;
    EACH (block, function->blocks) {
        Block *above = kept ? function->blocks.items[kept - 1] : NULL;
        if (!above || block_terminator(above)->op != OP_FALL || above->last->operands[0].index ||
            block->predecessors.count != 1) {
            function->blocks.items[kept++] = block;
            continue;
        }
        insn_remove(above->last);
        EACH_INSN (insn, block) insn_move(above, NULL, insn);
        above->branch_probability = block->branch_probability;
    }
    function->blocks.count = kept;
}

void lay_out_blocks(Function *function) {
    /* The text of an `asm goto` may have a branch of short reach, which should not go by a block of its own. */
    EACH (block, function->blocks)
        if (block->first->op == OP_RECEIVE && !block->first->count) insn_remove(block->first);
    EACH (block, function->blocks) thread_jumps(function, block);
    cfg_analyse(function);
    settle_probabilities(function);
    order_chains(function, form_chains(function));
    if (function->options.level && !function->optimise_size) copy_tails(function);
    if (function->options.level > 1 && !function->optimise_size && target_of(function)->has_packets)
        repeat_short_loops(function);
    EACH (block, function->blocks) {
        fall_through(function, block,
                     block_at + 1 < function->blocks.count ? function->blocks.items[block_at + 1] : NULL);
        if (is_hot_loop(function, block))
            block->align =
                function->options.loop_align ? function->options.loop_align : target_of(function)->loop_align;
    }
    join_straight_runs(function);
    cfg_link(function);
}
