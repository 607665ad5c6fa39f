#include "regalloc/merged_values.h"

#include "machine/target.h"
#include "regalloc/form_record.h"
#include "regalloc/value_record.h"

typedef struct {
    Function *function;
    Run *runs;
    uint32_t count;
    uint32_t *values;  /* one from each run */
    EdgeNote *entries; /* by run */
    Map prefixes, merged;
    bool is_trial, is_possible;
} Merger;

static void add_renaming(Function *function, EdgeNote *note, uint32_t later, uint32_t earlier) {
    uint64_t *entry = map_at(function->arena, &note->renames, later);
    if (!*entry) PUSH(function->arena, note->renamed, later);
    *entry = earlier;
}

static uint32_t add_note(Function *function, EdgeNote note) {
    if (!note.renamed.count) return 0;
    PUSH(function->arena, function->values->edges, note);
    return function->values->edges.count - 1;
}

/* The one value that stands for `values`. */
static uint32_t merged_value(Merger *merger) {
    Function *function = merger->function;
    uint32_t prefix = 0, alike = 0, unknown = 0;
    for (uint32_t at = 0; at < merger->count; at++) {
        alike += merger->values[at] == merger->values[0];
        unknown += merger->values[at] == ANY_VALUE || !merger->values[at];
        uint64_t *longer = map_at(function->scratch, &merger->prefixes, key_of_pair(prefix + 1, merger->values[at]));
        prefix = *longer = *longer ? *longer : merger->prefixes.count;
    }
    merger->is_possible &= alike == merger->count || !unknown;
    if (alike == merger->count || merger->is_trial) return merger->values[0];
    uint64_t *merged = map_at(function->scratch, &merger->merged, prefix);
    if (*merged) return *merged;
    *merged = function->values->words.count;
    PUSH(function->arena, function->values->words, *merged);
    for (uint32_t at = 0; at < merger->count; at++)
        add_renaming(function, &merger->entries[at], *merged, merger->values[at]);
    return *merged;
}

static void merge_operand(Merger *merger, Insn **twins, uint32_t index) {
    Function *function = merger->function;
    Operand *kept = &twins[0]->operands[index];
    uint32_t units = target_of(function)->registers[kept->reg].unit_count, merged[MAX_UNITS];
    for (uint32_t unit = 0; unit < units; unit++) {
        for (uint32_t at = 0; at < merger->count; at++)
            merger->values[at] = value_in(function, &twins[at]->operands[index], unit);
        merged[unit] = merged_value(merger);
    }
    if (merger->is_trial || !kept->stamp) return;
    kept->stamp = function->values->words.count;
    for (uint32_t unit = 0; unit < units; unit++) PUSH(function->arena, function->values->words, merged[unit]);
}

static void collect_phis(const Function *function, uint32_t edge, Map *seen, IndexVector *phis) {
    const EdgeNote *note = &function->values->edges.items[edge];
    if (note->first) collect_phis(function, note->first, seen, phis), collect_phis(function, note->second, seen, phis);
    EACH (phi, note->renamed)
        if (!(*map_at(function->scratch, seen, phi))++) PUSH(function->scratch, *phis, phi);
}

static void merge_edge(Merger *merger, Insn **jumps) {
    Function *function = merger->function;
    Map seen = {0};
    IndexVector phis = {0};
    EdgeNote exit = {0};
    for (uint32_t at = 0; at < merger->count; at++) collect_phis(function, jumps[at]->operands[0].index, &seen, &phis);
    EACH (phi, phis) {
        for (uint32_t at = 0; at < merger->count; at++)
            merger->values[at] = value_before_edge(function->values, jumps[at]->operands[0].index, phi);
        uint32_t merged = merged_value(merger);
        if (!merger->is_trial) add_renaming(function, &exit, phi, merged);
    }
    if (!merger->is_trial) jumps[0]->operands[0].index = add_note(function, exit);
}

static void merge_all(Merger *merger) {
    Insn **twins = NEW_ARRAY(merger->function->scratch, Insn *, merger->count);
    for (uint32_t at = 0; at < merger->count; at++) twins[at] = merger->runs[at].first;
    while (twins[0]) {
        for (uint32_t at = 0; at < merger->count; at++) rewrite_begin(merger->function, twins[at]);
        EACH_REGISTER (operand, twins[0]) merge_operand(merger, twins, operand - twins[0]->operands);
        rewrite_end(twins[0]);
        if (twins[0]->op == OP_JUMP) merge_edge(merger, twins);
        for (uint32_t at = 0; at < merger->count; at++) twins[at] = twins[at]->next;
    }
}

bool merge_run_values(Function *function, Run *runs, uint32_t count) {
    Merger merger = {.function = function,
                     .runs = runs,
                     .count = count,
                     .values = NEW_ARRAY(function->scratch, uint32_t, count),
                     .entries = NEW_ARRAY(function->scratch, EdgeNote, count),
                     .is_trial = true,
                     .is_possible = true};
    merge_all(&merger);
    if (!merger.is_possible) return false;
    merger.is_trial = false;
    merge_all(&merger);
    for (uint32_t at = 0; at < count; at++) runs[at].edge = add_note(function, merger.entries[at]);
    return true;
}
