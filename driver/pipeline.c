#include "driver/pipeline.h"

#include "check/order.h"
#include "check/values.h"
#include "check/verify.h"
#include "emit/passes.h"
#include "ir/compact.h"
#include "ir/print.h"
#include "lower/passes.h"
#include "machine/target.h"
#include "opt/passes.h"
#include "regalloc/passes.h"
#include "sched/passes.h"

static void run_hook(Function *function, void (*hook)(Function *)) {
    if (hook) hook(function);
}

static void combine_scalars(Function *function) { run_hook(function, target_of(function)->combine_scalars); }
static void after_selection(Function *function) { run_hook(function, target_of(function)->after_selection); }
static void shape_vector_loops(Function *function) {
    run_hook(function, function->frame.has_vectors ? function->machine->vectors->shape_loops : NULL);
}
static void mask_tails(Function *function) {
    run_hook(function, function->machine->vectors ? function->machine->vectors->mask_tails : NULL);
}
static void before_packets(Function *function) { run_hook(function, target_of(function)->before_packets); }

static void finalise(Function *function) {
    target_of(function)->finalise(function);
    function->is_final = true;
}

typedef struct {
    const char *name;
    void (*run)(Function *function);
    unsigned least_level;
} Pass;

// clang-format off
static const Pass passes[] = {
    {"protect-stack", protect_stack, 0},
    {"demote-results", demote_large_results, 0},
    {"pack-vectors", pack_vectors, 0},
    {"vector-idioms", combine_vectors, 0},
    {"lower-vectors", lower_vectors, 0},
    {"soften-floats", soften_floats, 0},
    {"split-wide", split_wide_integers, 0},
    {"counters", normalise_counters, 1},
    {"promote", promote_types, 0},
    {"merge-values", merge_values, 0},
    {"lower-calls", lower_calls, 0},
    {"lower-switches", lower_switches, 0},
    {"simplify", simplify, 0},
    {"related-phis", merge_related_phis, 1},
    {"compact", compact_code, 1},
    {"legalise", legalise, 0},
    {"simplify", simplify, 1},
    {"fold-branches", fold_decided_branches, 0},
    {"simplify-flow", simplify_flow, 1},
    {"dead-stores", remove_dead_stores, 1},
    {"merge-loads", merge_loads, 1},
    {"float-bits", keep_floats_as_words, 1},
    {"convert-ifs", convert_ifs, 1},
    {"hoist", hoist_invariants, 1},
    {"note-loops", note_loops, 0},
    {"version-loops", version_loops, 2},
    {"reuse-loads", reuse_loads, 2},
    {"shape-vector-loops", shape_vector_loops, 1},
    {"hardware-loops", form_hardware_loops, 1},
    {"combine-scalars", combine_scalars, 1},
    {"reduce-strength", reduce_strength, 1},
    {"reverse-counters", reverse_counters, 1},
    {"legalise", legalise, 1},
    {"simplify", simplify, 0},
    {"reassociate", reassociate, 2},
    {"hoist", hoist_invariants, 1},
    {"legalise", legalise, 0},
    {"finish-hardware-loops", finish_hardware_loops, 1},
    {"thaw", thaw_values, 0},
    {"split-conditions", split_conditions, 1},
    {"guess-branches", guess_branches, 1},
    {"anchor-guards", anchor_stack_guards, 0},
    {"diagnose-calls", diagnose_calls, 0},
    {"verify", verify_function, 0},

    {"select", select_instructions, 0},
    {"compact", compact_code, 0},
    {"share-bases", share_bases, 1},
    {"hoist", hoist_invariants, 1},
    {"merge-values", merge_values, 1},
    {"remake-masks", remake_crowded_values, 0},
    {"mask-tails", mask_tails, 1},
    {"target-peephole", after_selection, 1},
    {"pair-phis", pair_vector_phis, 1},
    {"post-increment", form_post_increments, 1},
    {"simplify-flow", simplify_flow, 1},
    {"place-constants", place_constants, 1},
    {"isolate-phis", isolate_loop_phis, 1},
    {"isolate-ties", isolate_ties, 1},
    {"pipeline", pipeline_loops, 1},
    {"compact", compact_code, 1},
    {"note-order", note_order, 1},
    {"schedule", schedule_before_allocation, 1},
    {"check-order", check_order, 1},
    {"verify", verify_function, 0},

    {"side-exits", attach_side_exits, 0},
    {"allocate", allocate_registers, 0},
    {"frame", lay_out_frame, 0},
    {"merge-tails", merge_tails, 1},
    {"layout", lay_out_blocks, 0},
    {"compact", compact_code, 1},
    {"target-late-peephole", before_packets, 0},
    {"note-order", note_order, 0},
    {"packets", schedule_after_allocation, 0},
    {"finalise", finalise, 0},
    {"verify", verify_function, 0},
    {"check-values", check_values, 0},
    {"check-order", check_order, 0},
    {"check-machine", check_machine, 0},
    {"record-loops", finish_loop_records, 0},
};
// clang-format on

static bool is_listed(const char *list, const char *name) {
    size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at++)
        if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ',')) return true;
    return false;
}

static void after_pass(Function *function, const Options *options, Stopwatch *stopwatch, const char *name) {
    stopwatch_lap(stopwatch, name);
    if (options->print_after_all || is_listed(options->print_after, name)) {
        fprintf(stderr, "*** after %s ***\n", name);
        print_function(stderr, function);
    }
    arena_reset(function->scratch);
}

void pipeline_run(Function *function, const Options *options, Stopwatch *stopwatch, const char *last) {
    after_pass(function, options, stopwatch, "import");
    for (const Pass *pass = passes; pass < passes + COUNT_OF(passes); pass++) {
        if (function->options.level < pass->least_level) continue;
        function->diagnostics->pass = pass->name;
        pass->run(function);
        after_pass(function, options, stopwatch, pass->name);
        if (last && !strcmp(last, pass->name)) break;
    }
    function->diagnostics->pass = NULL;
}

static const Pass *first_named(const char *name) {
    for (const Pass *pass = passes; pass < passes + COUNT_OF(passes); pass++)
        if (!strcmp(pass->name, name)) return pass;
    return NULL;
}

bool pipeline_has_pass(const char *name) { return first_named(name) || !strcmp(name, "import"); }

void pipeline_list_passes(FILE *out) {
    int column = fprintf(out, "\n  import");
    for (const Pass *pass = passes; pass < passes + COUNT_OF(passes); pass++) {
        if (first_named(pass->name) != pass) continue;
        if (column + strlen(pass->name) > 78) column = fprintf(out, "\n ");
        column += fprintf(out, " %s", pass->name);
    }
    fprintf(out, "\n");
}
