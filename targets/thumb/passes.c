/* Thumb's own passes, at the points of driver/passes.c. */
#include "targets/thumb/thumb.h"

// clang-format off
const TargetPasses thumb_passes = {
    [ON_WHOLE_VECTORS] = PASSES(
        PASS("complex", thumb_combine_complex, 0)),
    [ON_SELECTED_CODE] = PASSES(
        PASS("mask-tails", thumb_mask_tails, 1),
        PASS("simplify-vectors", thumb_simplify_vectors, 1,
             AFTER("mask-tails", "that takes away the masks that the loop itself applies")),
        PASS("share-flags", thumb_share_flags, 1),
        PASS("guard-choices", thumb_guard_choices, 1,
             AFTER("share-flags", "a load and the choice that reads it must share one comparison")),
        PASS("expand-choices", thumb_expand_choices, 0,
             AFTER("guard-choices", "it takes the choices that are left")),
        PASS("float-moves", thumb_simplify_float_moves, 1),
        PASS("pair-accesses", thumb_pair_accesses, 1)),
    [ON_PIPELINED_CODE] = PASSES(
        PASS("plain-counters", thumb_count_in_registers, 1)),
    [ON_ALLOCATED_CODE] = PASSES(
        PASS("renumber", thumb_renumber, 0),
        PASS("far-slots", thumb_reach_far_slots, 0,
             AFTER("frame", "only then is it known which slots are far")),
        PASS("shield-from-tails", thumb_shield_from_tails, 0,
             AFTER("allocate", "a loop's own mask would also apply to the allocator's moves and spills"))),
    [ON_SCHEDULED_CODE] = PASSES(
        PASS("fill-stalls", thumb_fill_stalls, 1),
        PASS("uncounted-loops", thumb_end_uncounted_loops, 1),
        PASS("join-accesses", thumb_join_accesses, 1),
        PASS("list-accesses", thumb_list_accesses, 1,
             AFTER("join-accesses", "that brings neighbouring words together")),
        PASS("safeguards", thumb_add_safeguards, 0,
             AFTER("list-accesses", "nothing may move into their sequences")),
        PASS("fold-zero-tests", thumb_fold_zero_tests, 0,
             AFTER("uncounted-loops", "`cbz` jumps only forwards, or over an `le`")),
        PASS("form-blocks", thumb_form_blocks, 0,
             AFTER("fold-zero-tests", "a folded test no longer keeps the flags alive")),
        PASS("loop-starts", thumb_settle_loop_starts, 0),
        PASS("pool-literals", thumb_pool_literals, 0,
             AFTER("form-blocks", "it measures the code")),
        PASS("relax", thumb_relax, 0,
             AFTER("pool-literals", "a branch must reach over the pools"))),
};
// clang-format on
