#include "opt/loop/interchange.h"

#include "analysis/alias.h"
#include "analysis/extents.h"
#include "analysis/nest_overlap.h"
#include "analysis/trip_count.h"
#include "ir/cfg.h"
#include "ir/opcode_kinds.h"
#include "machine/target.h"

/* ---- The plan ---- */

static const Loop *only_inner_loop(const Function *function, const Loop *outer) {
    const Loop *inner = NULL;
    EACH_LOOP_BLOCK (block, function, outer) {
        if (block->loop == outer) continue;
        if (inner) return NULL;
        inner = block->loop;
    }
    return inner;
}

/* Each branch on the way must take all trips the same way. */
static bool find_way_in(Interchange *plan) {
    const AffineLoop *outer = &plan->nest.outer;
    Function *function = outer->function;
    Builder builder = builder_at_end(function, outer->preheader);
    PUSH(function->scratch, plan->way_in, plan->inner->header);
    for (Block *block = plan->inner->header; block != outer->loop->header; block = block->dominator) {
        const Insn *branch = block_terminator(block->dominator);
        const Operand *guard = insn_guard(branch);
        PUSH(function->scratch, plan->way_in, block->dominator);
        if (block->predecessors.count != 1u + (block == plan->inner->header) || branch->op != OP_JUMP ||
            (guard && loop_defines(function, outer->loop, guard->reg)))
            return false;
        if (!guard) continue;
        Reg holds = (branch->operands[0].block == block) == (guard->condition == IF_TRUE)
                        ? guard->reg
                        : build_not(&builder, guard->reg);
        plan->enters = plan->enters ? build_binary(&builder, OP_AND, plan->enters, holds) : holds;
    }
    return true;
}

/* Then the work of a trip can be done from the two trip numbers alone. */
static bool carries_only_counters(const Interchange *plan) {
    EACH (block, plan->way_in)
        EACH_PHI (phi, block)
            if (!nest_is_fixed(&plan->nest, nest_form(&plan->nest, insn_result(phi)))) return false;
    EACH_LOOP_BLOCK (block, plan->nest.outer.function, plan->nest.outer.loop)
        EACH_INSN (insn, block)
            if (insn_is_anchored(plan->nest.outer.function, insn)) return false;
    return true;
}

static bool is_next_element(Affine stride, const Insn *access) {
    return affine_is_constant(stride) && magnitude((int32_t)stride.constant) == access->memory->size;
}

static bool walks_down_columns(const Interchange *plan) {
    int votes = 0;
    EACH_INSN (insn, plan->inner->header)
        if (is_access_opcode(insn->op))
            votes += is_next_element(nest_stride(&plan->nest, insn->operands[1].reg), insn) -
                     is_next_element(nest_stride_in(&plan->nest, plan->inner, insn->operands[1].reg), insn);
    return votes > 0;
}

bool plan_interchange(Interchange *out, KnownBitsTable *known) {
    Function *function = out->nest.outer.function;
    int64_t trips[2];
    if (!(out->inner = only_inner_loop(function, out->nest.outer.loop)) || !find_way_in(out) ||
        !carries_only_counters(out) || !(out->counts[1] = nest_inner_count(&out->nest, known, trip_number(out->inner))))
        return false;
    bool is_shorter = reg_is_constant(function, out->counts[0], trips) &&
                      reg_is_constant(function, out->counts[1], trips + 1) && 2 * trips[1] <= trips[0];
    return (is_shorter || walks_down_columns(out)) && nest_may_interchange(&out->nest, out->inner, known, out->counts);
}

/* ---- The new nest ---- */

static Reg build_form(Builder *builder, const Interchange *plan, Affine form, const Reg *numbers) {
    Reg sum = build_word(builder, (int32_t)form.constant);
    for (const Term *term = form.terms; term < form.terms + form.count; term++) {
        Term fixed = {0, {term->factors[0], term->factors[1]}, term->scale};
        Reg value = fixed.factors[0] ? affine_build(&plan->nest.outer, (Affine){true, 1, 0, {fixed}})
                                     : build_word(builder, (int32_t)fixed.scale);
        if (term->variable)
            value = build_binary(builder, OP_MUL, numbers[term->variable == trip_number(plan->inner)], value);
        sum = build_binary(builder, OP_ADD, value, sum);
    }
    return sum;
}

/* What the input promises of an access holds only for the old inner loop. */
static void copy_insn(Builder *builder, const Insn *insn, Map *names) {
    Function *function = builder->function;
    Insn *copy = insn_clone(function, insn);
    EACH_USE (use, copy)
        if (map_get(names, use->reg)) use->reg = map_get(names, use->reg);
    for (uint32_t at = 0; at < copy->result_count; at++)
        insn_set_result(function, copy, at,
                        *map_at(function->scratch, names, insn->operands[at].reg) =
                            reg_create_like(function, insn->operands[at].reg));
    if (insn_accesses_memory(copy)) copy->memory = facts_without_promises(function->arena, copy->memory);
    insn_insert(builder->block, NULL, copy);
}

static void build_body(Builder *builder, const Interchange *plan, const Reg *numbers) {
    Map names = {0};
    EACH_REVERSED (block, plan->way_in)
        EACH_INSN (insn, block) {
            if (insn->op == OP_PHI) {
                Reg value = build_form(builder, plan, nest_form(&plan->nest, insn_result(insn)), numbers);
                *map_at(builder->function->scratch, &names, insn_result(insn)) = value;
            } else if (!insn_is(insn, IS_TERMINATOR)) {
                copy_insn(builder, insn, &names);
            }
        }
}

/* `number` is a phi of the header with no inputs yet. */
static void close_loop(Builder *builder, Reg number, Reg count, Block *from, Block *exit) {
    Insn *phi = reg_def(builder->function, number);
    Reg next = build_with(builder, OP_ADD, number, 1);
    reg_def(builder->function, next)->flags |= INSN_NO_UNSIGNED_WRAP;
    phi_add(builder->function, phi, build_word(builder, 0), from);
    phi_add(builder->function, phi, next, builder->block);
    build_branch(builder, build_binary(builder, OP_NE, next, count), phi->block, exit);
}

void interchange_nest(const Interchange *plan) {
    const AffineLoop *old = &plan->nest.outer;
    Function *function = old->function;
    Block *header = block_create(function), *body = block_create(function), *latch = block_create(function),
          *join = block_create(function), *exit = other_successor(old->latch, old->loop->header);
    Reg numbers[] = {insn_result(phi_create(function, body, reg_create(function, TYPE_I32))),
                     insn_result(phi_create(function, header, reg_create(function, TYPE_I32)))};
    header->record = plan->inner->header->record, body->record = old->loop->header->record;
    header->record->is_interchanged = body->record->is_interchanged = true;
    Builder builder = {function, header, NULL, old->latch->last->location};
    build_jump(&builder, body);
    builder.block = body;
    build_body(&builder, plan, numbers);
    close_loop(&builder, numbers[0], plan->counts[0], header, latch);
    builder.block = latch;
    close_loop(&builder, numbers[1], plan->counts[1], old->preheader, join);
    builder.block = join;
    build_jump(&builder, exit);
    block_rename_predecessor(exit, old->latch, join);
    builder.block = old->preheader;
    insn_remove(old->preheader->last);
    if (plan->enters) build_branch(&builder, plan->enters, header, join);
    else build_jump(&builder, header);
}
