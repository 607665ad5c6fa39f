/* Block layout: chains blocks along the most frequent edges (Pettis and Hansen, PLDI 1990). */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "layout/passes.h"
#include "machine/target.h"
#include "regalloc/value_record.h"
#include "support/sort.h"

enum { THREADING_LIMIT = 8 };

typedef struct {
    Block *from, *to;
    float frequency;
} Edge;
typedef VECTOR(Edge) EdgeVector;

typedef struct {
    Block *next, *previous;
    Block *other_end; /* kept at both ends of a chain */
} Link;

static void thread_jumps_of(Function *function, Block *block) {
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

void thread_jumps(Function *function) {
    /* The text of an `asm goto` may have a branch of short reach, which should not go by a block of its own. */
    EACH (block, function->blocks)
        if (block->first->op == OP_RECEIVE && !block->first->count) insn_remove(block->first);
    EACH (block, function->blocks) thread_jumps_of(function, block);
    cfg_analyse(function);
}

/* Running a loop from its middle is only worth it, and only safe for hardware loops, in an innermost one. */
static void add_edge(const Function *function, EdgeVector *edges, const Insn *jump) {
    Block *from = jump->block, *to = jump->operands[0].block;
    if (from == to || (to->order < from->order && !(to->loop && to->loop == from->loop && to->loop->is_innermost)))
        return;
    float frequency =
        edge_frequency(from, to) * (from->successors.count == 1 ? core_of(function)->plain_jump_weight : 1);
    /* Where size counts, saving a whole jump comes first. */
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
        if (block->successors.count == 2 && block->odds.chance == 0)
            block->odds.chance = edge_frequency(block, block->successors.items[0]) / block->frequency;
}

void order_blocks(Function *function) {
    settle_probabilities(function);
    const Link *links = form_chains(function);
    Placer placer = {function, links, NEW_ARRAY(function->scratch, bool, function->block_count), {0}};
    EACH (block, function->blocks) place_chain(&placer, block, THREADING_LIMIT);
    turn_tests_forwards(function, links, placer.placed);
    cfg_link(function);
}
