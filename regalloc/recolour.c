/* Some registers allow shorter and quicker instructions. Once every bundle has a register, those that would gain most
 * change places with their neighbours: all that are connected through overlaps or copies within two registers are
 * exchanged at once, which cannot make a conflict (a Kempe chain). */
#include "analysis/frame_start.h"
#include "regalloc/allocator.h"
#include "support/sort.h"

enum { STEPS_PER_BUNDLE = 400, THOROUGH_STEPS_PER_BUNDLE = 3200, LONGEST_CHAIN = 48 };
#define LEAST_GAIN 0.01f
/* What one more saved register costs: as much as a run of the function gains, or where size counts, next to nothing. */
#define SAVING_FOR_SPEED 2.0f
#define SAVING_FOR_SIZE 0.2f

typedef struct {
    Allocator *allocator;
    BundleVector chain;
    Reg pair[2];
    uint32_t visit;
    int64_t steps_left;
    float saving_cost;
} Recolourer;

static bool is_favoured(const Target *target, Reg reg) { return target->favours.registers >> reg & 1; }
static Reg other_of(const Recolourer *recolourer, Reg reg) { return recolourer->pair[reg == recolourer->pair[0]]; }

static void join_chain(Recolourer *recolourer, Bundle *bundle) {
    if (bundle->visit == recolourer->visit) return;
    bundle->visit = recolourer->visit;
    PUSH(recolourer->allocator->function->scratch, recolourer->chain, bundle);
}

static void join_family(Recolourer *recolourer, const Family *family, Reg reg) {
    EACH (piece, family->pieces) {
        recolourer->steps_left--;
        if (piece->assigned == reg) join_chain(recolourer, piece);
    }
}

/* False if the other register is taken by something that cannot move, or by too much. */
static bool join_overlapping(Recolourer *recolourer, const Bundle *bundle, Reg other) {
    const Allocator *allocator = recolourer->allocator;
    unsigned unit = allocator->target->registers[other].first_unit;
    EACH (range, bundle->ranges) {
        recolourer->steps_left--;
        for (Bundle *rival; next_holder(allocator, unit, &range.from, range.to, &rival);) {
            if (!rival || rival->assigned != other || --recolourer->steps_left < 0 ||
                recolourer->chain.count > LONGEST_CHAIN)
                return false;
            join_chain(recolourer, rival);
        }
    }
    return true;
}

/* What the bundle gains by the exchange. A copy to or from a fixed register may come or go. */
static float follow_copies(Recolourer *recolourer, const Bundle *bundle, Reg other) {
    const Allocator *allocator = recolourer->allocator;
    float gain = is_favoured(allocator->target, other) ? bundle->favour : -bundle->favour;
    if (bundle->is_unframed && register_needs_frame(allocator->function, other) &&
        !register_needs_frame(allocator->function, bundle->assigned))
        gain -= SAVING_FOR_SPEED;
    join_family(recolourer, bundle->family, bundle->assigned);
    EACH (hint, bundle->family->hints) {
        if (reg_is_virtual(hint.other)) join_family(recolourer, allocator->family_of[hint.other], bundle->assigned);
        else gain += hint.other == other ? hint.frequency : hint.other == bundle->assigned ? -2 * hint.frequency : 0;
    }
    return gain;
}

static float gather_chain(Recolourer *recolourer, Bundle *first, Reg wanted) {
    recolourer->pair[0] = first->assigned, recolourer->pair[1] = wanted;
    recolourer->visit++;
    recolourer->chain.count = 0;
    join_chain(recolourer, first);
    float gain = 0;
    EACH (bundle, recolourer->chain) {
        Reg other = other_of(recolourer, bundle->assigned);
        recolourer->steps_left -= bundle->family->hints.count;
        if (recolourer->chain.count > LONGEST_CHAIN || bundle->barred >> other & 1 ||
            !join_overlapping(recolourer, bundle, other))
            return 0;
        gain += follow_copies(recolourer, bundle, other);
    }
    return gain;
}

static void exchange(Recolourer *recolourer) {
    Reg targets[LONGEST_CHAIN];
    EACH (bundle, recolourer->chain) {
        targets[bundle_at] = other_of(recolourer, bundle->assigned);
        vacate_register(recolourer->allocator, bundle);
    }
    EACH (bundle, recolourer->chain) occupy_register(recolourer->allocator, bundle, targets[bundle_at]);
}

static void improve(Recolourer *recolourer, Bundle *bundle) {
    const Allocator *allocator = recolourer->allocator;
    const Target *target = allocator->target;
    Reg best = 0;
    float best_gain = LEAST_GAIN;
    for (const uint8_t *reg = target->classes[target->word_class].registers; *reg; reg++) {
        if (!is_favoured(target, *reg)) continue;
        const RegisterInfo *info = &target->registers[*reg];
        float gain =
            gather_chain(recolourer, bundle, *reg) -
            (info->is_callee_saved && !allocator->occupancy.run_counts[info->first_unit] ? recolourer->saving_cost : 0);
        if (gain > best_gain) best = *reg, best_gain = gain;
        if (gain >= bundle->favour) break; /* the others lose nothing */
    }
    if (best && gather_chain(recolourer, bundle, best) > 0) exchange(recolourer);
}

static uint64_t most_favoured_first(const void *item) {
    const Bundle *bundle = *(Bundle *const *)item;
    return key_of_pair(key_of_greatest(bundle->favour), bundle->ranges.items[0].from << 8 | bundle->assigned);
}

void recolour(Allocator *allocator) {
    Function *function = allocator->function;
    const Target *target = allocator->target;
    if (!target->favours.registers || !function->options.level) return;
    BundleVector words = {0};
    int64_t steps = function->options.level > 2 ? THOROUGH_STEPS_PER_BUNDLE : STEPS_PER_BUNDLE;
    Recolourer recolourer = {.allocator = allocator,
                             .saving_cost = function->optimise_size ? SAVING_FOR_SIZE : SAVING_FOR_SPEED};
    EACH (bundle, allocator->bundles) {
        if (!bundle->ranges.count || !bundle->assigned || bundle->register_class != target->word_class) continue;
        EACH (use, bundle->uses)
            bundle->favour +=
                target->favours.gain(use.insn) * (function->optimise_size ? 1 : use.insn->block->frequency);
        PUSH(function->scratch, bundle->family->pieces, bundle);
        if (bundle->favour > 0) PUSH(function->scratch, words, bundle);
        recolourer.steps_left += steps;
    }
    SORT_BY_KEY(function->scratch, words, most_favoured_first);
    EACH (bundle, words)
        if (recolourer.steps_left > 0 && !is_favoured(target, bundle->assigned)) improve(&recolourer, bundle);
}
