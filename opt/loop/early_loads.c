/* Overlaps the trips of a loop that the pipeliner cannot take, since it has several exits. The loads that open a
 * trip move to the end of the one before, under the test for going on, so none runs that the source would not run. */
#include "analysis/alias.h"
#include "analysis/trip_count.h"
#include "ir/cfg.h"
#include "ir/opcode_kinds.h"
#include "machine/target.h"
#include "opt/passes.h"

enum { MOST_LOADS = 2, ADDRESS_DEPTH = 3, MOST_INSNS = 24 };

/* Whether a word is a few steps from what the loop starts a trip with. */
static bool is_known_at_start(const AffineLoop *loop, Reg reg, unsigned depth) {
    if (!loop_defines(loop->function, loop->loop, reg)) return true;
    const Insn *def = reg_def(loop->function, reg);
    if (def->op == OP_PHI) return true;
    return depth && (def->op == OP_ADD || def->op == OP_SHL) &&
           is_known_at_start(loop, insn_input(def, 0), depth - 1) &&
           is_known_at_start(loop, insn_input(def, 1), depth - 1);
}

/* The same word, for the trip that the builder's block leads to. */
static Reg build_ahead(Builder *builder, const AffineLoop *loop, Reg reg) {
    if (!loop_defines(loop->function, loop->loop, reg)) return reg;
    const Insn *def = reg_def(loop->function, reg);
    if (def->op == OP_PHI) return phi_input(def, builder->block)->reg;
    Reg first = build_ahead(builder, loop, insn_input(def, 0));
    return build_binary(builder, def->op, first, build_ahead(builder, loop, insn_input(def, 1)));
}

/* What the input promises of an access holds only within its own trip. */
static Insn *load_ahead(const AffineLoop *loop, const Insn *load, Block *block) {
    Function *function = loop->function;
    Builder builder = builder_at_end(function, block);
    Insn *copy = insn_clone(function, load);
    copy->memory = facts_without_promises(function->arena, load->memory);
    copy->operands[1].reg = build_ahead(&builder, loop, insn_input(load, 0));
    insn_set_result(function, copy, 0, reg_create_like(function, insn_result(load)));
    insn_insert(block, builder.position, copy);
    return copy;
}

/* The test for going on, made from the counter before its step so that it waits for nothing; or no register. */
static Operand early_guard(const AffineLoop *loop) {
    Function *function = loop->function;
    const Insn *branch = block_terminator(loop->latch);
    const Operand *guard = branch->op == OP_JUMP ? insn_guard(branch) : NULL;
    const Insn *test = guard ? reg_def(function, guard->reg) : NULL;
    if (!test || (test->op != OP_EQ && test->op != OP_NE)) return (Operand){0};
    const Insn *step = reg_def_if(function, insn_input(test, 0), OP_ADD);
    if (!step || reg_type(function, insn_result(step)) != TYPE_I32 ||
        reg_def(function, insn_input(step, 0))->op != OP_PHI ||
        loop_defines(function, loop->loop, insn_input(step, 1)) ||
        loop_defines(function, loop->loop, insn_input(test, 1)))
        return (Operand){0};
    Builder builder = builder_at_end(function, loop->preheader);
    Reg last = build_binary(&builder, OP_SUB, insn_input(test, 1), insn_input(step, 1));
    builder = builder_at_end(function, loop->latch);
    return operand_guard(build_binary(&builder, test->op, insn_input(step, 0), last),
                         guard->condition ^ (branch->operands[0].block != loop->loop->header));
}

static void move_load(const AffineLoop *loop, Insn *load, Operand guard) {
    Function *function = loop->function;
    Insn *first = load_ahead(loop, load, loop->preheader), *next = load_ahead(loop, load, loop->latch);
    insn_add_operand(function, next, guard);
    Insn *phi = phi_create(function, load->block, insn_result(load));
    phi_add(function, phi, insn_result(first), loop->preheader);
    phi_add(function, phi, insn_result(next), loop->latch);
    insn_remove(load);
}

static InsnVector opening_loads(const AffineLoop *loop) {
    InsnVector loads = {0};
    EACH_INSN (insn, loop->loop->header) {
        if (insn->op == OP_PHI || insn_is_pure(insn)) continue;
        if (!is_access_opcode(insn->op) || insn_must_stay(insn) || loads.count == MOST_LOADS) break;
        if (!insn_guard(insn) && reg_type(loop->function, insn_result(insn)) == TYPE_I32 &&
            is_known_at_start(loop, insn_input(insn, 0), ADDRESS_DEPTH))
            PUSH(loop->function->scratch, loads, insn);
    }
    return loads;
}

/* A load would wait for a store before it. */
static bool is_short_and_plain(const AffineLoop *loop) {
    uint32_t length = 0;
    EACH_LOOP_BLOCK (block, loop->function, loop->loop)
        EACH_INSN (insn, block) {
            if (insn_is(insn, HAS_EFFECTS | WRITES_MEMORY) || insn_names_vector(loop->function, insn)) return false;
            length += insn->op != OP_PHI && !insn_is(insn, IS_TERMINATOR);
        }
    return length <= MOST_INSNS;
}

/* A guard is free only where predicates are registers. */
void move_loads_ahead(Function *function) {
    if (!function->loops.count || function->optimise_size || target_of(function)->flags) return;
    cfg_add_preheaders(function);
    EACH (loop, function->loops) {
        AffineLoop ends;
        LoopRecord *record = loop_record(function, loop);
        if (!loop->is_innermost || record->hints.no_pipelining || record->hints.only_forced ||
            !affine_find_ends(function, loop, &ends) || leaves_only_by_latch(&ends) || !is_short_and_plain(&ends))
            continue;
        InsnVector loads = opening_loads(&ends);
        Operand guard = loads.count ? early_guard(&ends) : (Operand){0};
        if (!guard.reg) continue;
        EACH (load, loads) move_load(&ends, load, guard);
        record->early_loads = loads.count;
    }
    remove_dead_code(function);
}
