#include "emit/dwarf/whereabouts.h"

#include "analysis/clobbers.h"
#include "machine/target.h"

enum { MOST_HOLDINGS = 192 };

/* While a packet's effects are worked out, a location may for a moment have its old values and its new ones. */
typedef struct {
    const Function *function;
    Holding items[2 * MOST_HOLDINGS];
    uint32_t count;
} State;

static void forget(State *state, uint32_t location, unsigned count, uint32_t value) {
    uint32_t kept = 0;
    for (const Holding *each = state->items; each < state->items + state->count; each++)
        if (each->location - location >= count && each->value != value) state->items[kept++] = *each;
    state->count = kept;
}

static void hold(State *state, uint32_t location, uint32_t value) {
    if (value && value != ANY_VALUE && state->count < COUNT_OF(state->items))
        state->items[state->count++] = (Holding){location, value};
}

static Holdings holdings_of(State *state) { return (Holdings){state->items, state->count, state->count}; }

static void transfer(State *state, Holdings source, uint32_t to, uint32_t from, unsigned count) {
    forget(state, to, count, 0);
    source.items = arena_copy(state->function->scratch, source.items, source.count * sizeof(Holding));
    EACH (held, source)
        if (held.location - from < count) hold(state, to + held.location - from, held.value);
}

static void spill(State *state, Holdings before, const Insn *insn) {
    bool stores = insn_is(insn, WRITES_MEMORY);
    const Operand *operand = &insn->operands[stores ? insn->info->stored : 0];
    const RegisterInfo *reg = &target_of(state->function)->registers[operand->reg];
    uint32_t slot = spill_location(insn);
    transfer(state, operand->flags & OPERAND_NEW ? holdings_of(state) : before, stores ? slot : reg->first_unit,
             stores ? reg->first_unit : slot, reg->unit_count);
}

static void apply(State *state, Holdings before, const Insn *insn) {
    const Target *target = target_of(state->function);
    const RegisterInfo *registers = target->registers;
    if (insn->flags & INSN_SPILLS) {
        spill(state, before, insn);
    } else if ((insn->op == OP_COPY || insn->op == OP_PAIR) && !insn_guard(insn)) {
        uint32_t to = registers[insn_result(insn)].first_unit;
        for (unsigned at = 0; at < 1u + (insn->op == OP_PAIR); at++) {
            const RegisterInfo *from = &registers[insn_input(insn, at)];
            transfer(state, before, to, from->first_unit, from->unit_count);
            to += from->unit_count;
        }
    } else {
        EACH_DEF (def, insn)
            for (unsigned at = 0; at < registers[def->reg].unit_count; at++) {
                uint32_t value = value_in(state->function, def, at);
                forget(state, registers[def->reg].first_unit + at, 1, value);
                hold(state, registers[def->reg].first_unit + at, value);
            }
    }
}

static void clobber(State *state, const Insn *call) {
    const Target *target = target_of(state->function);
    UnitSet clobbers = call_clobbers(call, target_call_clobbers(target));
    for (unsigned unit = 0; unit < target->unit_count; unit++)
        if (units_have(&clobbers, unit)) forget(state, unit, 1, 0);
}

static void load_state(State *state, const Function *function, Holdings holdings) {
    state->function = function;
    state->count = holdings.count;
    EACH (held, holdings) state->items[held_at] = held;
}

/* The oldest make room. */
static Holdings save_state(const State *state) {
    uint32_t count = MIN(state->count, MOST_HOLDINGS);
    return (Holdings){
        arena_copy(state->function->scratch, state->items + state->count - count, count * sizeof(Holding)), count,
        count};
}

Holdings holdings_after(const Function *function, Holdings before, const Insn *first) {
    State state;
    load_state(&state, function, before);
    const Insn *call = NULL;
    EACH_IN_PACKET (insn, first) {
        if (insn_is(insn, IS_CALL)) call = insn;
        else apply(&state, before, insn);
    }
    if (call) {
        clobber(&state, call);
        apply(&state, before, call);
    }
    return save_state(&state);
}

Holdings holdings_in_both(const Function *function, Holdings first, Holdings second) {
    Holdings both = {0};
    EACH (one, first)
        EACH (other, second)
            if (one.location == other.location && one.value == other.value) {
                PUSH(function->scratch, both, one);
                break;
            }
    return both;
}

static Holdings across_edge(const Function *function, Holdings before, uint32_t edge) {
    const EdgeNote *note = &function->values->edges.items[edge];
    if (note->first) return across_edge(function, across_edge(function, before, note->first), note->second);
    if (!note->renamed.count) return before;
    State state;
    load_state(&state, function, (Holdings){0});
    EACH (held, before)
        if (!map_get(&note->renames, held.value)) hold(&state, held.location, held.value);
    EACH (phi, note->renamed) {
        uint32_t source = map_get(&note->renames, phi);
        EACH (held, before)
            if (held.value == source) hold(&state, held.location, phi);
    }
    return save_state(&state);
}

typedef struct {
    const Function *function;
    Holdings *entering;
    bool *is_reached, *is_waiting;
} Flow;

static void flow_to(Flow *flow, const Operand *target, Holdings holdings) {
    uint32_t id = target->block->id;
    holdings = across_edge(flow->function, holdings, target->index);
    if (flow->is_reached[id]) holdings = holdings_in_both(flow->function, flow->entering[id], holdings);
    flow->is_waiting[id] |= !flow->is_reached[id] || holdings.count < flow->entering[id].count;
    flow->is_reached[id] = true;
    flow->entering[id] = holdings;
}

static void flow_through(Flow *flow, const Block *block) {
    Holdings holdings = flow->entering[block->id];
    flow->is_waiting[block->id] = false;
    EACH_INSN (insn, block) {
        if (!(insn->flags & INSN_JOINS)) holdings = holdings_after(flow->function, holdings, insn);
        if (insn_is(insn, IS_TERMINATOR))
            EACH_TARGET (target, insn) flow_to(flow, target, holdings);
    }
}

Holdings *find_holdings(const Function *function) {
    Arena *scratch = function->scratch;
    Flow flow = {function, NEW_ARRAY(scratch, Holdings, function->block_count),
                 NEW_ARRAY(scratch, bool, function->block_count), NEW_ARRAY(scratch, bool, function->block_count)};
    flow.is_reached[function->blocks.items[0]->id] = flow.is_waiting[function->blocks.items[0]->id] = true;
    for (bool changed = true; changed;) {
        changed = false;
        EACH (block, function->blocks)
            if (flow.is_waiting[block->id]) flow_through(&flow, block), changed = true;
    }
    return flow.entering;
}
