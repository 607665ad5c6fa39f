/* Rolls up a loop that comes unrolled, so that its shape can be chosen for the core. */
#include "analysis/alias.h"
#include "analysis/trip_count.h"
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/loop/excerpt.h"
#include "opt/loop/remainder.h"
#include "opt/loop/reshape.h"
#include "opt/passes.h"

enum {
    MOST_COPIES = 32,
    LONGEST_BODY = 1000,
    WRAP_FLAGS = INSN_NO_SIGNED_WRAP | INSN_NO_UNSIGNED_WRAP | INSN_IN_BOUNDS
};
#define TRIPS_OF_UNROLLED_LOOP 10.0f

typedef struct {
    Likeness likeness;
    Remainder remainder; /* its guard is NULL if none goes into the loop */
    Reg count;           /* of the rolled loop; 0 if each copy has its own exit */
    Block *exit;
    bool is_bounded; /* by the object that it walks, so its count is not 0 */
} Roll;

typedef struct {
    Function *function;
    KnownBitsTable known;
    Map renamed; /* by a value of a loop: what stands for it afterwards */
    VECTOR(Roll) rolls;
} Roller;

/* ---- Finding ---- */

static Block *way_out(const Loop *loop, const Block *block) {
    Block *const *ways = block->successors.items;
    return block->successors.count == 2 && block_terminator(block)->op == OP_JUMP &&
                   loop_contains(loop, ways[0]) != loop_contains(loop, ways[1])
               ? ways[loop_contains(loop, ways[0])]
               : NULL;
}

static Operand exit_guard(const Block *block, const Block *exit) {
    const Insn *branch = block_terminator(block);
    return operand_guard(insn_guard(branch)->reg, insn_guard(branch)->condition ^ (branch->operands[0].block != exit));
}

/* A source that unrolls a loop counts the groups, and not the elements. */
static void set_counter_aside(Likeness *likeness, const Insn *test) {
    const Function *function = likeness->loop.function;
    const Block *body = likeness->loop.latch;
    EACH_PHI (phi, body) {
        const Insn *step = reg_def_if(function, phi_input(phi, body)->reg, OP_ADD);
        bool is_idle = step && insn_input(step, 0) == insn_result(phi) &&
                       reg_def_if(function, insn_input(step, 1), OP_CONSTANT) &&
                       (insn_reads(test, insn_result(step)) || insn_reads(test, insn_result(phi)));
        for (const Insn *insn = body->first; is_idle && insn; insn = insn->next)
            is_idle = insn == phi || insn == step || insn == test ||
                      (!insn_reads(insn, insn_result(phi)) && !insn_reads(insn, insn_result(step)));
        if (is_idle) likeness->counter = phi, likeness->countdown = step;
    }
}

static bool find_counted(Roller *roller, Roll *roll) {
    Likeness *likeness = &roll->likeness;
    const AffineLoop *loop = &likeness->loop;
    InsnVector list = {0};
    const Insn *test = reg_def(loop->function, exit_guard(loop->latch, roll->exit).reg);
    bool has_groups = counts_whole_groups(loop, &roll->remainder);
    if (!has_groups) set_counter_aside(likeness, test);
    likeness_read(likeness, loop->latch, test, &list);
    uint32_t copies = has_groups ? roll->remainder.copies : MIN(list.count, MOST_COPIES);
    while (copies > 1 && !likeness_divide(likeness, list, copies)) copies = has_groups ? 0 : copies - 1;
    if (has_groups && loop->function->options.rerolls_marked_loops)
        loop_record(loop->function, loop->loop)->likely_trips = TRIPS_OF_UNROLLED_LOOP;
    if (copies < 2) return false;
    if (!roller->known.function) roller->known = known_bits_analyse(roller->function);
    if (has_groups && remainder_follows(likeness, &roller->known, &roll->remainder))
        return (roll->count = roll->remainder.count);
    roll->remainder.guard = NULL;
    Reg trips = build_trip_count(loop, &roller->known).count;
    /* The new counter goes down to zero, so 0 can stand for 2^32. */
    roll->is_bounded = walks_through_object(loop);
    if (!trips || (known_maximum(&roller->known, trips) * copies > UINT64_C(1) << 32 && !roll->is_bounded))
        return false;
    Builder builder = builder_at_end(loop->function, loop->preheader);
    return (roll->count = build_with(&builder, OP_MUL, trips, copies));
}

static bool exits_alike(const Roll *roll, const Block *block, uint32_t copy) {
    const Likeness *likeness = &roll->likeness;
    Operand own = exit_guard(block, roll->exit), last = exit_guard(likeness->loop.latch, roll->exit);
    EACH_PHI (phi, roll->exit)
        if (!likeness_ends_alike(likeness, phi_input(phi, block)->reg, copy, copy,
                                 phi_input(phi, likeness->loop.latch)->reg))
            return false;
    return own.condition == last.condition && likeness_template_of(likeness, last.reg) &&
           likeness_ends_alike(likeness, own.reg, copy, copy, last.reg);
}

static bool find_with_exits(Roll *roll) {
    Likeness *likeness = &roll->likeness;
    const Loop *loop = likeness->loop.loop;
    uint32_t copies = loop->end - loop->header->order, length = 0;
    InsnVector list = {0};
    EACH_LOOP_BLOCK (block, likeness->loop.function, loop) {
        if (way_out(loop, block) != roll->exit || (block != loop->header && block->first->op == OP_PHI)) return false;
        likeness_read(likeness, block, NULL, &list);
        length = length ? length : list.count;
        if (list.count != length * (block->order - loop->header->order + 1)) return false;
    }
    if (copies > MOST_COPIES || !likeness_divide(likeness, list, copies)) return false;
    EACH_LOOP_BLOCK (block, likeness->loop.function, loop)
        if (!exits_alike(roll, block, block->order - loop->header->order)) return false;
    return true;
}

static bool find_roll(Roller *roller, const Loop *loop, Roll *roll) {
    Function *function = roller->function;
    LoopHints hints = loop_record(function, loop)->hints;
    uint32_t length = 0;
    EACH_LOOP_BLOCK (block, function, loop)
        EACH_INSN (insn, block) length++;
    if (!function->options.rerolls_marked_loops && (hints.no_unrolling || !function->machine->vectors)) return false;
    if (!loop->is_innermost || length > LONGEST_BODY || hints.only_forced || hints.interval || hints.no_pipelining ||
        hints.unroll_count || hints.has_met_vectoriser || !affine_analyse(function, loop, &roll->likeness.loop) ||
        !(roll->exit = way_out(loop, roll->likeness.loop.latch)))
        return false;
    return loop_is_one_block(loop) ? find_counted(roller, roll) : find_with_exits(roll);
}

/* ---- What later code reads ---- */

/* Whether the rolled loop has a value that is the same when it ends. */
static bool survives(const Likeness *likeness, Reg reg) {
    return likeness_template_of(likeness, reg) || likeness_form(likeness, reg).is_known;
}

/* With an exit in each copy, only the exit's phis can tell which copy they come from. */
static bool may_read(const Roll *roll, const Insn *reader, const Operand *use) {
    const Likeness *likeness = &roll->likeness;
    if (roll->count) return survives(likeness, use->reg);
    return reader->op == OP_PHI && reader->block == roll->exit && loop_contains(likeness->loop.loop, use[1].block);
}

static void drop_unreadable(Roller *roller) {
    Function *function = roller->function;
    Roll **by_header = NEW_ARRAY(function->scratch, Roll *, function->block_count);
    EACH_POINTER (roll, roller->rolls) by_header[roll->likeness.loop.loop->header->id] = roll;
    EACH_FUNCTION_INSN (insn, function)
        EACH_USE (use, insn) {
            const Block *home = reg_def(function, use->reg)->block;
            Roll *roll =
                home && home->loop && home->loop != insn->block->loop ? by_header[home->loop->header->id] : NULL;
            if (roll && roll->exit && !may_read(roll, insn, use)) roll->exit = NULL;
        }
}

/* ---- Rolling ---- */

/* The template stands for all its likes, so it keeps only what holds for each. */
static void weaken_template(Function *function, const Likeness *likeness) {
    for (uint32_t at = 0; at < likeness->matched.count; at += 2) {
        Insn *model = likeness->matched.items[at];
        const Insn *like = likeness->matched.items[at + 1];
        model->flags &= like->flags;
        if (!insn_accesses_memory(model)) continue;
        MemoryFacts *facts = arena_copy(function->arena, model->memory, sizeof *facts);
        facts_keep_shared(facts, like->memory);
        facts->align = MIN(facts->align, like->memory->align);
        facts->has_offset &= like->memory->has_offset && like->memory->offset == facts->offset;
        model->memory = facts;
    }
}

/* A form's value some trips of the rolled loop ago. */
static Reg build_form(const Likeness *likeness, Builder *builder, Affine form, uint32_t back) {
    Affine fixed = affine_constant(form.constant);
    Reg sum = 0;
    for (const Term *term = form.terms; term < form.terms + form.count; term++) {
        Affine factor = term->factors[0]
                            ? (Affine){true, 1, 0, {{0, {term->factors[0], term->factors[1]}, term->scale}}}
                            : affine_constant(term->scale);
        if (!term->variable) {
            fixed = affine_add(fixed, factor, 1);
            continue;
        }
        Reg then =
            build_binary(builder, OP_SUB, term->variable,
                         affine_build(&likeness->loop,
                                      affine_add(affine_constant(0), *likeness_step(likeness, term->variable), back)));
        Reg part = build_binary(builder, OP_MUL, then, affine_build(&likeness->loop, factor));
        sum = sum ? build_binary(builder, OP_ADD, sum, part) : part;
    }
    return sum ? build_binary(builder, OP_ADD, sum, affine_build(&likeness->loop, fixed))
               : affine_build(&likeness->loop, fixed);
}

/* Counters now take values in between, for which nothing was promised. */
static void settle_values(Roller *roller, const Likeness *likeness, Builder *builder, Insn *insn) {
    if (!insn->result_count) return;
    Reg reg = insn_result(insn), last = likeness_template_of(likeness, reg);
    if (map_get(&likeness->forms, reg)) {
        if (insn->op == OP_OR) insn_set_opcode(roller->function, insn, OP_ADD);
        insn->flags &= ~WRAP_FLAGS;
        last = build_form(likeness, builder, likeness_form(likeness, reg), likeness->copies - 1);
    }
    *map_at(roller->function->scratch, &roller->renamed, reg) = last;
}

static void step_phis(const Likeness *likeness, Builder *builder) {
    const AffineLoop *loop = &likeness->loop;
    EACH_PHI (phi, loop->loop->header) {
        if (phi == likeness->counter) continue;
        Operand *next = phi_input(phi, loop->latch);
        const Affine *step =
            map_get(&likeness->forms, insn_result(phi)) ? likeness_step(likeness, insn_result(phi)) : NULL;
        next->reg = step ? build_binary(builder, OP_ADD, insn_result(phi), affine_build(loop, *step))
                         : likeness_template_of(likeness, next->reg);
    }
}

/* The later copies go. What only computes counters stays, for as long as something reads it. */
static void join_copies(Roller *roller, const Roll *roll) {
    const Likeness *likeness = &roll->likeness;
    const AffineLoop *loop = &likeness->loop;
    Block *header = loop->loop->header;
    EACH_LOOP_BLOCK (block, loop->function, loop->loop)
        EACH_TERMINATOR (jump, block) insn_remove(jump);
    EACH_LOOP_BLOCK (block, loop->function, loop->loop)
        if (block != header)
            EACH_INSN (insn, block) insn_move(header, NULL, insn);
    for (uint32_t at = 1; at < likeness->matched.count; at += 2) {
        Insn *like = likeness->matched.items[at];
        if (like->block != header || !insn_must_stay(like)) continue;
        if (like->result_count)
            *map_at(loop->function->scratch, &roller->renamed, insn_result(like)) =
                likeness_template_of(likeness, insn_result(like));
        insn_remove(like);
    }
}

static Reg count_down(Builder *builder, const Roll *roll) {
    const AffineLoop *loop = &roll->likeness.loop;
    Insn *counter = phi_create(builder->function, builder->block, reg_create(builder->function, TYPE_I32));
    Reg left = build_with(builder, OP_ADD, insn_result(counter), -1);
    if (roll->is_bounded) reg_def(builder->function, left)->flags |= INSN_COUNTS_TRIPS;
    phi_add(builder->function, counter, roll->count, loop->preheader);
    phi_add(builder->function, counter, left, loop->latch);
    return build_with(builder, OP_EQ, left, 0);
}

static void decide_branch(Block *from, Block *to) {
    insn_remove(block_terminator(from));
    from->last->operands[0].block = to;
    from->odds = (Odds){0};
}

static void roll_up(Roller *roller, const Roll *roll) {
    Function *function = roller->function;
    const Likeness *likeness = &roll->likeness;
    const AffineLoop *loop = &likeness->loop;
    Block *header = loop->loop->header;
    Operand leaves = exit_guard(loop->latch, roll->exit);
    Builder builder = {function, header, NULL, loop->latch->last->location};
    weaken_template(function, likeness);
    join_copies(roller, roll);
    Insn *last = header->last;
    step_phis(likeness, &builder);
    for (Insn *insn = last; insn; insn = insn->previous) settle_values(roller, likeness, &builder, insn);
    leaves = roll->count ? operand_guard(count_down(&builder, roll), IF_TRUE)
                         : operand_guard(likeness_template_of(likeness, leaves.reg), leaves.condition);
    build_insn(&builder, OP_JUMP, OPERANDS(operand_block(roll->exit), leaves));
    build_jump(&builder, header);
    header->odds = (Odds){0};
    EACH_PHI (phi, roll->exit) phi_input(phi, header)->reg = phi_input(phi, loop->latch)->reg;
    block_rename_predecessor(header, loop->latch, header);
    if (roll->remainder.guard)
        decide_branch(roll->remainder.guard, loop->preheader),
            decide_branch(roll->remainder.after, roll->remainder.exit);
    header->record->hints.no_unrolling = header->record->hints.no_runtime_unrolling = false;
    header->record->likely_trips = 0;
    header->record->rolled_copies = likeness->copies;
}

static Estimate rehearse(Function *function, const Loop *loop, const uint32_t *uses, uint32_t first_new, bool rolls,
                         Estimator *estimator) {
    Arena before = *function->scratch;
    Reg count = reg_constant(function, TYPE_I32, 0);
    Function *excerpt = excerpt_loop(function, loop, uses, first_new, &count);
    LoopRecord *record = LAST(excerpt->loops)->header->record;
    excerpt->options.loop_reshaping = false, excerpt->options.rerolls_marked_loops = true;
    if (rolls) roll_loops(excerpt, NULL);
    record->likely_trips = usual_trips_in_lanes(function, loop) / 2 * (float)MAX(record->rolled_copies, 1);
    Estimate estimate = estimator(excerpt);
    arena_rewind(function->scratch, before);
    return estimate;
}

/* What the source has unrolled stays so, unless that keeps it from faster vectors. */
static bool gains_by_rolling(Function *function, const Loop *loop, const uint32_t *uses, uint32_t first_new,
                             Estimator *estimator) {
    if (function->options.forced_shape) return true;
    Estimate rolled = rehearse(function, loop, uses, first_new, true, estimator);
    return rolled.main_cycles > 0 && rolled.cycles < rehearse(function, loop, uses, first_new, false, estimator).cycles;
}

void roll_loops(Function *function, Estimator *estimator) {
    if (!function->loops.count || !function->options.loop_rerolling) return;
    cfg_add_preheaders(function);
    Roller roller = {.function = function};
    const uint32_t *uses = function->options.rerolls_marked_loops ? NULL : count_uses(function);
    uint32_t first_new = function->insn_count;
    EACH (loop, function->loops) {
        Roll roll = {0};
        if (find_roll(&roller, loop, &roll) && (!uses || gains_by_rolling(function, loop, uses, first_new, estimator)))
            PUSH(function->scratch, roller.rolls, roll);
    }
    if (!roller.rolls.count) return;
    drop_unreadable(&roller);
    EACH_POINTER (roll, roller.rolls)
        if (roll->exit) roll_up(&roller, roll);
    EACH_FUNCTION_INSN (insn, function)
        EACH_USE (use, insn) {
            Reg renamed = map_get(&roller.renamed, use->reg);
            if (renamed && reg_def(function, use->reg)->block != insn->block) use->reg = renamed;
        }
    cfg_analyse(function);
    remove_dead_code(function);
}
