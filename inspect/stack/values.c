#include "inspect/stack/values.h"

#include "support/bits.h"

enum { STACK_ALIGNMENT = 8, GREATEST_OFFSET = 1 << 30 };
#define ACCESS_CONTROL_REGISTER 0xe000ed88u /* CPACR */

State state_at_entry(const InstructionSet *set) {
    State state = {0};
    state.registers[set->stack_pointer].kind = VALUE_ON_STACK;
    state.registers[set->frame_pointer].kind = VALUE_IN_FRAME;
    return state;
}

uint32_t state_depth(const InstructionSet *set, const State *state) {
    Value pointer = state->registers[set->stack_pointer];
    return pointer.kind == VALUE_ON_STACK && pointer.number < 0 ? -(uint32_t)pointer.number : 0;
}

static bool is_offset(Value value) { return value.kind == VALUE_ON_STACK || value.kind == VALUE_IN_FRAME; }

static Value derived_from(const Image *image, const State *state, uint32_t inputs) {
    uint32_t word;
    for (unsigned reg = 0; reg < TARGET_REGISTER; reg++) {
        Value input = state->registers[reg];
        if (inputs >> reg & 1 && (input.kind == VALUE_CONSTANT || input.kind == VALUE_DERIVED) &&
            image_read_word(image, input.number, &word))
            return (Value){VALUE_DERIVED, input.number};
    }
    return (Value){0};
}

static Value plus(Value value, uint32_t more) {
    if (value.kind == VALUE_UNKNOWN || value.kind == VALUE_DERIVED) return value;
    value.number = (int32_t)((uint32_t)value.number + more);
    return is_offset(value) && magnitude(value.number) > GREATEST_OFFSET ? (Value){0} : value;
}

/* The stack is aligned to 8 bytes at entry, so a greater alignment may take all but 8 of its size. */
static Value masked(Value value, uint32_t mask) {
    if (value.kind == VALUE_CONSTANT) return (Value){VALUE_CONSTANT, value.number & (int32_t)mask};
    if (value.kind != VALUE_ON_STACK || !is_power_of_two(-mask)) return (Value){0};
    value.number &= -(int32_t)MIN(-mask, STACK_ALIGNMENT);
    return plus(value, -mask > STACK_ALIGNMENT ? mask + STACK_ALIGNMENT : 0);
}

static Value result_of(const Image *image, const State *state, Effect effect) {
    const Value none = {VALUE_CONSTANT, 0};
    Value from = effect.from == NO_REGISTER ? none : state->registers[effect.from],
          other = effect.other == NO_REGISTER ? none : state->registers[effect.other];
    uint32_t word, value = effect.value;
    if (effect.kind == EFFECT_SET) return (Value){VALUE_CONSTANT, effect.value};
    if (effect.kind == EFFECT_LOAD_LITERAL)
        return image_read_word(image, value, &word) ? (Value){VALUE_CONSTANT, (int32_t)word} : (Value){0};
    if (effect.kind == EFFECT_AND) return masked(from, value);
    if (effect.kind == EFFECT_SET_TOP)
        return from.kind == VALUE_CONSTANT ? plus(masked(from, UINT16_MAX), value << 16) : (Value){0};
    if (effect.kind == EFFECT_OTHER) return derived_from(image, state, effect.inputs);
    if (effect.kind == EFFECT_ADD && from.kind == VALUE_CONSTANT && effect.other != NO_REGISTER) SWAP(from, other);
    if (other.kind == VALUE_CONSTANT && (from.kind || effect.other == NO_REGISTER))
        return plus(from, effect.kind == EFFECT_ADD ? value + (uint32_t)other.number : -(uint32_t)other.number);
    return derived_from(image, state, 1u << effect.from | 1u << effect.other);
}

static Value merged(Value one, Value other, bool is_stack_pointer) {
    if (one.kind == other.kind && one.number == other.number) return one;
    if (!is_stack_pointer) return (Value){0};
    return one.kind != other.kind      ? (one.kind == VALUE_ON_STACK ? one : other)
           : one.number < other.number ? one
                                       : other;
}

static bool switches_unit_on(const State *state, Effect effect) {
    Value base = state->registers[effect.from];
    return base.kind == VALUE_CONSTANT &&
           (((uint32_t)base.number + (uint32_t)effect.value) & ~3u) == ACCESS_CONTROL_REGISTER;
}

/* Start-up code that loads the stack pointer with a constant begins an empty stack. */
bool state_advance(const Image *image, State *state, const Instruction *instruction, bool takes_flow) {
    const State before = *state;
    bool is_known = true;
    EACH (effect, instruction->effects) {
        if (effect.kind == EFFECT_STORE) state->unit_is_on |= switches_unit_on(&before, effect);
        if (effect.kind == EFFECT_STORE || (effect.goes_with_flow && !takes_flow)) continue;
        Value result = result_of(image, &before, effect), *place = &state->registers[effect.to];
        bool is_stack_pointer = effect.to == image->set->stack_pointer;
        if (is_stack_pointer && result.kind == VALUE_CONSTANT) result = (Value){VALUE_ON_STACK, 0};
        if (is_stack_pointer && !is_offset(result)) is_known = false;
        else *place = effect.is_conditional ? merged(*place, result, is_stack_pointer) : result;
    }
    return is_known;
}

bool state_merge(const InstructionSet *set, State *into, const State *other) {
    bool has_changed = into->unit_is_on && !other->unit_is_on;
    into->unit_is_on &= other->unit_is_on;
    for (unsigned reg = 0; reg < TRACKED_REGISTERS; reg++) {
        Value old = into->registers[reg],
              new = into->registers[reg] = merged(old, other->registers[reg], reg == set->stack_pointer);
        has_changed |= old.kind != new.kind || old.number != new.number;
    }
    return has_changed;
}
