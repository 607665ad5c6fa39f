/* Hexagon's own passes, at the points of driver/passes.c. */
#include "layout/relax.h"
#include "targets/hexagon/hexagon.h"
#include "targets/hexagon/passes/renaming.h"
#include "targets/hexagon/qfloats.h"

// clang-format off
const TargetPasses hexagon_passes = {
    [ON_PLAIN_LOOPS] = PASSES(
        PASS("align-streams", hexagon_align_streams, 1)),
    [ON_SELECTED_CODE] = PASSES(
        PASS("skip-transfers", hexagon_skip_predicate_transfers, 1),
        PASS("free-predicates", hexagon_free_predicates, 1,
             AFTER("hoist-selected", "it takes back the hoisting of tests")),
        PASS("pair-vector-sums", hexagon_pair_vector_sums, 1),
        PASS("chain-qfloats", hexagon_chain_qfloats, 1),
        PASS("memory-operations", hexagon_form_memory_operations, 1),
        PASS("spare-sums", hexagon_spare_sums, 1),
        PASS("shorten-chains", hexagon_shorten_chains, 1),
        PASS("predicate-muxes", hexagon_predicate_muxes, 1),
        PASS("own-predicates", hexagon_note_own_predicates, 1,
             AFTER("predicate-muxes", "it counts the readers of each predicate"))),
    [BEFORE_SCHEDULING] = PASSES(
        PASS("sink-steps", hexagon_sink_steps, 1)),
    [BEFORE_FRAME] = PASSES(
        PASS("convert-qfloat-moves", hexagon_convert_qfloat_moves, 0)),
    [ON_ALLOCATED_CODE] = PASSES(
        PASS("use-scratch", hexagon_use_scratch, 0,
             AFTER("frame", "only then is it known which slots are far")),
        PASS("commute-adds", hexagon_commute_adds, 1),
        PASS("guard-moves", hexagon_guard_moves, 1),
        PASS("rename-temporaries", hexagon_rename_temporaries, 1),
        PASS("pair-copies", hexagon_pair_copies, 1,
             AFTER("rename-temporaries", "that renames single registers"))),
    [ON_SCHEDULED_CODE] = PASSES(
        PASS("fit-loops", fit_loops_to_lines, 1),
        PASS("fill-packets", hexagon_fill_packets, 1,
             AFTER("packets", "it moves instructions across blocks into the slots that are left")),
        PASS("address-loops", hexagon_address_loops, 0),
        PASS("relax", hexagon_relax, 0,
             AFTER("address-loops", "a loop's set-up must reach its start too")),
        PASS("settle-vector-loads", hexagon_settle_vector_loads, 0,
             AFTER("relax", "that may cut a load from the packet that reads it"))),
};
// clang-format on
