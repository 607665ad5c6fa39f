/* check/validate/step.h: what the code that is generated from meanings calls.
 *
 * Requires: support/numbers.h or wide_numbers.h comes first. With ON_WORDS set, every operand is a scalar of 32 bits and
 * there is no mask. Most instructions are so, and knowing it lets the C compiler fold their meanings. */
#ifndef LINDY_CHECK_VALIDATE_STEP_H
#define LINDY_CHECK_VALIDATE_STEP_H

#include "check/validate/llvm_bridge.h"
#include "check/validate/place.h"

#ifndef ON_WORDS
#define ON_WORDS 0
#endif

static inline int step_lane_count(const Step *step, unsigned place) {
    return ON_WORDS ? 1 : (int)step->places[place].lanes;
}

static inline void step_start_lane(Step *step, uint32_t start) {
    step->is_doubtful = step->stays_doubtful;
    step->lane_start = start;
}
static inline void step_keep_doubt(Step *step) { step->stays_doubtful = step->is_doubtful; }

/* ---- Operands ---- */

/* An index counts modulo the number of lanes, which is a power of two. */
static inline Number step_lane(Step *step, unsigned place, unsigned bits, unsigned lanes, Number index,
                               bool is_signed) {
    const uint8_t *bytes = step->places[place].bytes + ((uint32_t)number_low(index) & (lanes - 1)) * (bits / 8);
    uint64_t doubts = 0;
    memcpy(&doubts, bytes + step->doubts, bits / 8);
    step->is_doubtful |= doubts != 0;
    Number value = number_read(bytes, bits / 8);
    return is_signed ? number_of(sign_extend(number_low(value), bits)) : value;
}

static inline void step_put(Step *step, unsigned place, unsigned bits, unsigned lane, Number value) {
    uint8_t *bytes = step->places[place].bytes + lane * (bits / 8);
    number_write(bytes, bits / 8, value);
    memset(bytes + step->doubts, step->is_doubtful, bits / 8);
}

enum { ARE_NUMBERS_WIDE = sizeof(Number) > 2 * sizeof(uint64_t) };

/* A lane of a mask whose bytes differ has no one value. */
static inline bool is_in_doubt(const Step *step, const Place *place, const uint8_t *bytes) {
    return any_is_set(bytes + step->doubts, place->stride) ||
           (type_bits(place->type) == 1 && memcmp(bytes, bytes + 1, place->stride - 1) != 0);
}

static inline Number read_lane(Step *step, const Place *place, Number index, bool is_signed) {
    uint32_t lane = (uint32_t)number_low(index), count = lane_bytes(place->type);
    const uint8_t *bytes = place->bytes + (lane < place->lanes ? lane : lane % place->lanes) * place->stride;
    if (step->has_doubts)
        step->is_doubtful |= !ARE_NUMBERS_WIDE && count == place->stride ? short_value(bytes + step->doubts, count) != 0
                                                                         : is_in_doubt(step, place, bytes);
    if (ARE_NUMBERS_WIDE)
        return is_signed ? number_signed(number_read(bytes, count), number_of(type_bits(place->type)))
                         : number_read(bytes, count);
    uint64_t value = short_value(bytes, count);
    return is_signed ? number_of(sign_extend(value, type_bits(place->type)))
                     : number_read((const uint8_t *)&value, sizeof value);
}

static inline Number step_typed_lane(Step *step, unsigned place, Number index, bool is_signed) {
    if (ON_WORDS) return step_lane(step, place, 32, 1, index, is_signed);
    return read_lane(step, &step->places[place], index, is_signed);
}

static inline void step_put_typed(Step *step, unsigned index, unsigned lane, Number value) {
    if (ON_WORDS) {
        step_put(step, index, 32, 0, value);
        return;
    }
    const Place *place = &step->places[index];
    uint8_t *bytes = place->bytes + lane * place->stride;
    unsigned bits = type_bits(place->type);
    if (ARE_NUMBERS_WIDE || lane_bytes(place->type) != place->stride) {
        if (bits == 1) memset(bytes, (int)(number_low(value) & 1), place->stride);
        else number_write(bytes, place->stride, number_unsigned(value, number_of(bits)));
        memset(bytes + step->doubts, step->is_doubtful, place->stride);
        return;
    }
    move_bytes(bytes, &(uint64_t){zero_extend(number_low(value), bits)}, place->stride);
    if (step->has_doubts)
        move_bytes(bytes + step->doubts, &(uint64_t){step->is_doubtful * (UINT64_MAX / UINT8_MAX)}, place->stride);
}

static inline Number step_lanes_of(Step *step, unsigned place) { return number_of(step_lane_count(step, place)); }
static inline Number step_on(Step *step, Number lane) {
    return !ON_WORDS && step->mask.bytes ? read_lane(step, &step->mask, lane, false) : number_of(1);
}
static inline Number step_picks(Step *step, Number lane) { return read_lane(step, &step->picker, lane, false); }

/* ---- What is known of the instruction ---- */

#define STEP_VALUE(name, value)                                                                                        \
    static inline Number step_##name(const Step *step) { return number_of(value); }
STEP_VALUE(n, ON_WORDS ? 32 : type_bits(step->places[0].type))
STEP_VALUE(m, ON_WORDS ? 32 : type_bits(step->places[FIRST_INPUT].type))
STEP_VALUE(lanes, step_lane_count(step, 0))
STEP_VALUE(format, type_element(step->places[0].type) & ~TYPE_FLOATING)
STEP_VALUE(source, type_element(step->places[FIRST_INPUT].type) & ~TYPE_FLOATING)
STEP_VALUE(floating, type_is_float(step->places[0].type))
STEP_VALUE(flushes, step->flushes)
STEP_VALUE(nsw, step->flags &INSN_NO_SIGNED_WRAP)
STEP_VALUE(nuw, step->flags &INSN_NO_UNSIGNED_WRAP)
STEP_VALUE(inbounds, step->flags &INSN_IN_BOUNDS)
STEP_VALUE(counts_down, step->flags &INSN_COUNTS_TRIPS)
STEP_VALUE(contracts, step->flags &INSN_CONTRACTS)
STEP_VALUE(reassociates, step->flags &INSN_REASSOCIATES)
STEP_VALUE(orders_all, step->flags &(INSN_ORDERS_ALL | INSN_APPROXIMATES))
STEP_VALUE(nsz, step->flags &INSN_IGNORES_ZERO_SIGN)
STEP_VALUE(align, step->align)
STEP_VALUE(guarded, step->is_guarded)
STEP_VALUE(is_strict, step->is_strict)
STEP_VALUE(length, step->length)

/* ---- Effects ---- */

static inline Number step_any(Step *step, Number value) {
    step->is_doubtful = step->has_doubts;
    return value;
}

static inline Number step_low_only(Step *step, Number value, Number bits) {
    (void)step;
    return number_unsigned(value, bits);
}

static inline Number step_saturated(Step *step, Number result, Number exact) {
    if (!step->mask.bytes || step->mask.bytes[step->lane_start])
        step->saturates |= !number_is_true(number_eq(result, exact));
    return result;
}

static inline Number step_aligned(Step *step, Number address, Number bytes) {
    if (number_low(address) & (number_low(bytes) - 1)) step_misaligned(step, (uint32_t)number_low(address));
    return address;
}

static inline Number step_load(Step *step, Number address, Number count) {
    uint8_t bytes[sizeof(Number)];
    step_read_memory(step, (uint32_t)number_low(address), (uint32_t)number_low(count), bytes);
    return number_read(bytes, (uint32_t)number_low(count));
}

static inline void step_aim(Step *step, Number address) {
    if (step->is_doubtful) step_require_sure(step);
    step->address = (uint32_t)number_low(address);
}

static inline Number step_store(Step *step, Number count, Number value) {
    uint8_t bytes[sizeof(Number)];
    number_write(bytes, sizeof bytes, value);
    step_write_memory(step, (uint32_t)number_low(count), bytes);
    return number_of(0);
}

static inline Number number_floating(FloatOperation operation, Number format, const Number inputs[4]) {
    FloatBits bits[3];
    for (unsigned at = 0; at < COUNT_OF(bits); at++) number_write((uint8_t *)&bits[at], sizeof *bits, inputs[at]);
    FloatBits result = llvm_float_operate(operation, (unsigned)number_low(format), bits, (int)number_low(inputs[3]));
    return number_read((const uint8_t *)&result, sizeof result);
}

#endif
