#include "check/validate/validate.h"

#include "check/validate/llvm_bridge.h"
#include "check/validate/passage.h"
#include "check/validate/steering.h"
#include "check/validate/trial.h"
#include "ir/copy.h"
#include "ir/dead_code.h"
#include "isel/passes.h"

/* Steps of both sides count. A trial also costs some for starting. */
enum {
    LEAST_STEPS = 6000,
    STEPS_PER_INSN = 600,
    STEPS_PER_FIRST_INSN = 1400,
    FIRST_INSNS = 600,
    STEPS_OF_START = 40,
    STEPS_FOR_ONE_END = 1 << 20
};
enum { LEAST_TRIALS = 60, TRIALS_WITHOUT_NEWS = 400, FIRST_PATIENCE = 3, PATIENCE_GROWTH = 3, PATIENT_SHARE = 12 };

struct Validator {
    const Function *final;
    const char *obstacle;
    Addresses addresses;
    Taste taste;
    Steering steering;
    Run source, code;
    Trial trial;
    uint64_t step_limit;
    uint8_t *edges_seen; /* beside the code's counts: a bit for each size of count */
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
    EACH_FUNCTION_INSN (insn, source)
        if (insn_is_assembly(insn))
            EACH_REGISTER (operand, insn)
                if (operand->fixed == target_of(source)->stack_pointer) return "its assembly sets the stack pointer";
    if (source->machine->has_long_calls && has_relative_tables(source->module))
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

static bool adds_saturation(const Function *source, const Function *code) {
    Map known = {0};
    EACH_FUNCTION_INSN (insn, source)
        if (insn->flags & INSN_ANCHORED) *map_at(code->scratch, &known, insn->op) = true;
    EACH_FUNCTION_INSN (insn, code)
        if (insn->flags & INSN_ANCHORED && !map_get(&known, insn->op)) return true;
    return false;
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
    uint32_t edges = 1u << bit_length(8 * validator->code.function->block_count);
    validator->code.edge_counts = NEW_ARRAY(code->arena, uint16_t, edges), validator->code.edge_mask = edges - 1;
    validator->edges_seen = NEW_ARRAY(code->arena, uint8_t, edges);
    validator->taste = taste_of(source);
    validator->steering = steering_start(source, &validator->taste);
    validator->source.steering = &validator->steering;
    validator->trial =
        (Trial){&validator->source, &validator->code, &validator->taste,
                .keeps_saturation = keeps_saturation(source, code), .adds_saturation = adds_saturation(source, code)};
    return validator;
}

typedef struct {
    uint64_t budget, spent, usual_limit;
    uint32_t latest_news, long_trials, next_patience;
    bool has_compared, has_ended, is_patient;
    const char *why; /* the latest trial that compared nothing stopped */
} Progress;

/* Counts go by 1, 2, 3 and then by powers of two. */
static bool take_edge_news(Validator *validator) {
    const Run *code = &validator->code;
    bool has_news = false;
    for (uint32_t at = 0; at <= code->edge_mask; at++) {
        uint32_t count = code->edge_counts[at];
        if (!count) continue;
        uint8_t size = 1 << MIN(count <= 3 ? count - 1 : bit_length(count), 7);
        has_news |= !(validator->edges_seen[at] & size);
        validator->edges_seen[at] |= size, code->edge_counts[at] = 0;
    }
    return has_news;
}

static bool should_go_on(const Validator *validator, const Progress *progress) {
    uint32_t trials = validator->steering.trials;
    if (progress->spent >= progress->budget) return progress->is_patient;
    if (trials < LEAST_TRIALS || steering_has_ideas(&validator->steering)) return true;
    bool has_run_all = validator->code.blocks_run == validator->final->blocks.count;
    return trials - progress->latest_news < (has_run_all ? LEAST_TRIALS : TRIALS_WITHOUT_NEWS);
}

static uint64_t limit_for(const Progress *progress, const Plan *plan) {
    uint64_t limit = MAX(progress->usual_limit, plan->steps);
    if (!progress->is_patient) return limit;
    bool is_last_hope = !progress->has_ended && progress->long_trials == FIRST_PATIENCE * PATIENCE_GROWTH;
    return MAX(limit, is_last_hope ? STEPS_FOR_ONE_END : progress->budget / PATIENT_SHARE);
}

/* A trial that ran for too long is made shorter. Now and then it gets more steps, since its counts may be constant. */
static void follow_long_trial(Validator *validator, Progress *progress, bool has_news) {
    Steering *steering = &validator->steering;
    bool was_patient = progress->is_patient;
    progress->is_patient = false;
    if (!was_patient && steering_shorten(steering, &validator->trial.chooser)) return;
    bool is_due = !was_patient && ++progress->long_trials == progress->next_patience;
    if (is_due) progress->next_patience *= PATIENCE_GROWTH;
    progress->is_patient = is_due || (has_news && !was_patient);
    if (progress->is_patient) steering->again = steering->plan;
    else steering_escape(steering);
}

static void try_next(Validator *validator, Progress *progress) {
    Run *source = &validator->source, *code = &validator->code;
    Steering *steering = &validator->steering;
    Trial *trial = &validator->trial;
    uint32_t blocks = source->blocks_run + code->blocks_run;
    const Plan *plan = steering_next(steering);
    trial_run(trial, plan, validator->step_limit = limit_for(progress, plan));
    bool has_news = take_edge_news(validator) || blocks != source->blocks_run + code->blocks_run;
    bool is_long = source->steps > source->step_limit;
    progress->spent += MIN(STEPS_OF_START + source->steps + code->steps, progress->budget / PATIENT_SHARE);
    if (trial->ending.is_difference) return;
    if (progress->is_patient && !is_long) steering_note_steps(steering, 2 * source->steps);
    if (progress->is_patient && !is_long && !progress->has_ended) progress->usual_limit = 2 * source->steps;
    progress->has_compared |= trial->memory.events > 0, progress->has_ended |= !trial->ending.why;
    if (trial->memory.events) steering_confirm(steering);
    else progress->why = trial->ending.why;
    if (has_news) progress->latest_news = steering->trials, steering_keep(steering, &trial->chooser);
    else if (!trial->memory.events) steering_drop_ideas(steering);
    if (is_long) follow_long_trial(validator, progress, has_news);
    else progress->is_patient = false;
}

/* The trials of a large function each see only a part of it, and so cost less for its size. */
static uint64_t budget_for(uint64_t size) {
    return LEAST_STEPS + STEPS_PER_INSN * size + STEPS_PER_FIRST_INSN * MIN(size, FIRST_INSNS);
}

Verdict validator_judge(Validator *validator) {
    const Function *final = validator->final;
    Verdict verdict = {.obstacle = validator->obstacle, .blocks = final->blocks.count};
    if (verdict.obstacle) return verdict;
    uint64_t size = count_insns(validator->source.function) + count_insns(final);
    Progress progress = {
        .budget = budget_for(size), .usual_limit = LEAST_STEPS / 8 + 4 * size, .next_patience = FIRST_PATIENCE};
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
