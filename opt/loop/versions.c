/* A loop that is slow only because its arrays may overlap gets a second version, which runs if a test finds them apart. */
#include "analysis/cost.h"
#include "analysis/overlap.h"
#include "analysis/trip_count.h"
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/passes.h"

enum { LONGEST_BODY = 160, MOST_RIVALRIES = 4 };
/* The instructions of a test for one pair of arrays; and how many a function may gain, or a quarter of what it has. */
enum { TEST_SIZE = 4, LEAST_BUDGET = 600 };
/* A run of the loop must gain this many times what the test takes. */
enum { LEAST_RETURN = 4 };
#define CHANCE_APART 0.95f

typedef struct {
    Overlaps overlaps;
    Block *preheader, *body;
    Reg test;
    Map leaving; /* the accesses that need not stay in the loop */
} Plan;

/* ---- Whether it pays ---- */

static bool is_loop_work(const Overlaps *overlaps, const Insn *insn) {
    const Operand *exit_test = insn_guard(block_terminator(overlaps->loop->latch));
    if (insn->result_count == 1 && exit_test && insn_result(insn) == exit_test->reg) return true;
    return insn->result_count == 1 && affine_of(overlaps->loop, insn_result(insn)).is_known;
}

/* An access to one place that nothing else in the loop touches, once the test has passed. A load can go before the
 * loop, and a store after it. */
static bool can_leave(const Overlaps *overlaps, const Insn *access) {
    uint32_t number = span_number(overlaps, access);
    const Span *span = number ? &overlaps->spans.items[number - 1] : NULL;
    if (!span || span->step || span->is_scattered || insn_guard(access) || insn_mask(access) ||
        loop_defines(overlaps->loop->function, overlaps->loop->loop, access->operands[1].reg))
        return false;
    Affine own = affine_of(overlaps->loop, access->operands[1].reg);
    EACH_INSN (other, overlaps->loop->latch) {
        if (other == access || !insn_accesses_memory(other) ||
            !(insn_is(access, WRITES_MEMORY) || insn_is(other, WRITES_MEMORY)))
            continue;
        int64_t distance = (int32_t)(affine_of(overlaps->loop, other->operands[1].reg).constant - own.constant);
        if (span_number(overlaps, other) == number ? distance < access->memory->size && -distance < other->memory->size
                                                   : may_conflict(overlaps, access, other, true))
            return false;
    }
    return true;
}

static bool waits_for_store(const Overlaps *overlaps, const Insn *load, bool is_tested) {
    EACH_INSN (store, overlaps->loop->latch)
        if (insn_is(store, WRITES_MEMORY) && may_conflict(overlaps, store, load, is_tested)) return true;
    return false;
}

/* The longest chain from a load that waits for a store to a store, in cycles. `ready` is 0 off such chains. */
static unsigned chain_length(const Overlaps *overlaps, bool is_tested) {
    Arena *scratch = overlaps->loop->function->scratch;
    Map ready = {0};
    unsigned longest = 0;
    EACH_INSN (insn, overlaps->loop->latch) {
        uint64_t start = insn_is(insn, READS_MEMORY) && waits_for_store(overlaps, insn, is_tested);
        if (insn->op != OP_PHI)
            EACH_USE (use, insn) start = MAX(start, map_get(&ready, use->reg));
        for (const Insn *store = insn->previous; store && insn_is(insn, READS_MEMORY); store = store->previous)
            if (insn_is(store, WRITES_MEMORY) && may_conflict(overlaps, store, insn, is_tested))
                start = MAX(start, map_get(&ready, (uintptr_t)store));
        if (!start) continue;
        *map_at(scratch, &ready, insn->result_count ? insn_result(insn) : (uintptr_t)insn) =
            start + cost_latency(overlaps->loop->function, insn);
        if (insn_is(insn, WRITES_MEMORY)) longest = MAX(longest, start);
    }
    return longest;
}

static float trip_cycles(const Overlaps *overlaps, bool is_tested) {
    Work work = {0};
    EACH_INSN (insn, overlaps->loop->latch)
        if (insn->op != OP_PHI && !insn_is(insn, IS_TERMINATOR) && !is_loop_work(overlaps, insn) &&
            !(is_tested && can_leave(overlaps, insn)))
            cost_add_work(overlaps->loop->function, insn, &work);
    float busy = cost_of_work(overlaps->loop->function, work), chain = (float)chain_length(overlaps, is_tested);
    return MAX(busy, chain);
}

static uint32_t length_of(const Block *body) {
    uint32_t length = 0;
    EACH_INSN (insn, body) length += insn->op != OP_PHI;
    return length;
}

static bool is_candidate(Function *function, const Loop *loop) {
    LoopHints hints = loop_record(function, loop)->hints;
    if (!loop_is_one_block(loop) || hints.no_versions || hints.only_forced || hints.no_pipelining ||
        loop->header->successors.count != 2)
        return false;
    EACH_INSN (insn, loop->header)
        if (insn_is(insn, HAS_EFFECTS)) return false;
    return length_of(loop->header) <= LONGEST_BODY && block_terminator(loop->header)->op == OP_JUMP;
}

static bool make_plan(Function *function, const Loop *loop, KnownBitsTable *known, uint32_t *budget, Plan *plan) {
    AffineLoop *affine = NEW(function->scratch, AffineLoop);
    if (!is_candidate(function, loop) || !affine_analyse(function, loop, affine)) return false;
    if (!known->function) *known = known_bits_analyse(function);
    if (!find_overlaps(affine, known, &plan->overlaps) || count_rivalries(&plan->overlaps) > MOST_RIVALRIES)
        return false;
    uint32_t length = length_of(loop->header), growth = length + TEST_SIZE * count_rivalries(&plan->overlaps);
    float plain = trip_cycles(&plan->overlaps, false), apart = trip_cycles(&plan->overlaps, true),
          price = cost_of_growth(function, (float)length, (float)(length + growth));
    if (growth > *budget || plain < price * apart) return false;
    Reg count = build_trip_count(affine, known).count;
    float test =
        cost_of_work(function, (Work){.issued = (float)(growth - length)}) + (float)core_of(function)->exit_cycles;
    if (!count || (plain - apart) * guess_trips(known, loop, count) < LEAST_RETURN * test) return false;
    *budget -= growth;
    plan->leaving = (Map){0};
    EACH_INSN (insn, loop->header)
        if (can_leave(&plan->overlaps, insn)) *map_at(function->scratch, &plan->leaving, (uintptr_t)insn) = true;
    plan->preheader = affine->preheader;
    plan->body = loop->header;
    plan->test = build_overlap_test(&plan->overlaps, known, count);
    return true;
}

/* ---- The two versions ---- */

typedef struct {
    Block *entry, *body, *exit;
    Map renamed;
} Version;

static Version copy_loop(Function *function, const Plan *plan, Block *join) {
    Version version = {block_create(function), block_create(function), block_create(function), {0}};
    EACH_INSN (insn, plan->body)
        EACH_VIRTUAL_DEF (def, insn)
            *map_at(function->scratch, &version.renamed, def->reg) = reg_create_like(function, def->reg);
    EACH_INSN (insn, plan->body) {
        Insn *copy = insn_clone(function, insn);
        EACH_REGISTER (operand, copy)
            if (map_get(&version.renamed, operand->reg)) operand->reg = map_get(&version.renamed, operand->reg);
        for (uint32_t at = 0; at < copy->result_count; at++)
            insn_set_result(function, copy, at, copy->operands[at].reg);
        EACH_TARGET (target, copy)
            target->block = target->block == plan->body ? version.body
                            : copy->op == OP_PHI        ? version.entry
                                                        : version.exit;
        insn_insert(version.body, NULL, copy);
    }
    version.body->odds = plan->body->odds;
    build_jump(&(Builder){.function = function, .block = version.entry}, version.body);
    build_jump(&(Builder){.function = function, .block = version.exit}, join);
    return version;
}

/* An unrolled body has one such load in each copy, and each would hold a register throughout. */
static void merge_with_twin(Function *function, Insn *load) {
    for (const Insn *earlier = load->previous; earlier; earlier = earlier->previous) {
        if (earlier->op != load->op || earlier->count != 2 || load->count != 2 ||
            insn_input(earlier, 0) != insn_input(load, 0) ||
            reg_type(function, insn_result(earlier)) != reg_type(function, insn_result(load)) ||
            earlier->memory->size != load->memory->size)
            continue;
        insn_replace(function, load, insn_result(earlier));
        return;
    }
}

static void improve(Function *function, const Plan *plan, const Version *apart, const LoopRecord *domain) {
    Insn *copy = apart->body->first;
    EACH_INSN (insn, plan->body) {
        Insn *own = copy;
        copy = copy->next;
        if (!insn_accesses_memory(insn)) continue;
        if (map_get(&plan->leaving, (uintptr_t)insn)) {
            Block *to = insn_is(insn, WRITES_MEMORY) ? apart->exit : apart->entry;
            insn_move(to, to->last, own);
            if (to == apart->entry) merge_with_twin(function, own);
        } else {
            promise_apart(&plan->overlaps, insn, own, domain);
        }
    }
}

/* Later code goes on using the old registers, which become the phis of a join. */
static void apply(Function *function, const Plan *plan) {
    Block *join = block_create(function), *exit = other_successor(plan->body, plan->body);
    Version versions[] = {copy_loop(function, plan, join), copy_loop(function, plan, join)};
    LoopRecord *record = versions[0].body->record = plan->body->record;
    record->version = VERSION_OVERLAPPING;
    versions[1].body->record = arena_copy(function->module->arena, record, sizeof *record);
    if (function->is_excerpt) versions[1].body->record->likely_trips = SELDOM_TRIPS;
    PUSH(function->module->arena, function->module->loops, versions[1].body->record);
    record->version = VERSION_APART;
    improve(function, plan, &versions[0], versions[1].body->record);
    EACH_INSN (insn, plan->body)
        EACH_VIRTUAL_DEF (def, insn) {
            Insn *phi = phi_create(function, join, def->reg);
            for (unsigned at = 0; at < 2; at++)
                phi_add(function, phi, map_get(&versions[at].renamed, def->reg), versions[at].exit);
        }
    build_jump(&(Builder){.function = function, .block = join}, exit);
    block_rename_predecessor(exit, plan->body, join);
    Builder builder = builder_at_end(function, plan->preheader);
    insn_remove(builder.position);
    builder.position = NULL;
    build_branch(&builder, plan->test, versions[0].entry, versions[1].entry);
    plan->preheader->odds = (Odds){.chance = CHANCE_APART};
}

void version_loops(Function *function) {
    if (!function->loops.count || function->optimise_size || !function->options.loop_versions) return;
    cfg_add_preheaders(function);
    KnownBitsTable known = {0}; /* found for the first candidate */
    VECTOR(Plan) plans = {0};
    Plan plan;
    uint32_t budget = MAX(count_insns(function) / 4, LEAST_BUDGET);
    EACH (loop, function->loops)
        if (make_plan(function, loop, &known, &budget, &plan)) PUSH(function->scratch, plans, plan);
    EACH_POINTER (each, plans) apply(function, each);
    if (plans.count) cfg_analyse(function);
}
