#include "ir/measurements.h"

#include "ir/cfg.h"

/* Other input may go the other way. */
#define LEAST_CHANCE 0.002f
#define HOT_SHARE 0.005f
#define HEAT 8.0f

void weigh_part(const Function *function, Block *block, int32_t whole, uint64_t part) {
    const Measurements *measured = function->measurements;
    int32_t name = block->odds.source =
        whole ? (int32_t)(hash_mix(hash_mix(0, (uint32_t)whole), part) % INT32_MAX) + 1 : 0;
    if (!measured || !name) return;
    float taken = (float)map_get(&measured->taken, name), passed = (float)map_get(&measured->passed, name);
    if (taken + passed > 0)
        block->odds.chance = MIN(MAX((taken + 0.25f) / (taken + passed + 0.5f), LEAST_CHANCE), 1 - LEAST_CHANCE);
}

/* How far the counter that ends the loop moves on each trip, or 0. */
static uint32_t counter_step(const Function *function, const Loop *loop) {
    const Block *latch = loop_latch(loop);
    const Operand *guard = latch ? insn_guard(block_terminator(latch)) : NULL;
    const Insn *test = guard ? reg_def(function, guard->reg) : NULL,
               *step = test && insn_is(test, IS_COMPARISON) ? reg_def_if(function, insn_input(test, 0), OP_ADD) : NULL;
    int64_t size;
    return step && reg_is_constant(function, insn_input(step, 1), &size) ? (uint32_t)magnitude((int32_t)size) : 0;
}

void weigh_input(Function *function) {
    const Measurements *measured = function->measurements;
    EACH (block, function->blocks)
        if (block->successors.count > 1) weigh_part(function, block, 1, block_at);
    EACH (loop, function->loops) {
        LoopRecord *record = loop_record(function, loop);
        record->origin = loop_at + 1, record->input_step = counter_step(function, loop);
        uint64_t runs = measured ? map_get(&measured->runs, record->origin) : 0;
        if (runs) record->measured_trips = MAX((float)map_get(&measured->trips, record->origin) / (float)runs, 1);
    }
    if (!measured) return;
    if (measured->share >= HOT_SHARE) function->heat = HEAT;
    cfg_estimate_frequencies(function);
}

/* NULL unless it is a conditional jump. */
static const Block *target_of_branch(const Insn *jump) {
    if (jump->op == OP_LOOP_TEST) return jump->operands[3].block;
    return jump->op == OP_LOOP_END || (jump->op == OP_JUMP && insn_guard(jump)) ? jump->operands[0].block : NULL;
}

FinalBranches find_final_branches(Arena *arena, const Function *function) {
    FinalBranches branches = {0};
    EACH (block, function->blocks)
        EACH_TERMINATOR (jump, block)
            if (target_of_branch(jump))
                PUSH(arena, branches, (FinalBranch){jump, target_of_branch(jump)->order <= block->order});
    return branches;
}

/* A run of the input's loop may go through a main loop, its remainder or both. So its runs are taken to be those of the busier. */
static void count_trips(Arena *arena, Measurements *measurements, const LoopRecord *record, uint64_t passes,
                        uint64_t runs) {
    uint64_t iterations = passes * record->unrolling + runs * (record->stages - 1);
    uint64_t *most_runs = map_at(arena, &measurements->runs, record->origin);
    *most_runs = MAX(*most_runs, runs);
    *map_at(arena, &measurements->trips, record->origin) += iterations * MAX(record->lanes, 1) * MAX(record->copies, 1);
}

void count_final_branch(Arena *arena, Measurements *measurements, const Insn *jump, uint64_t taken, uint64_t passed) {
    const Block *block = jump->block;
    int32_t name = (jump == block_terminator(block) ? block->odds : block->second_odds).source;
    *map_at(arena, &measurements->taken, magnitude(name)) += name < 0 ? passed : taken;
    *map_at(arena, &measurements->passed, magnitude(name)) += name < 0 ? taken : passed;
    const LoopRecord *record = record_around(jump);
    /* On a core without hardware loops, a plain jump ends a counted one. */
    if (record && record->origin &&
        (jump->op == OP_LOOP_END || (record->trips && target_of_branch(jump) == block->loop->header)))
        count_trips(arena, measurements, record, taken + passed, passed);
}
