#include "sched/modulo/expand.h"

#include "ir/cfg.h"
#include "sched/modulo/rounds.h"

static Insn *note_generic(Expander *expander, Insn *insn) {
    PUSH(expander->function->scratch, expander->out.generic, insn);
    return insn;
}

static Reg build_counted(Expander *expander, Opcode op, Reg value, int64_t constant) {
    Reg result = build_with(&expander->builder, op, value, constant);
    if (result != value) note_generic(expander, reg_def(expander->function, result));
    return result;
}

/* Ends a block with a jump that is taken if a count has this value. */
static void build_exit(Expander *expander, Reg count, int32_t value, Block *exit, Block *otherwise, float probability) {
    build_branch(&expander->builder, build_counted(expander, OP_EQ, count, value), exit, otherwise);
    note_generic(expander, expander->builder.block->last->previous);
    expander->builder.block->odds = (Odds){.chance = probability};
}

static void emit_prologue(Expander *expander, RoundState *state) {
    for (int32_t begun = 1; begun < expander->stages; begun++) {
        rounds_emit_next(expander, state, INT32_MAX);
        if (!expander->out.count || begun == expander->stages - 1) continue;
        Block *early = block_create(expander->function), *next = block_create(expander->function);
        build_exit(expander, expander->out.count, begun, early, next, 0.05f);
        rounds_emit_epilogue(expander, rounds_copy_state(expander, state), early);
        expander->builder.block = next;
    }
}

/* The rounds that are left for the kernel and for what follows it. */
static Reg rounds_left(Expander *expander) {
    int32_t begun = expander->schedule->has_no_prologue ? 0 : expander->stages - 1;
    return expander->out.count ? build_counted(expander, OP_ADD, expander->out.count, -begun)
                               : build_word(&expander->builder, expander->out.plain->expected_trips - begun);
}

/* Returns whether the kernel may be passed by. */
static bool enter_kernel(Expander *expander, const Insn *start, Reg rounds, Block *kernel, Block *after) {
    Builder *builder = &expander->builder;
    const ModuloSchedule *schedule = expander->schedule;
    int64_t exact;
    Reg passes = reg_is_constant(expander->function, rounds, &exact)
                     ? build_word(builder, (uint32_t)exact / schedule->unrolling)
                     : build_counted(expander, OP_LSHR, rounds, trailing_zeros(schedule->unrolling));
    bool may_pass = expander->out.count && passes != expander->out.count,
         tests = may_pass && target_of(expander->function)->loops.has_test;
    Operand operands[] = {operand_use(passes), start->operands[1], start->operands[2],
                          tests ? operand_block(after) : operand_immediate(expander->stages)};
    Insn *own = note_generic(expander, build_insn(builder, tests ? OP_LOOP_TEST : OP_LOOP_START, operands,
                                                  3 + (tests || schedule->has_no_prologue)));
    if (schedule->has_no_prologue)
        insn_add_operand(expander->function, own, operand_def(target_of(expander->function)->loops.filled_predicate));
    if (may_pass && !tests)
        build_exit(expander, schedule->unrolling > 1 ? passes : expander->out.count,
                   schedule->unrolling > 1 ? 0 : expander->stages - 1, after, kernel, 0.1f);
    else build_jump(builder, kernel);
    builder->block->odds = (Odds){.chance = may_pass ? 0.1f : 0};
    return may_pass;
}

/* A forwarded copy gives one value two names, and so two phis. */
static void merge_twin_phis(Function *function, Block *kernel) {
    EACH_PHI (phi, kernel)
        for (const Insn *earlier = phi->previous; earlier; earlier = earlier->previous) {
            if (!operands_equal(&phi->operands[1], &earlier->operands[1]) ||
                !operands_equal(&phi->operands[3], &earlier->operands[3]))
                continue;
            insn_replace(function, phi, insn_result(earlier));
            break;
        }
}

/* The rounds that an unrolled kernel leaves over. Wherever they stop, one epilogue follows. */
static void emit_leftover_rounds(Expander *expander, RoundState state, Reg rounds, Block *block) {
    Function *function = expander->function;
    uint32_t unrolling = expander->schedule->unrolling;
    int64_t exact;
    expander->builder.block = block;
    if (reg_is_constant(function, rounds, &exact) || unrolling == 1) {
        for (uint32_t left = (uint32_t)exact % unrolling; left; left--) rounds_emit_next(expander, &state, INT32_MAX);
        rounds_emit_epilogue(expander, state, block);
        return;
    }
    Block *epilogue = block_create(function);
    RoundState merged = rounds_merge_state(expander, &state, epilogue);
    Reg left = build_counted(expander, OP_AND, rounds, unrolling - 1);
    for (uint32_t done = 0; done + 1 < unrolling; done++) {
        Block *next = block_create(function);
        rounds_feed_state(expander, &merged, &state, expander->builder.block);
        build_exit(expander, left, (int32_t)done, epilogue, next, 1.0f / (float)(unrolling - done));
        expander->builder.block = next;
        rounds_emit_next(expander, &state, INT32_MAX);
    }
    rounds_feed_state(expander, &merged, &state, expander->builder.block);
    build_jump(&expander->builder, epilogue);
    rounds_emit_epilogue(expander, merged, epilogue);
}

static void emit_kernel(Expander *expander, const RoundState *entering, const Insn *start) {
    Function *function = expander->function;
    const ModuloSchedule *schedule = expander->schedule;
    Block *prologue = expander->builder.block, *kernel = block_create(function), *after = block_create(function);
    Reg rounds = rounds_left(expander);
    bool may_pass = enter_kernel(expander, start, rounds, kernel, after);
    kernel->kernel = (KernelRecord){schedule->interval, schedule->stages, schedule->unrolling};
    kernel->expected_trips = expander->out.plain->expected_trips;
    kernel->record = expander->out.plain->record;
    RoundState top = rounds_merge_state(expander, entering, kernel), bottom = rounds_copy_state(expander, &top);
    expander->builder.block = kernel;
    for (uint32_t copy = 0; copy < schedule->unrolling; copy++) rounds_emit_next(expander, &bottom, INT32_MAX);
    Insn *end = insn_clone(function, block_terminator(expander->out.plain));
    end->operands[0].block = kernel;
    insn_insert(kernel, NULL, end);
    build_jump(&expander->builder, after);
    rounds_feed_state(expander, &top, entering, prologue);
    rounds_feed_state(expander, &top, &bottom, kernel);
    merge_twin_phis(function, kernel);
    RoundState leaving = rounds_merge_state(expander, entering, after);
    rounds_feed_state(expander, &leaving, &bottom, kernel);
    if (may_pass) rounds_feed_state(expander, &leaving, entering, prologue);
    emit_leftover_rounds(expander, leaving, rounds, after);
}

/* An unrolled kernel that would make a single pass needs no loop. */
static bool emit_straight(Expander *expander, RoundState state) {
    uint32_t rounds = expander->out.plain->expected_trips - (expander->stages - 1),
             unrolling = expander->schedule->unrolling;
    if (expander->out.count || unrolling == 1 || rounds >= 2 * unrolling) return false;
    while (rounds--) rounds_emit_next(expander, &state, INT32_MAX);
    rounds_emit_epilogue(expander, state, expander->builder.block);
    return true;
}

/* The kernel has a start of its own. A LOOP_TEST leaves its branch behind. */
static void remove_start(Expander *expander, Insn *start) {
    if (start->op == OP_LOOP_TEST) {
        expander->builder = builder_before(expander->function, start);
        Reg is_zero = build_with(&expander->builder, OP_EQ, start->operands[0].reg, 0);
        Insn *test = note_generic(expander, reg_def(expander->function, is_zero));
        test->operands[1] = start->operands[0];
        note_generic(expander, build_insn(&expander->builder, OP_JUMP,
                                          OPERANDS(start->operands[3], operand_guard(is_zero, IF_TRUE))));
    }
    insn_remove(start);
}

Expansion expand_schedule(const DepGraph *graph, const ModuloSchedule *schedule, Block *from, Insn *start,
                          const bool *outlives) {
    Function *function = graph->function;
    Block *plain = graph->nodes[0].insn->block, *exit = plain->last->operands[0].block;
    Expander expander = {.function = function,
                         .graph = graph,
                         .schedule = schedule,
                         .stages = (int32_t)schedule->stages,
                         .out = {.plain = plain,
                                 .from = from,
                                 .entry = block_create(function),
                                 .stages = schedule->stages,
                                 .unrolling = schedule->unrolling}};
    expander.out.join = block_create(function);
    remove_start(&expander, start);
    expander.builder = (Builder){.function = function, .block = expander.out.join, .location = start->location};
    build_jump(&expander.builder, exit);
    expander.builder.block = expander.out.entry;
    if (!plain->has_exact_trips) {
        expander.out.count = reg_create(function, TYPE_I32);
        build_insn(&expander.builder, OP_COPY, OPERANDS(operand_def(expander.out.count), start->operands[0]));
    }
    rounds_collect_values(&expander, outlives);
    RoundState state = rounds_first_state(&expander);
    if (schedule->has_no_prologue || schedule->stages == 1) rounds_skip_prologue(&expander, &state);
    else emit_prologue(&expander, &state);
    if (!emit_straight(&expander, state)) emit_kernel(&expander, &state, start);
    block_retarget(from, plain, expander.out.entry);
    block_rename_predecessor(exit, plain, expander.out.join);
    return expander.out;
}
