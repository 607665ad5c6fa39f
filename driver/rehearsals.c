#include "driver/rehearsals.h"

#include "check/verify.h"
#include "driver/passes.h"
#include "driver/pipeline_loops.h"
#include "ir/compact.h"
#include "opt/loop/reshape.h"
#include "opt/vector/vectorise.h"
#include "sched/modulo/estimate.h"

/* A constant in memory is as large as several instructions, and takes one more for its address. */
static Estimate with_constants(Estimate estimate, const Module *module, uint32_t first) {
    for (uint32_t at = first; at < module->variables.count; at++)
        estimate.size += (float)module->variables.items[at].size / 4 + 1;
    return estimate;
}

static Estimate estimate_after(Function *excerpt, void (*latest)(Function *function)) {
    bool has_begun = false;
    uint32_t first_constant = excerpt->module->variables.count;
    EACH_STRETCH (stretch)
        EACH_PASS (pass, stretch, target_of(excerpt)) {
            arena_reset(excerpt->scratch);
            if (pass->run == pipeline_loops)
                return with_constants(estimate_function(excerpt), excerpt->module, first_constant);
            if (has_begun && pass->run != compact_code && pass->run != verify_function) pass->run(excerpt);
            has_begun |= pass->run == latest;
        }
    fail_internally(excerpt->diagnostics, "the list of passes has no pipeliner");
}

static Estimate estimate_rolled(Function *excerpt) { return estimate_after(excerpt, reroll_loops); }
static Estimate estimate_unpacked(Function *excerpt) { return estimate_after(excerpt, unpack_vectors); }
static Estimate estimate_nest_in_lanes(Function *excerpt) { return estimate_after(excerpt, vectorise_nests); }
static Estimate estimate_in_lanes(Function *excerpt) { return estimate_after(excerpt, vectorise_inner_loops); }
static Estimate estimate_ordered(Function *excerpt) { return estimate_after(excerpt, order_nests); }
static Estimate estimate_jammed(Function *excerpt) { return estimate_after(excerpt, jam_loops); }
static Estimate estimate_unrolled(Function *excerpt) { return estimate_after(excerpt, unroll_loops); }

void order_nests(Function *function) { interchange_loops(function, estimate_ordered); }
void jam_loops(Function *function) { reshape_loops(function, true, estimate_jammed); }
void unroll_loops(Function *function) { reshape_loops(function, false, estimate_unrolled); }
void reroll_loops(Function *function) { roll_loops(function, estimate_rolled); }
void unpack_vectors(Function *function) { unpack_loops(function, estimate_unpacked); }
void vectorise_nests(Function *function) { vectorise_loops(function, true, estimate_nest_in_lanes); }
void vectorise_inner_loops(Function *function) { vectorise_loops(function, false, estimate_in_lanes); }
