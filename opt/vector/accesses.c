/* Loads and stores in lanes: of neighbours, of the members of elements, or from addresses of their own. None touches a page
 * that the source does not, and none stores a byte that it does not. */
#include "analysis/alias.h"
#include "opt/vector/widener.h"

static bool can_gather(const Widener *widener) { return !widener->plan->function->machine->vectors->build_access; }

/* For an access that does its work for several trips. */
static MemoryFacts widened_facts(const Widener *widener, const Insn *access) {
    const Plan *plan = widener->plan;
    MemoryFacts facts = *access->memory;
    AccessPromises *promises = NEW(plan->function->arena, AccessPromises);
    if (facts.promises && plan->loop->is_innermost) *promises = *facts.promises;
    promises->loop = widener->blocks[place_in_loop(plan, access->block->loop->header)]->record;
    promises->is_parallel = widener->lets_loads_overtake;
    promises->leads = access->op == OP_LOAD && !map_get(&plan->waiting, access->id);
    facts.promises = promises, facts.has_offset = false;
    if (!nest_stride(&plan->nest, access->operands[1].reg).is_known || way_of(plan, access->block)->is_masked)
        facts.align = MIN(facts.align, facts.size);
    return *extents_promise(&plan->extents, access, &facts, promises->loop, widener->domain);
}

static Reg build_access(Widener *widener, Opcode op, const Operand *operands, uint32_t count, Reg mask,
                        MemoryFacts facts) {
    Function *function = widener->plan->function;
    Insn *access = build_insn(&widener->builder, op, operands, count);
    if (mask) insn_add_operand(function, access, operand_mask(mask));
    access->memory = arena_copy(function->arena, &facts, sizeof facts);
    return operands[0].reg;
}

/* `stored` is 0 for a load. */
static Reg build_run(Widener *widener, Type type, Reg stored, Reg address, Reg mask, MemoryFacts facts) {
    Operand value = stored ? operand_use(stored) : operand_def(reg_create(widener->plan->function, type));
    facts.size = type_bytes(type);
    return build_access(widener, stored ? OP_STORE : OP_LOAD, OPERANDS(value, operand_use(address)), mask, facts);
}

static Reg build_scattered(Widener *widener, const Insn *access, Type type, Reg stored, Reg mask) {
    Builder *builder = &widener->builder;
    Operand zero = operand_use(build_word(builder, 0));
    Operand operands[] = {stored ? operand_use(stored) : operand_def(reg_create(builder->function, type)),
                          zero,
                          operand_use(vector_of(widener, access->operands[1].reg)),
                          operand_use(build_word(builder, type_bits(type))),
                          zero,
                          zero};
    MemoryFacts facts = widened_facts(widener, access);
    facts.align = facts.size;
    return build_access(widener, stored ? OP_SCATTER : OP_GATHER, operands, COUNT_OF(operands) - !!stored, mask, facts);
}

static Reg reversed(Widener *widener, Reg vector) {
    return vector ? build_pick(&widener->builder, &vector, widener->lanes, (int32_t)widener->lanes - 1, -1) : 0;
}

static Reg build_reversed(Widener *widener, const Insn *access, Type type, Reg stored, Reg mask) {
    MemoryFacts facts = widened_facts(widener, access);
    Reg lowest = build_with(&widener->builder, OP_ADD, scalar_of(widener, access->operands[1].reg),
                            -(int64_t)(widener->lanes - 1) * facts.size);
    facts.align = facts.size;
    stored = reversed(widener, stored);
    return reversed(widener, build_run(widener, type, stored, lowest, reversed(widener, mask), facts));
}

/* ---- Groups ---- */

static MemoryFacts group_facts(const Widener *widener, const Group *group) {
    MemoryFacts facts = widened_facts(widener, group->members[0]);
    for (uint32_t at = 1; at < group->span; at++) {
        if (!group->members[at]) continue;
        MemoryFacts other = widened_facts(widener, group->members[at]);
        facts_keep_shared(&facts, &other);
    }
    return facts;
}

static Reg interleaved(Widener *widener, const Group *group, Type type) {
    Function *function = widener->plan->function;
    Operand *operands = NEW_ARRAY(function->scratch, Operand, type_lanes(type) + 1);
    operands[0] = operand_def(reg_create(function, type));
    for (uint32_t at = 0; at < group->length; at++) {
        Reg member = vector_of(widener, insn_input(group->members[at], 0));
        for (uint32_t lane = 0; lane < widener->lanes; lane++) {
            operands[1 + lane * group->length + at] = operand_use(member);
            operands[1 + lane * group->length + at].value = lane;
        }
    }
    return insn_result(build_insn(&widener->builder, OP_VECTOR, operands, type_lanes(type) + 1));
}

/* The members that the last lane's element lacks may be loaded only if a later trip loads beyond them. */
static void widen_group(Widener *widener, const Group *group, const Insn *access) {
    Builder *builder = &widener->builder;
    uint32_t place = 0, missing = group->length - group->span;
    while (group->members[place] != access) place++;
    uint32_t lanes = widener->lanes * group->length - (widener->has_later_trip || widener->left ? 0 : missing);
    Type type = type_vector(built_type(builder, access->operands[0].reg), lanes);
    Reg mask = 0, address = build_with(builder, OP_ADD, scalar_of(widener, access->operands[1].reg),
                                       -(int64_t)place * access->memory->size);
    if (widener->left) {
        Reg elements =
            build_with(builder, OP_MUL, build_with(builder, OP_UMIN, widener->left, widener->lanes), group->length);
        mask = build_typed(builder, OP_LANE_MASK, type_vector(TYPE_I1, lanes), build_word(builder, 0),
                           build_with(builder, OP_ADD, elements, -(int64_t)missing), 0);
    }
    Reg stored = access->op == OP_STORE ? interleaved(widener, group, type) : 0,
        whole = build_run(widener, type, stored, address, mask, group_facts(widener, group));
    for (uint32_t at = 0; !stored && at < group->span; at++)
        if (group->members[at])
            set_vector(widener, insn_result(group->members[at]),
                       build_pick(builder, &whole, widener->lanes, (int32_t)at, (int32_t)group->length));
}

/* A unit that gathers can deal out only two or four registers, and under no mask. */
static bool moves_whole(const Widener *widener, const Group *group) {
    return !can_gather(widener) || (!widener->left && (group->length == 2 || group->length == 4));
}

/* ---- One access ---- */

/* Every trip touches these bytes anyway. */
static bool is_sure_to_exist(const Plan *plan, const Insn *load) {
    Affine own = address_form(&plan->nest, load);
    EACH (other, plan->accesses) {
        Affine form = address_form(&plan->nest, other);
        const Way *way = way_of(plan, other->block);
        if (!way->is_masked && way->leader == way_of(plan, load->block)->leader && affine_same_terms(own, form) &&
            own.constant == form.constant && other->memory->size >= load->memory->size)
            return true;
    }
    return false;
}

/* The next access, if that stores to the same place in the same run of blocks; or NULL. */
static const Insn *next_store_there(const Plan *plan, const Insn *store) {
    uint32_t at = 0;
    while (plan->accesses.items[at++] != store) continue;
    const Insn *next = at < plan->accesses.count ? plan->accesses.items[at] : NULL;
    if (!next || next->op != OP_STORE || group_of(plan, next) ||
        way_of(plan, next->block)->leader != way_of(plan, store->block)->leader)
        return NULL;
    Affine gap = affine_subtract(address_form(&plan->nest, next), address_form(&plan->nest, store));
    return affine_is_constant(gap) && !gap.constant && next->memory->alias_type == store->memory->alias_type &&
                   next->memory->living == store->memory->living && !store->memory->promises &&
                   !next->memory->promises &&
                   reg_type(plan->function, insn_input(next, 0)) == reg_type(plan->function, insn_input(store, 0))
               ? next
               : NULL;
}

/* Whether every lane comes to one of the stores from `first` to `last`. */
static bool do_all_store(const Plan *plan, const Insn *first, const Insn *last) {
    bool *is_missed = NEW_ARRAY(plan->function->scratch, bool, plan->loop->end - plan->loop->header->order);
    const Block *leader = way_of(plan, first->block)->leader;
    is_missed[place_in_loop(plan, leader)] = true;
    for (uint32_t at = leader->order; at <= last->block->order; at++) {
        const Block *block = plan->function->blocks.items[at];
        bool passes = is_missed[place_in_loop(plan, block)];
        for (; first && first->block == block; first = first == last ? NULL : next_store_there(plan, first))
            passes = false;
        EACH (successor, block->successors) {
            if (!passes) continue;
            if (successor->order > last->block->order) return false;
            is_missed[place_in_loop(plan, successor)] = true;
        }
    }
    return true;
}

/* Stores to one place from the arms of a branch become one. Gives the value, or 0 if a later store will take it along. */
static Reg join_stores_so_far(Widener *widener, const Insn *store, Reg *mask) {
    Builder *builder = &widener->builder;
    HeldStore held = widener->held;
    Reg value = vector_of(widener, insn_input(store, 0));
    if (held.first && *mask) {
        value = build_select(builder, *mask, value, held.value);
        *mask = held.mask && !do_all_store(widener->plan, held.first, store)
                    ? build_binary(builder, OP_OR, held.mask, *mask)
                    : 0;
    }
    bool is_held = next_store_there(widener->plan, store);
    widener->held = (HeldStore){!is_held ? NULL : held.first ? held.first : store, value, *mask};
    return is_held ? 0 : value;
}

static Reg widen_alone(Widener *widener, const Insn *access) {
    const Plan *plan = widener->plan;
    Builder *builder = &widener->builder;
    Type element = built_type(builder, access->operands[0].reg), type = type_vector(element, widener->lanes);
    Reg address = scalar_of(widener, access->operands[1].reg),
        mask = widener->masks[place_in_loop(plan, access->block)], stored = 0;
    if (access->op == OP_STORE && group_of(plan, access)) stored = vector_of(widener, insn_input(access, 0));
    else if (access->op == OP_STORE && !(stored = join_stores_so_far(widener, access, &mask))) return 0;
    if (!mask && steps_by(plan, access, 0))
        return build_splat(builder, build_run(widener, element, 0, address, 0, widened_facts(widener, access)),
                           widener->lanes);
    mask = build_both(builder, widener->tail, !stored && mask && is_sure_to_exist(plan, access) ? 0 : mask);
    if (steps_by(plan, access, 1))
        return build_run(widener, type, stored, address, mask, widened_facts(widener, access));
    return (steps_by(plan, access, -1) && !can_gather(widener) ? build_reversed : build_scattered)(widener, access,
                                                                                                   type, stored, mask);
}

/* The members of a group keep its place in the order, even if they go one by one. */
void widen_access(Widener *widener, const Insn *access) {
    const Group *group = group_of(widener->plan, access);
    if (group && moves_whole(widener, group)) {
        if (access == group->site || access->op == OP_LOAD) widen_group(widener, group, access);
        return;
    }
    if (group && access->op == OP_STORE && access != group->site) return;
    for (uint32_t at = 0; at < (group ? group->span : 1); at++) {
        const Insn *member = group ? group->members[at] : access;
        if (!member) continue;
        widen_ahead(widener, member->operands[1].reg);
        Reg loaded = widen_alone(widener, member);
        if (member->op == OP_LOAD) set_vector(widener, insn_result(member), loaded);
    }
}
