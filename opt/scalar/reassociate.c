/* Rebuilds chains of one associative operation so that the latest input comes last. What the trip before has made counts
 * as later than anything else, which shortens recurrences. The chain stays a chain, so sums still take in products. */
#include "analysis/cost.h"
#include "ir/builder.h"
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/passes.h"

enum { MOST_LEAVES = 32, CARRIED = 1 << 12 };

typedef struct {
    Reg reg;
    uint32_t time, place;
} Leaf;

typedef struct {
    Function *function;
    const uint32_t *uses;
    bool *is_inner, *is_address;
    uint32_t *time; /* when a value of the block in hand is ready */
    const Block *block;
} Rebuilder;

static bool is_associative(const Function *function, const Insn *insn) {
    bool fits = insn->op == OP_ADD || (insn->op >= OP_AND && insn->op <= OP_XOR) ||
                (insn->op >= OP_SMIN && insn->op <= OP_UMAX);
    return fits &&
           (reg_type(function, insn_result(insn)) == TYPE_I32 || reg_type(function, insn_result(insn)) == TYPE_I64);
}

static bool is_product(const Insn *insn) {
    return insn->op == OP_MUL || insn->op == OP_SMUL_WIDE || insn->op == OP_UMUL_WIDE;
}

static uint32_t time_of(const Rebuilder *rebuilder, Reg reg) {
    return reg_def(rebuilder->function, reg)->block == rebuilder->block ? rebuilder->time[reg] : 0;
}

static bool is_carried(const Function *function, const Insn *phi) {
    const Loop *loop = phi->block->loop;
    if (!loop || loop->header != phi->block) return false;
    EACH_PHI_INPUT (input, phi) {
        if (!loop_contains(loop, input[1].block)) continue;
        const Insn *step = reg_def_if(function, input->reg, OP_ADD);
        if (!step || insn_input(step, 0) != insn_result(phi) || loop_defines(function, loop, insn_input(step, 1)))
            return true;
    }
    return false;
}

static void note_time(Rebuilder *rebuilder, const Insn *insn) {
    uint32_t time = 0;
    if (insn->op == OP_PHI) time = is_carried(rebuilder->function, insn) ? CARRIED : 0;
    else
        EACH_VIRTUAL_USE (use, insn)
            time = MAX(time, time_of(rebuilder, use->reg) + cost_in_chain(rebuilder->function, insn));
    EACH_VIRTUAL_DEF (def, insn) rebuilder->time[def->reg] = time;
}

/* 0 if there are too many. */
static uint32_t collect_leaves(const Rebuilder *rebuilder, const Insn *root, Leaf *leaves) {
    Reg waiting[MOST_LEAVES] = {insn_input(root, 1), insn_input(root, 0)};
    uint32_t count = 0;
    for (uint32_t left = 2; left;) {
        Reg reg = waiting[--left];
        if (!rebuilder->is_inner[reg]) {
            leaves[count] = (Leaf){reg, time_of(rebuilder, reg), count};
            count++;
        } else if (count + left + 2 > MOST_LEAVES) {
            return 0;
        } else {
            for (unsigned side = 2; side-- > 0;) waiting[left++] = insn_input(reg_def(rebuilder->function, reg), side);
        }
    }
    return count;
}

static int by_time(const void *first, const void *second) {
    const Leaf *one = first, *other = second;
    return one->time != other->time ? COMPARE(one->time, other->time) : COMPARE(one->place, other->place);
}

/* Clamps and offsets have rules of their own. A running sum of products is held up by its loads, and would need an add more. */
static bool is_best_left(const Rebuilder *rebuilder, const Leaf *leaves, uint32_t count) {
    uint32_t products = 0;
    bool has_phi = false;
    for (uint32_t at = 0; at < count; at++) {
        const Insn *def = reg_def(rebuilder->function, leaves[at].reg);
        if (!def->block) return true;
        products += is_product(def) && leaves[at].time < CARRIED;
        has_phi |= def->op == OP_PHI;
    }
    return has_phi && products + 1 == count;
}

static void rebuild(Rebuilder *rebuilder, Insn *root) {
    Leaf leaves[MOST_LEAVES];
    uint32_t count = collect_leaves(rebuilder, root, leaves);
    if (count < 3 || is_best_left(rebuilder, leaves, count)) return;
    qsort(leaves, count, sizeof *leaves, by_time);
    uint32_t time = leaves[0].time;
    for (uint32_t at = 1; at < count; at++) time = MAX(time, leaves[at].time) + 1;
    if (time >= rebuilder->time[insn_result(root)]) return;
    Builder builder = builder_before(rebuilder->function, root);
    Reg chain = leaves[0].reg;
    for (uint32_t at = 1; at + 1 < count; at++) chain = build_binary(&builder, root->op, chain, leaves[at].reg);
    insn_rewrite(rebuilder->function, root, root->op,
                 OPERANDS(root->operands[0], operand_use(chain), operand_use(leaves[count - 1].reg)));
    rebuilder->time[insn_result(root)] = time;
}

static void find_chains(Rebuilder *rebuilder) {
    const Function *function = rebuilder->function;
    EACH_FUNCTION_INSN (insn, function) {
        if (insn_accesses_memory(insn)) rebuilder->is_address[insn->operands[1].reg] = true;
        if (!is_associative(function, insn)) continue;
        EACH_USE (use, insn) {
            const Insn *def = reg_def_if(function, use->reg, insn->op);
            rebuilder->is_inner[use->reg] = def && def->block == insn->block && rebuilder->uses[use->reg] == 1;
        }
    }
}

/* Where the issue slots are the limit, a new order only keeps more values alive. */
static bool is_held_by_latency(Rebuilder *rebuilder) {
    uint32_t count = 0, depth = 0;
    EACH_INSN (insn, rebuilder->block) {
        note_time(rebuilder, insn);
        count += insn->op != OP_PHI;
        EACH_VIRTUAL_DEF (def, insn) depth = MAX(depth, rebuilder->time[def->reg] % CARRIED);
    }
    return 2 * depth * core_of(rebuilder->function)->issue_slots >= count;
}

void reassociate(Function *function) {
    if (core_of(function)->issue_slots == 1 || function->minimise_size) return;
    uint32_t count = function->registers.count;
    Rebuilder rebuilder = {.function = function,
                           .uses = count_uses(function),
                           .is_inner = NEW_ARRAY(function->scratch, bool, count),
                           .is_address = NEW_ARRAY(function->scratch, bool, count),
                           .time = NEW_ARRAY(function->scratch, uint32_t, count)};
    find_chains(&rebuilder);
    EACH (block, function->blocks) {
        rebuilder.block = block;
        if (!is_held_by_latency(&rebuilder)) continue;
        EACH_INSN (insn, block) {
            note_time(&rebuilder, insn);
            if (is_associative(function, insn) && !rebuilder.is_inner[insn_result(insn)] &&
                !rebuilder.is_address[insn_result(insn)])
                rebuild(&rebuilder, insn);
        }
    }
    if (function->registers.count != count) remove_dead_code(function);
}
