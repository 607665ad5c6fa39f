/* Lowers a switch to a search tree whose leaves are ranges, sets of bits and jump tables. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "ir/measurements.h"
#include "lower/passes.h"
#include "machine/references.h"
#include "machine/target.h"

enum {
    LEAST_TABLE_RANGES = 4,
    ENTRIES_PER_RANGE = 10,
    LINEAR_CLUSTERS = 3,
    LEAST_SET_RANGES = 3,
    SET_BITS = 32,
    MOST_PADDING = 10
};
/* Where size counts, a table may have as many entries for a range as its test would take room. */
enum { BYTES_PER_RANGE = 4, WORDS_PER_RANGE = 2, LINEAR_CLUSTERS_FOR_SIZE = 12 };

typedef struct {
    int64_t low, high;
    Block *target;
} Range;

/* One range, or several that share a table, or that go to one block and are bits of a word. */
typedef struct {
    const Range *first, *last;
    bool is_set;
} Cluster;

typedef struct {
    Function *function;
    Reg value;
    Block *otherwise;
    const SourceLocation *location;
    VECTOR(Range) ranges;
    VECTOR(Cluster) clusters;
    int32_t name; /* in a profile */
} Switch;

static int by_value(const void *first, const void *second) {
    return COMPARE(((const Range *)first)->low, ((const Range *)second)->low);
}

static void collect_ranges(Switch *lowering, const Insn *insn) {
    unsigned width = type_bits(reg_type(lowering->function, lowering->value));
    for (uint32_t at = 2; at < insn->count; at += 2) {
        int64_t value = sign_extend(insn->operands[at].value, width);
        Block *target = insn->operands[at + 1].block;
        if (target != lowering->otherwise)
            PUSH(lowering->function->scratch, lowering->ranges, (Range){value, value, target});
    }
    SORT(lowering->ranges, by_value);
    uint32_t kept = 0;
    EACH (range, lowering->ranges) {
        Range *last = kept ? &lowering->ranges.items[kept - 1] : NULL;
        if (last && last->target == range.target && last->high + 1 == range.low) last->high = range.high;
        else lowering->ranges.items[kept++] = range;
    }
    lowering->ranges.count = kept;
}

static uint64_t span(const Range *first, const Range *last) { return (uint64_t)last->high - (uint64_t)first->low; }

static bool has_inline_tables(const Function *function) {
    return target_of(function)->output.inline_table_limit && !function->machine->is_execute_only &&
           !function->machine->stops_speculation;
}

static const Range *end_of_table(const Switch *lowering, const Range *first) {
    const Function *function = lowering->function;
    if (function->forbids_jump_tables) return first;
    uint64_t sparsity = !function->optimise_size      ? ENTRIES_PER_RANGE
                        : has_inline_tables(function) ? BYTES_PER_RANGE
                                                      : WORDS_PER_RANGE;
    const Range *last = first;
    while (last < &LAST(lowering->ranges) && (!function->optimise_size || span(last, last + 1) <= 2 * sparsity) &&
           span(first, last + 1) < (uint64_t)MAX(last + 2 - first, LEAST_TABLE_RANGES) * sparsity)
        last++;
    return last - first + 1 < LEAST_TABLE_RANGES ? first : last;
}

static const Range *end_of_set(const Switch *lowering, const Range *first) {
    const Range *last = first;
    while (last < &LAST(lowering->ranges) && last[1].target == first->target && span(first, last + 1) < SET_BITS)
        last++;
    return last - first + 1 < LEAST_SET_RANGES ? first : last;
}

static void form_clusters(Switch *lowering) {
    const Range *end = lowering->ranges.items + lowering->ranges.count;
    for (const Range *first = lowering->ranges.items; first != end; first = LAST(lowering->clusters).last + 1) {
        const Range *table = end_of_table(lowering, first), *set = end_of_set(lowering, first);
        PUSH(lowering->function->scratch, lowering->clusters,
             (Cluster){first, set >= table ? set : table, set >= table});
    }
}

static Builder start_block(const Switch *lowering, Block *block) {
    return (Builder){.function = lowering->function, .block = block, .location = lowering->location};
}

static Block *build_set_test(const Switch *lowering, Cluster cluster, Reg index) {
    Builder builder = start_block(lowering, block_create(lowering->function));
    uint32_t members = 0;
    for (const Range *range = cluster.first; range <= cluster.last; range++)
        members |= low_mask(span(range, range) + 1) << (range->low - cluster.first->low);
    Reg bits = build_binary(&builder, OP_LSHR, build_word(&builder, (int32_t)members),
                            build_convert(&builder, OP_LOW, TYPE_I32, index));
    build_branch(&builder, build_with(&builder, OP_NE, build_with(&builder, OP_AND, bits, 1), 0), cluster.first->target,
                 lowering->otherwise);
    return builder.block;
}

/* Gives the first two operands of a jump through a table of addresses. */
static void build_entry_load(Builder *builder, Reg index, Operand *operands) {
    Function *function = builder->function;
    uint32_t table = function->table_count++;
    Reg offset = build_with(builder, OP_SHL, index, 2), start = reg_address(function, OPERAND_TABLE, table);
    bool is_relative = has_relative_tables(function->module);
    if (is_relative) start = build_unary(builder, OP_PC_RELATIVE, start);
    Reg entry = build_linked_load(builder, build_binary(builder, OP_ADD, start, offset));
    operands[0] = operand_use(is_relative ? build_binary(builder, OP_ADD, start, entry) : entry);
    operands[1] = operand_indexed(OPERAND_TABLE, table);
}

static Block *build_table(const Switch *lowering, Cluster cluster, int64_t start, Reg index) {
    Function *function = lowering->function;
    Builder builder = start_block(lowering, block_create(function));
    uint32_t entries = cluster.last->high - start + 1;
    Operand *operands = NEW_ARRAY(function->scratch, Operand, entries + 2);
    operands[0] = operand_use(build_convert(&builder, OP_LOW, TYPE_I32, index));
    operands[1] = operand_immediate(1);
    if (!has_inline_tables(function) || entries > target_of(function)->output.inline_table_limit)
        build_entry_load(&builder, operands[0].reg, operands);
    const Range *range = cluster.first;
    for (uint32_t at = 0; at < entries; at++) {
        int64_t value = start + at;
        range += value > range->high;
        operands[at + 2] = operand_block(value >= range->low ? range->target : lowering->otherwise);
    }
    build_insn(&builder, OP_JUMP_TABLE, operands, entries + 2);
    return builder.block;
}

/* A table that nearly starts at 0 is made to, if no case lies below it. That spares a subtraction. */
static int64_t start_of(const Switch *lowering, Cluster cluster) {
    int64_t padding = !lowering->function->optimise_size ? MOST_PADDING : has_inline_tables(lowering->function) ? 2 : 1;
    bool is_first_table = cluster.first == lowering->ranges.items && cluster.first != cluster.last && !cluster.is_set;
    return is_first_table && cluster.first->low > 0 && cluster.first->low <= padding ? 0 : cluster.first->low;
}

static void test_cluster(const Switch *lowering, Block *block, Cluster cluster, Block *otherwise) {
    Builder builder = start_block(lowering, block);
    int64_t start = start_of(lowering, cluster);
    uint64_t width = (uint64_t)cluster.last->high - (uint64_t)start;
    Reg index = width ? build_with(&builder, OP_SUB, lowering->value, start) : 0;
    Block *target = cluster.first == cluster.last ? cluster.first->target
                    : cluster.is_set              ? build_set_test(lowering, cluster, index)
                                                  : build_table(lowering, cluster, start, index);
    if (otherwise->first && otherwise->first->op == OP_UNREACHABLE) {
        build_jump(&builder, target);
        return;
    }
    Reg matches = width ? build_with(&builder, OP_ULE, index, (int64_t)width)
                        : build_with(&builder, OP_EQ, lowering->value, cluster.first->low);
    build_branch(&builder, matches, target, otherwise);
    block->odds = (Odds){.chance = cluster.first == cluster.last ? 0.3f : 0.9f};
    weigh_part(lowering->function, block, lowering->name, 2 * (uint64_t)cluster.first->low);
}

static void build_tree(const Switch *lowering, Block *block, const Cluster *clusters, uint32_t count) {
    Function *function = lowering->function;
    Builder builder = start_block(lowering, block);
    if (!count) {
        build_jump(&builder, lowering->otherwise);
    } else if (count <= (function->optimise_size ? LINEAR_CLUSTERS_FOR_SIZE : LINEAR_CLUSTERS)) {
        Block *rest = count > 1 ? block_create(function) : lowering->otherwise;
        test_cluster(lowering, block, clusters[0], rest);
        if (count > 1) build_tree(lowering, rest, clusters + 1, count - 1);
    } else {
        uint32_t half = count / 2;
        Block *below = block_create(function), *above = block_create(function);
        build_branch(&builder, build_with(&builder, OP_SGT, lowering->value, clusters[half].first->low - 1), above,
                     below);
        weigh_part(function, block, lowering->name, 2 * (uint64_t)clusters[half].first->low + 1);
        build_tree(lowering, below, clusters, half);
        build_tree(lowering, above, clusters + half, count - half);
    }
}

static void lower_switch(Function *function, Insn *insn) {
    Block *block = insn->block;
    /* Each target with phis gets a block of its own, which any number of new edges may then enter. */
    cfg_split_edges_to_phis(function, block);
    Switch lowering = {.function = function,
                       .value = insn_input(insn, 0),
                       .otherwise = insn->operands[1].block,
                       .location = insn->location,
                       .name = block->odds.source};
    block->odds = (Odds){0};
    collect_ranges(&lowering, insn);
    form_clusters(&lowering);
    insn_remove(insn);
    build_tree(&lowering, block, lowering.clusters.items, lowering.clusters.count);
}

void lower_switches(Function *function) {
    bool changed = false;
    EACH (block, function->blocks)
        if (block->last->op == OP_SWITCH) {
            lower_switch(function, block->last);
            changed = true;
        }
    if (changed) cfg_analyse(function);
}
