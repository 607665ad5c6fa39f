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
    if (plan->is_flipped || !nest_stride(&plan->nest, access->operands[1].reg).is_known ||
        way_of(plan, access->block)->is_masked)
        facts.align = MIN(facts.align, facts.size);
    facts.align = MAX(facts.align, widener->align);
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
    return vector ? build_pick(&widener->builder, &vector, 1, widener->lanes, (int32_t)widener->lanes - 1, -1) : 0;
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
                       build_pick(builder, &whole, 1, widener->lanes, (int32_t)at, (int32_t)group->length));
}

/* A unit that gathers can deal out only two or four registers, and under no mask. */
static bool moves_whole(const Widener *widener, const Group *group) {
    return !can_gather(widener) || (!widener->left && (group->length == 2 || group->length == 4));
}

/* ---- One access ---- */

/* An access promises its alignment only in the trips that make it. */
static uint32_t element_align(const Insn *access) { return MIN(access->memory->align, access->memory->size); }

/* Every trip touches these bytes anyway. */
static bool is_sure_to_exist(const Plan *plan, const Insn *load) {
    Affine own = address_form(&plan->nest, load);
    EACH (other, plan->accesses) {
        Affine form = address_form(&plan->nest, other);
        const Way *way = way_of(plan, other->block);
        if (!way->is_masked && way->leader == way_of(plan, load->block)->leader && affine_same_terms(own, form) &&
            own.constant == form.constant && other->memory->size >= load->memory->size &&
            element_align(other) >= element_align(load))
            return true;
    }
    return false;
}

/* The next access, if that stores to the same place in the same run of blocks; or NULL. */
static const Insn *next_store_there(const Plan *plan, const Insn *store) {
    uint32_t at = 0;
    while (plan->accesses.items[at++] != store) continue;
    const Insn *next = at < plan->accesses.count ? plan->accesses.items[at] : NULL;
    if (!next || next->op != OP_STORE || is_overwritten(plan, next) || group_of(plan, next) ||
        way_of(plan, next->block)->leader != way_of(plan, store->block)->leader)
        return NULL;
    Affine gap = affine_subtract(address_form(&plan->nest, next), address_form(&plan->nest, store));
    return affine_is_zero(gap) && next->memory->align == store->memory->align &&
                   next->memory->alias_type == store->memory->alias_type &&
                   next->memory->living == store->memory->living && !store->memory->promises &&
                   !next->memory->promises &&
                   reg_type(plan->function, insn_input(next, 0)) == reg_type(plan->function, insn_input(store, 0))
               ? next
               : NULL;
}

/* Whether a lane may get from one block to a later one, or with `is_past` beyond that without meeting it or a marked one. */
static bool can_reach(const Plan *plan, const Block *first, const Block *last, const Reg *marks, bool is_past) {
    bool *is_reached = NEW_ARRAY(plan->function->scratch, bool, plan->loop->end - plan->loop->header->order);
    is_reached[place_in_loop(plan, first)] = true;
    for (uint32_t order = first->order; order < last->order; order++) {
        const Block *block = plan->function->blocks.items[order];
        if (!is_reached[place_in_loop(plan, block)] || (marks && marks[place_in_loop(plan, block)])) continue;
        EACH (successor, block->successors) {
            if (is_past && successor->order > last->order) return true;
            is_reached[place_in_loop(plan, successor)] = true;
        }
    }
    return !is_past && is_reached[place_in_loop(plan, last)];
}

static bool can_wait(const Widener *widener, const Insn *store) {
    const Insn *next = next_store_there(widener->plan, store);
    for (const Insn *held = widener->held_store; next && held != next; held = next_store_there(widener->plan, held))
        if (can_reach(widener->plan, held->block, next->block, NULL, false)) return false;
    return next;
}

/* Stores to one place from the arms of a branch become one. Gives the value, or 0 if a later store will take it along. */
static Reg join_held_stores(Widener *widener, const Insn *store, Reg *mask) {
    const Plan *plan = widener->plan;
    if (!widener->held_store) widener->held_store = store;
    if (can_wait(widener, store)) return 0;
    Reg *values = NEW_ARRAY(plan->function->scratch, Reg, plan->loop->end - plan->loop->header->order);
    const Block *first = store->block;
    values[place_in_loop(plan, first)] = vector_of(widener, insn_input(store, 0));
    for (const Insn *held = widener->held_store; held != store; held = next_store_there(plan, held)) {
        values[place_in_loop(plan, held->block)] = vector_of(widener, insn_input(held, 0));
        *mask = build_binary(&widener->builder, OP_OR, *mask, widener->masks[place_in_loop(plan, held->block)]);
        while (!block_dominates(first, held->block)) first = first->dominator;
    }
    if (!can_reach(plan, first, store->block, values, true)) *mask = widener->masks[place_in_loop(plan, first)];
    widener->held_store = NULL;
    return select_along_ways(widener, first, store->block, values, NULL);
}

/* No store meets it. So if every trip makes it, from one address, it can come before them all. */
static Reg build_shared_load(Widener *widener, const Insn *load, Reg address) {
    const Plan *plan = widener->plan;
    Affine form = address_form(&plan->nest, load);
    bool comes_first = affine_is_invariant(form) && nest_is_fixed(&plan->nest, form) &&
                       block_dominates(load->block, plan->nest.outer.latch);
    Builder *builder = comes_first ? widener->before : &widener->builder;
    Reg value = build_load(builder, OP_LOAD, built_type(builder, insn_result(load)),
                           comes_first ? affine_build(&plan->nest.outer, form) : address,
                           *facts_without_promises(plan->function->arena, load->memory));
    return build_splat(&widener->builder, value, widener->lanes);
}

/* No store meets the bytes that are wanted. */
static Reg build_look_up(Widener *widener, const Insn *load, Table table) {
    const VectorUnit *unit = widener->plan->function->machine->vectors;
    Reg parts[MOST_TABLE_PARTS];
    MemoryFacts facts = *facts_without_promises(widener->plan->function->arena, load->memory);
    for (uint32_t first = 0, bytes = unit->bits / 8; first < table.size; first += bytes) {
        facts.size = MIN(table.size - first, bytes), facts.align = 1, facts.has_offset = false;
        Reg part = build_load(widener->before, OP_LOAD, type_vector(TYPE_I8, facts.size),
                              build_with(widener->before, OP_ADD, table.address, first), facts);
        parts[first / bytes] = build_pick(widener->before, &part, 1, bytes, 0, 1);
    }
    return unit->look_up(&widener->builder, parts, table.size,
                         build_convert(&widener->builder, OP_TRUNC, TYPE_I8, vector_of(widener, table.index)));
}

static Reg widen_alone(Widener *widener, const Insn *access) {
    const Plan *plan = widener->plan;
    Builder *builder = &widener->builder;
    Type element = built_type(builder, access->operands[0].reg), type = type_vector(element, widener->lanes);
    Reg address = scalar_of(widener, access->operands[1].reg),
        mask = widener->masks[place_in_loop(plan, access->block)], stored = 0;
    if (access->op == OP_STORE && group_of(plan, access)) stored = vector_of(widener, insn_input(access, 0));
    else if (access->op == OP_STORE && !(stored = join_held_stores(widener, access, &mask))) return 0;
    if (!mask && steps_by(plan, access, 0)) return build_shared_load(widener, access, address);
    if (!stored && mask && is_sure_to_exist(plan, access)) mask = 0;
    if (!mask || !masks_hold_tail(widener)) mask = build_both(builder, widener->tail, mask);
    if (steps_by(plan, access, 1))
        return build_run(widener, type, stored, address, mask, widened_facts(widener, access));
    if (!steps_by(plan, access, -1) && table_of(plan, access).size)
        return build_look_up(widener, access, table_of(plan, access));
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
