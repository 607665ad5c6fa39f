/* A loop that only reads, until it finds something or has made its trips. The scalar loop makes the first few, since most searches
 * end soon. Vectors then pass over the elements in which it would find nothing, and it goes on from there. Each vector lies
 * at a multiple of its size, and the source loads its first element, so no added byte can fault. */
#include "analysis/trip_count.h"
#include "opt/vector/widener.h"

enum { LONGEST_SEARCH = 32 };
#define CHANCE_OF_FINDING 0.05f
#define CHANCE_OF_ENDING 0.7f

/* ---- The plan ---- */

static const char *why_load_stays(const Plan *plan, const Insn *access) {
    if (access->op != OP_LOAD) return "it stores, and has several ways out";
    if (access->block != plan->loop->header) return "it may leave before a load, which could then fault";
    bool is_alike = access->memory->size == plan->accesses.items[0]->memory->size && access->memory->size <= 4;
    return steps_by(plan, access, 1) && has_formula(plan, insn_input(access, 0)) && is_alike &&
                   access->memory->align >= access->memory->size
               ? NULL
               : "it has several ways out, and does not read its elements in order";
}

static bool is_chain(const Plan *plan) {
    EACH_LOOP_BLOCK (block, plan->function, plan->loop) {
        if (block_terminator(block)->op != OP_JUMP || (block != plan->loop->header && block->first->op == OP_PHI))
            return false;
        EACH (successor, block->successors)
            if (loop_contains(plan->loop, successor) && successor->order != block->order + 1 &&
                block != plan->nest.outer.latch)
                return false;
    }
    return true;
}

static const char *why_work_stays(const Plan *plan) {
    uint32_t length = 0;
    EACH_PLANNED_INSN (insn, plan) {
        if (++length > LONGEST_SEARCH) return "its body is too long";
        if (is_carrier(plan, insn) && !nest_stride(&plan->nest, insn_result(insn)).is_known)
            return "it has several ways out, and carries more than counters";
        if (!insn->result_count || insn->op == OP_PHI) continue;
        Type type = reg_type(plan->function, insn_result(insn));
        if (type_bits(type) > 32 || (insn->op != OP_LOAD && !insn_may_speculate(plan->function, insn)))
            return "it has several ways out, and does more than compare integers";
    }
    return NULL;
}

const char *plan_search(Plan *plan) {
    Function *function = plan->function;
    if (plan->loop->parent || function->optimise_size)
        return "it has several ways out, and such a loop mostly ends soon";
    if (!nest_analyse(function, plan->loop, &plan->nest) || !is_chain(plan))
        return "it has several ways out, and branches within";
    plan->accesses = nest_accesses(&plan->nest);
    const char *reason = plan->accesses.count ? why_work_stays(plan) : "it has no loads or stores";
    EACH (access, plan->accesses) reason = reason ? reason : why_load_stays(plan, access);
    if (reason) return reason;
    plan->ways = NEW_ARRAY(function->scratch, Way, plan->loop->end - plan->loop->header->order);
    EACH_LOOP_BLOCK (block, function, plan->loop) *way_of(plan, block) = (Way){plan->loop->header, false, true};
    if ((reason = plan_lanes(plan)) || (reason = plan_carried(plan)) || (reason = why_floats_stay(plan))) return reason;
    plan->count = build_trip_count(&plan->nest.outer, plan->known).count;
    if (!plan->count) return "its number of trips is not known when it starts";
    plan->most_lanes = function->machine->vectors->bits / 8 / plan->accesses.items[0]->memory->size;
    return known_maximum(plan->known, plan->count) > 4 * plan->most_lanes ? NULL : "it makes few trips";
}

/* ---- The vectors ---- */

static Reg finds_any(Widener *widener) {
    const Plan *plan = widener->plan;
    Builder *builder = &widener->builder;
    Reg all = 0;
    EACH_LOOP_BLOCK (block, plan->function, plan->loop) {
        const Insn *branch = block_terminator(block);
        if (block == plan->nest.outer.latch || block->successors.count == 1) continue;
        Reg leaves = vector_of(widener, insn_guard(branch)->reg);
        if ((insn_guard(branch)->condition == IF_TRUE) == loop_contains(plan->loop, branch->operands[0].block))
            leaves = build_not(builder, leaves);
        all = all ? build_binary(builder, OP_OR, all, leaves) : leaves;
    }
    return build_reduce(builder, OP_OR, all);
}

/* Ends the builder's block with the loop, and goes on after it. Returns the number of the first trip that it has not passed. */
static Reg pass_over(const Plan *plan, Builder *builder, Reg first) {
    Function *function = plan->function;
    uint32_t lanes = plan->most_lanes, count = plan->loop->end - plan->loop->header->order;
    Block *body = block_create(function), *latch = block_create(function), *exit = block_create(function);
    State *states = NEW_ARRAY(function->scratch, State, plan->carried.count);
    Widener widener = {plan,
                       {function, body, NULL, builder->location},
                       builder,
                       lanes,
                       .align = function->machine->vectors->bits / 8,
                       .states = states,
                       .blocks = NEW_ARRAY(function->scratch, Block *, count),
                       .masks = NEW_ARRAY(function->scratch, Reg, count)};
    widener.blocks[0] = body;
    body->record = add_vector_record(function, plan->loop->header->record, lanes);
    Reg trip = join_two(function, body, first, builder->block, 0, NULL),
        last = build_with(builder, OP_ADD, plan->count, -(int64_t)lanes - 1);
    EACH (carried, plan->carried)
        states[carried_at].value = counter_after(&widener.builder, &carried, carried.start, trip);
    widen_body(&widener);
    build_branch(&widener.builder, finds_any(&widener), exit, latch);
    body->odds = (Odds){.chance = CHANCE_OF_FINDING};
    widener.builder.block = latch;
    Reg next = build_with(&widener.builder, OP_ADD, trip, lanes);
    phi_add(function, reg_def(function, trip), next, latch);
    build_branch(&widener.builder, build_binary(&widener.builder, OP_ULE, next, last), body, exit);
    build_jump(builder, body);
    builder->block = exit;
    return join_two(function, exit, trip, body, next, latch);
}

/* Goes back to where the first array is aligned. The others must then be so too. Returns the trip to go on from. */
static Reg pass_over_if_aligned(const Plan *plan, Builder *builder) {
    Function *function = plan->function;
    Reg made = build_word(builder, plan->most_lanes), first = 0, drift = build_word(builder, 0);
    EACH (load, plan->accesses) {
        Reg address = build_value_on_trip(builder, plan, insn_input(load, 0), build_word(builder, 0));
        if (first) drift = build_binary(builder, OP_OR, drift, build_binary(builder, OP_XOR, first, address));
        else first = address;
    }
    uint32_t size = plan->accesses.items[0]->memory->size, within = size * plan->most_lanes - 1;
    Block *test = builder->block, *aligned = block_create(function), *join = block_create(function);
    build_branch(builder, build_with(builder, OP_EQ, build_with(builder, OP_AND, drift, within), 0), aligned, join);
    builder->block = aligned;
    Reg back = build_with(builder, OP_LSHR, build_with(builder, OP_AND, first, within), trailing_zeros(size)),
        passed = pass_over(plan, builder, build_binary(builder, OP_SUB, made, back));
    build_jump(builder, join);
    Reg trip = join_two(function, join, passed, builder->block, made, test);
    builder->block = join;
    return trip;
}

/* The scalar loop runs twice, and `pending` is what it has left over the first time. */
void shape_search(const Plan *plan) {
    Function *function = plan->function;
    Block *preheader = plan->nest.outer.preheader, *header = plan->loop->header, *latch = plan->nest.outer.latch,
          *exit = exit_after(plan->loop), *entry = block_create(function), *after = block_create(function);
    Builder before = builder_at_end(function, preheader),
            builder = {function, block_create(function), NULL, latch->last->location};
    Block *vectors = builder.block;
    Reg trip = pass_over_if_aligned(plan, &builder),
        is_long = build_with(&before, OP_UGT, plan->count, 3 * plan->most_lanes),
        first_trips = build_select(&before, is_long, build_word(&before, plan->most_lanes), plan->count),
        pending = join_two(function, entry, build_binary(&before, OP_SUB, plan->count, first_trips), preheader,
                           build_word(&before, 0), builder.block);
    EACH (carried, plan->carried)
        phi_input(carried.phi, preheader)->reg =
            join_two(function, entry, carried.start, preheader, counter_after(&builder, &carried, carried.start, trip),
                     builder.block);
    block_rename_predecessor(header, preheader, entry);
    count_scalar_trips(plan, entry,
                       join_two(function, entry, first_trips, preheader,
                                build_binary(&builder, OP_SUB, plan->count, trip), builder.block));
    build_jump(&builder, entry);
    block_retarget(preheader, header, entry);
    build_jump(&(Builder){.function = function, .block = entry}, header);
    block_retarget(latch, exit, after);
    block_rename_predecessor(exit, latch, after);
    builder.block = after;
    build_branch(&builder, build_with(&builder, OP_EQ, pending, 0), exit, vectors);
    after->odds = (Odds){.chance = CHANCE_OF_ENDING};
    header->record->is_fallback = true;
    /* The loop that this makes is none of the source's, so the module does not list its record. */
    entry->record = arena_copy(
        function->arena,
        &(LoopRecord){.function = header->record->function, .header = "", .likely_trips = 1, .hints.only_forced = true},
        sizeof(LoopRecord));
}
