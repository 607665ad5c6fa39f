#include "check/validate/validate.h"

#include "check/validate/llvm_bridge.h"
#include "check/validate/passage.h"
#include "check/validate/steering.h"
#include "check/validate/trial.h"
#include "ir/copy.h"
#include "ir/dead_code.h"
#include "isel/passes.h"
#include <stdio.h> // DEBUG

/* Steps of both sides count. A trial also costs some for starting. */
enum { LEAST_STEPS = 6000, STEPS_PER_INSN = 2000, STEPS_OF_START = 40, STEPS_FOR_ONE_END = 1 << 20 };
enum { LEAST_TRIALS = 40, TRIALS_WITHOUT_NEWS = 200, LONG_TRIALS_TO_LEARN = 3 };

struct Validator {
    const Function *final;
    const char *obstacle;
    Addresses addresses;
    Taste taste;
    Steering steering;
    Run source, code;
    Trial trial;
    uint64_t step_limit;
};

static bool has_frame(const Function *function) { return function->frame.anchor; }

/* Intrinsics mean what they are selected as, and the final code what it is encoded as. */
static const Function *runnable(const Function *function) {
    Function *copy = function_copy(function);
    if (!copy->is_selected) select_opaque_instructions(copy);
    if (has_frame(copy)) target_of(copy)->behaviour.decode(copy);
    return copy;
}

static void prepare_run(Run *run, Side side, const Function *function, const Addresses *addresses) {
    *run = (Run){.side = side,
                 .function = function,
                 .addresses = addresses,
                 .has_frame = has_frame(function),
                 .has_run = NEW_ARRAY(function->arena, bool, function->block_count)};
    if (addresses) run_create_registers(run);
}

static const char *obstacle_in(const Function *source) {
    enum { MOST_BYTES = 1 << 26 };
    uint64_t bytes = 0;
    EACH (info, source->registers) {
        if (type_bits(info.type) > WIDEST_INTEGER) return "it has an integer of more than 512 bits";
        bytes += place_of_type(source, info.type, NULL).size;
    }
    if (source->machine->has_long_calls && source->module->is_position_independent)
        return "it is position-independent and has long calls";
    return bytes > MOST_BYTES ? "its vectors are too large" : NULL;
}

/* An intrinsic whose result turns out to be unused may be dropped, and so may its lanes past the end of a loop. */
static bool keeps_saturation(const Function *source, const Function *code) {
    if (code->masked_lanes) return false;
    Map kept = {0};
    EACH_FUNCTION_INSN (insn, code)
        if (insn->flags & INSN_ANCHORED) ++*map_at(code->scratch, &kept, insn->op);
    EACH_FUNCTION_INSN (insn, source)
        if (insn->flags & INSN_ANCHORED && !(*map_at(code->scratch, &kept, insn->op))--) return false;
    return true;
}

Validator *validator_create(const Atlas *atlas, const Function *source, const Function *code) {
    Validator *validator = NEW(code->arena, Validator);
    validator->final = code;
    validator->addresses.atlas = atlas;
    if ((validator->obstacle = obstacle_in(source))) return validator;
    source = runnable(source);
    remove_dead_code((Function *)source);
    prepare_run(&validator->source, SOURCE, source, NULL);
    const Passage *own = passage_of(&validator->source, NULL);
    validator->obstacle =
        own->obstacle ? own->obstacle : addresses_lay_out(&validator->addresses, source, code, own->stack_size);
    if (validator->obstacle) return validator;
    prepare_run(&validator->source, SOURCE, source, &validator->addresses);
    prepare_run(&validator->code, CODE, runnable(code), &validator->addresses);
    validator->taste = taste_of(source);
    validator->steering = steering_start(source, &validator->taste);
    validator->source.steering = &validator->steering;
    validator->trial = (Trial){&validator->source, &validator->code, &validator->taste,
                               .keeps_saturation = keeps_saturation(source, code)};
    return validator;
}

typedef struct {
    uint64_t budget, spent;
    uint32_t latest_news, long_trials;
    bool has_compared, has_ended;
    const char *why; /* the latest trial that compared nothing stopped */
} Progress;

static bool has_run_all(const Run *run) { return run->blocks_run == run->function->blocks.count; }

/* A function whose loops have long, constant counts gets one chance to finish. */
static bool should_go_on(const Validator *validator, const Progress *progress) {
    uint32_t trials = validator->steering.trials;
    if (progress->spent >= progress->budget)
        return !progress->has_ended && 2 * progress->long_trials > trials && progress->spent < STEPS_FOR_ONE_END;
    if (trials < LEAST_TRIALS || steering_has_ideas(&validator->steering)) return true;
    return !has_run_all(&validator->code) && trials - progress->latest_news < TRIALS_WITHOUT_NEWS;
}

static void try_next(Validator *validator, Progress *progress) {
    Run *source = &validator->source, *code = &validator->code;
    Trial *trial = &validator->trial;
    uint32_t blocks = source->blocks_run + code->blocks_run;
    trial_run(trial, steering_next(&validator->steering), validator->step_limit);
    bool has_news = blocks != source->blocks_run + code->blocks_run, is_long = source->steps > source->step_limit;
    if (getenv("VD"))
        fprintf(stderr, "DEBUG %s t%u seed %u/%d steps %lu %lu news %d %u/%u q %u %u: %s b%u\n",
                source->function->diagnostics->function, validator->steering.trials,
                (int)validator->steering.plan->seed, !!validator->steering.plan->earlier, source->steps, code->steps,
                has_news, code->blocks_run, code->function->blocks.count,
                validator->steering.urgent.ideas.count - validator->steering.urgent.taken,
                validator->steering.boundaries.ideas.count - validator->steering.boundaries.taken, trial->ending.why,
                source->block->id);
    progress->spent += STEPS_OF_START + source->steps + code->steps;
    progress->has_compared |= trial->memory.events > 0;
    progress->has_ended |= !trial->ending.why;
    if (!trial->memory.events) progress->why = trial->ending.why;
    if (has_news) progress->latest_news = validator->steering.trials;
    if (trial->ending.is_difference) return;
    if (has_news) steering_keep(&validator->steering, &trial->chooser);
    else if (trial->ending.why && !trial->memory.events) steering_drop_ideas(&validator->steering);
    if (!is_long || steering_shorten(&validator->steering, &trial->chooser)) return;
    progress->long_trials++;
    bool may_be_longer = !progress->has_ended || validator->step_limit < progress->budget / 16;
    if (may_be_longer && progress->long_trials >= LONG_TRIALS_TO_LEARN)
        validator->step_limit *= progress->has_ended ? 2 : 4, validator->steering.again = validator->steering.plan;
}

Verdict validator_judge(Validator *validator) {
    const Function *final = validator->final;
    Verdict verdict = {.obstacle = validator->obstacle, .blocks = final->blocks.count};
    if (verdict.obstacle) return verdict;
    uint64_t size = count_insns(validator->source.function) + count_insns(final);
    Progress progress = {.budget = LEAST_STEPS + STEPS_PER_INSN * size / 2};
    validator->step_limit = LEAST_STEPS / 8 + 4 * size;
    const Trial *trial = &validator->trial;
    do try_next(validator, &progress);
    while (!trial->ending.is_difference && should_go_on(validator, &progress));
    if (trial->ending.is_difference) {
        const char *inputs = trial_inputs(trial);
        verdict.difference =
            arena_format(final->arena, "%s%s%s", trial->ending.why, *inputs ? "; the inputs are:" : "", inputs);
    }
    if (!progress.has_compared) verdict.obstacle = progress.why;
    EACH (block, final->blocks)
        if (progress.has_compared && validator->code.has_run[block->id]) verdict.blocks_run++;
        else PUSH(final->arena, verdict.unreached, block->id);
    return verdict;
}

bool validator_accepts(Validator *validator, const Function *stage) {
    Run run;
    prepare_run(&run, CODE, runnable(stage), &validator->addresses);
    validator->trial.code = &run;
    validator->source.steering = NULL;
    trial_run(&validator->trial, validator->steering.plan, validator->step_limit);
    validator->trial.code = NULL;
    return !validator->trial.ending.is_difference;
}
