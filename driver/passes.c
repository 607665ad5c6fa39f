#include "driver/passes.h"

#include "check/machine.h"
#include "check/order.h"
#include "check/values.h"
#include "check/verify.h"
#include "driver/pipeline_loops.h"
#include "driver/rehearsals.h"
#include "driver/validation.h"
#include "emit/measure_assembly.h"
#include "ir/compact.h"
#include "ir/measurements.h"
#include "isel/passes.h"
#include "layout/passes.h"
#include "lower/passes.h"
#include "opt/passes.h"
#include "regalloc/passes.h"
#include "sched/passes.h"

static void seal(Function *function) { function->is_final = true; }

void run_pass(const Pass *pass, Function *function) {
    function->diagnostics->pass = pass->name;
    pass->run(function);
}

#define TARGET_PASSES(phase, at) {(phase), NULL, true, (at)}
#define SHARED_PASSES(title, ...) {.phase = (title), .passes = PASSES(__VA_ARGS__)}

/* A row has the pass's name, its function, and the least level of optimisation at which it runs. */
// clang-format off
const Stretch stretches[] = {
    /* Every type, call and switch becomes one that the machine has. */
    SHARED_PASSES("lowering",
        PASS("weigh-input", weigh_input, 0),
        PASS("dead-code", remove_dead_code, 0), /* or an unused operation might become a call, and stay */
        PASS("speculate-intrinsics", speculate_intrinsics, 2),
        PASS("reroll", reroll_loops, 2,
             AFTER("dead-code", "copies are compared instruction by instruction, before any pass treats them unalike")),
        PASS("unpack", unpack_vectors, 2),
        PASS("vectorise-nests", vectorise_nests, 1,
             AFTER("reroll", "the trips of a rolled loop become the lanes")),
        PASS("vectorise", vectorise_inner_loops, 1,
             AFTER("vectorise-nests", "a nest is weighed against what this would make of its inner loops")),
        PASS("protect-stack", protect_stack, 0),
        PASS("demote-results", demote_large_results, 0),
        PASS("pack-vectors", pack_vectors, 0),
        PASS("vector-idioms", combine_vectors, 0)),
    TARGET_PASSES("lowering", ON_WHOLE_VECTORS),
    SHARED_PASSES("lowering",
        PASS("narrow-vectors", narrow_vectors, 0),
        PASS("lower-vectors", lower_vectors, 0,
             AFTER("narrow-vectors", "idioms are out of sight once vectors are cut into registers")),
        PASS("soften-floats", soften_floats, 0,
             AFTER("lower-vectors", "lanes may be of a format that the machine lacks")),
        PASS("split-wide", split_wide_integers, 0,
             AFTER("soften-floats", "an fp128 becomes a wide integer")),
        PASS("counters", normalise_counters, 1,
             AFTER("split-wide", "it knows integers of up to 64 bits")),
        PASS("promote", promote_types, 0,
             AFTER("counters", "promotion hides the width at which a counter wraps")),
        PASS("merge-values", merge_values, 0),
        PASS("lower-calls", lower_calls, 0,
             AFTER("promote", "the convention places only legal types")),
        PASS("lower-switches", lower_switches, 0)),

    /* Expressions take the one form that the rules expect, and short branches go. */
    SHARED_PASSES("scalars",
        PASS("simplify", simplify, 0),
        PASS("related-phis", merge_related_phis, 1),
        PASS("compact-lowered", compact_code, 1,
             AFTER("simplify", "lowering has scattered the code in memory, and much of it has just died")),
        PASS("legalise", legalise, 0,
             AFTER("simplify", "an operand that folds to a constant has a cheaper expansion")),
        PASS("simplify-legal", simplify, 1,
             AFTER("legalise", "expansions are built without folding")),
        PASS("fold-branches", fold_decided_branches, 0),
        PASS("simplify-flow", simplify_flow, 1),
        PASS("dead-stores", remove_dead_stores, 1,
             AFTER("simplify-flow", "it looks within blocks, which that has joined")),
        PASS("pack-parts", pack_parts, 1,
             AFTER("simplify-flow", "it looks within blocks too")),
        PASS("join-stores", join_stores, 1,
             AFTER("dead-stores", "no store hides another that it would overwrite")),
        PASS("float-bits", keep_floats_as_words, 1),
        PASS("convert-ifs", convert_ifs, 1,
             AFTER("legalise", "what an arm costs, and whether it calls, must be in sight"))),

    /* Loops get versions, counters in hardware, and pointers that step. */
    SHARED_PASSES("loops",
        PASS("hoist", hoist_invariants, 1,
             AFTER("convert-ifs", "the loop passes want invariants outside, those of converted arms included")),
        PASS("interchange", order_nests, 2,
             AFTER("hoist", "the test that guards the inner loop must lie outside the nest")),
        PASS("note-loops", note_loops, 0,
             AFTER("interchange", "that changes which loop is the inner one")),
        PASS("jam", jam_loops, 2,
             AFTER("hoist", "an inner loop's count must be at hand before the nest")),
        PASS("version-loops", version_loops, 2,
             AFTER("convert-ifs", "it takes only loops of one block")),
        PASS("unroll", unroll_loops, 2,
             AFTER("version-loops", "the copies overlap only if their arrays are known to be apart")),
        PASS("reuse-loads", reuse_loads, 2,
             AFTER("version-loops", "in the version whose arrays are apart, fewer stores are in the way")),
        PASS("dead-copies", remove_dead_stores, 2,
             AFTER("reuse-loads", "a store of one copy is dead once the next copy no longer loads it"))),
    TARGET_PASSES("loops", ON_PLAIN_LOOPS),
    SHARED_PASSES("loops",
        PASS("early-loads", move_loads_ahead, 2,
             AFTER("reuse-loads", "that looks at plain loads only")),
        PASS("hardware-loops", form_hardware_loops, 1,
             AFTER("legalise", "a call would change the counter, and some operations become calls")),
        PASS("pack-terms", pack_terms, 1,
             AFTER("unroll", "the terms of several trips now lie side by side")),
        PASS("reduce-strength", reduce_strength, 1,
             AFTER("hardware-loops", "a counter that no longer ends its loop can die")),
        PASS("reverse-counters", reverse_counters, 1,
             AFTER("reduce-strength", "it takes a counter that no address reads any more")),
        PASS("legalise-counts", legalise, 1,
             AFTER("hardware-loops", "counts, tests and final values are built of any generic operation")),
        PASS("simplify-counts", simplify, 0,
             AFTER("legalise-counts", "those too are built without folding")),
        PASS("reassociate", reassociate, 2,
             AFTER("simplify-counts", "the simplifier would put the terms back in its own order")),
        PASS("hoist-counts", hoist_invariants, 1,
             AFTER("reassociate", "an inner loop's set-up, or the first terms of a sum, may not change in the outer")),
        PASS("legalise-last", legalise, 0,
             AFTER("simplify-counts", "the simplifier may make what no rule covers")),
        PASS("finish-hardware-loops", finish_hardware_loops, 1,
             AFTER("simplify-counts", "only then is a constant count seen to be one"))),

    /* Generic instructions become the target's. */
    SHARED_PASSES("selection",
        PASS("thaw", thaw_values, 0,
             AFTER("simplify-counts", "no pass after it may reason from poison")),
        PASS("split-conditions", split_conditions, 1,
             AFTER("convert-ifs", "that would join the tests again")),
        PASS("guess-branches", guess_branches, 1,
             AFTER("split-conditions", "that makes new branches")),
        PASS("anchor-guards", anchor_stack_guards, 0,
             AFTER("hoist-counts", "the guard's address must not be kept where an overrun could change it")),
        PASS("diagnose-calls", diagnose_calls, 0,
             AFTER("fold-branches", "only the calls that are left count")),
        PASS("verify-generic", verify_function, 0),
        PASS("select", select_instructions, 0,
             AFTER("legalise-last", "a rule must cover every instruction")),
        PASS("compact-selected", compact_code, 0,
             AFTER("select", "every instruction has been replaced"))),

    /* What no rule can see, since a rule looks at one tree. */
    SHARED_PASSES("peepholes",
        PASS("share-bases", share_bases, 1),
        PASS("hoist-selected", hoist_invariants, 1,
             AFTER("share-bases", "constants and addresses are instructions only now")),
        PASS("merge-selected", merge_values, 1,
             AFTER("hoist-selected", "twins from the blocks of a loop now lie in one")),
        PASS("late-steps", step_variables_late, 1,
             AFTER("merge-selected", "that would make one step of them again")),
        PASS("remake-masks", remake_crowded_values, 0,
             AFTER("merge-selected", "merging and hoisting make values compete for a class of one register"))),
    TARGET_PASSES("peepholes", ON_SELECTED_CODE),
    SHARED_PASSES("peepholes",
        PASS("pair-phis", pair_vector_phis, 1),
        PASS("post-increment", form_post_increments, 1),
        PASS("sink", sink_values, 1,
             AFTER("post-increment", "a step that joins an access costs nothing")),
        PASS("simplify-selected-flow", simplify_flow, 1,
             AFTER("hoist-selected", "the preheaders that stayed empty can go")),
        PASS("place-constants", place_constants, 1,
             AFTER("merge-selected", "it takes back the merging and hoisting that gain nothing"))),

    /* Loops are pipelined, and other blocks ordered, while registers are still virtual. */
    SHARED_PASSES("scheduling",
        PASS("isolate-phis", isolate_loop_phis, 1),
        PASS("isolate-ties", isolate_ties, 1),
        PASS("pipeline", pipeline_loops, 1,
             AFTER("isolate-ties", "the copies that allocation would add must have their place in the schedule")),
        PASS("compact-pipelined", compact_code, 1,
             AFTER("pipeline", "each pipelined loop has been replaced"))),
    TARGET_PASSES("scheduling", ON_PIPELINED_CODE),
    SHARED_PASSES("scheduling",
        PASS("note-order", note_order, 1)),
    TARGET_PASSES("scheduling", BEFORE_SCHEDULING),
    SHARED_PASSES("scheduling",
        PASS("schedule", schedule_before_allocation, 1,
             AFTER("pipeline", "prologues and epilogues are ordered like any other block")),
        PASS("delay-updates", delay_updates, 1,
             AFTER("schedule", "that takes no account of copies")),
        PASS("check-schedule", check_order, 1),
        PASS("verify-selected", verify_function, 0)),

    SHARED_PASSES("allocation",
        PASS("side-exits", attach_side_exits, 0),
        PASS("isolate-last-ties", isolate_ties, 0,
             AFTER("schedule", "a reader may now come after the instruction that overwrites its input")),
        PASS("note-values", note_values, 0),
        PASS("allocate", allocate_registers, 0,
             AFTER("side-exits", "no move may come between a call and the edge that it leaves by")),
        PASS("spare-moves", spare_moves, 1)),
    TARGET_PASSES("allocation", BEFORE_FRAME),

    /* The code gets its frame, and its blocks their order. */
    SHARED_PASSES("layout",
        PASS("frame", lay_out_frame, 0,
             AFTER("allocate", "it holds the spills and the registers that are used")),
        PASS("merge-tails", merge_tails, 1,
             AFTER("frame", "epilogues can be shared too")),
        PASS("thread-jumps", thread_jumps, 0),
        PASS("order-blocks", order_blocks, 0),
        PASS("superblocks", form_superblocks, 1,
             AFTER("order-blocks", "a block that follows its jump needs no copy")),
        PASS("fall-through", fall_through, 0),
        PASS("compact-laid-out", compact_code, 1,
             AFTER("fall-through", "the passes that are left walk the blocks in their new order"))),

    /* The final order, packets, and the form of each instruction. */
    TARGET_PASSES("finishing", ON_ALLOCATED_CODE),
    SHARED_PASSES("finishing",
        PASS("note-last-order", note_order, 0),
        PASS("packets", schedule_after_allocation, 0,
             AFTER("fall-through", "spills, the frame and joined blocks are scheduled with the rest")),
        PASS("measure-assembly", measure_assembly, 0,
             AFTER("packets", "a statement's size depends on its registers, and its meaning on what came before it"))),
    TARGET_PASSES("finishing", ON_SCHEDULED_CODE),
    SHARED_PASSES("finishing",
        PASS("seal", seal, 0)),

    /* A failed check writes no output. */
    SHARED_PASSES("checking",
        PASS("verify", verify_function, 0),
        PASS("check-values", check_values, 0),
        PASS("check-order", check_order, 0),
        PASS("check-machine", check_machine, 0),
        PASS("validate", validate_function, 0),
        PASS("record-loops", finish_loop_records, 0)),
    {.phase = NULL},
};
// clang-format on
