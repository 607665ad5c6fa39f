/* The AAPCS, and how llc passes vectors under it. */
#include "targets/thumb/thumb.h"

const Convention thumb_convention = {
    .words = (const uint8_t[]){RUN4(R0)},
    .word_count = 4,
    .result_word_count = 4,
    .singles = (const uint8_t[]){RUN16(S0)},
    .doubles = (const uint8_t[]){RUN8(D0)},
    .vectors = (const uint8_t[]){RUN4(Q0)},
    .single_count = 16,
    .single_bytes = 4,
    .byval_granule = 4,
    .least_byval_size = 4,
    .splits_aggregates = true,
    .link_register = LR,
    .veneer_registers = (const uint8_t[]){R12, FLAGS, 0},
    .tail_call_register = R12,
};

/* The vector of whole Q registers that holds this one, or 0. Integer lanes grow to fill a register; otherwise
 * lanes are added, and just a few if their number is no power of two. */
static Type quad_holder(Type vector) {
    unsigned bits = type_bits(vector), lanes = type_lanes(vector), rounded = 1u << bit_length(lanes - 1);
    bool is_lane = is_power_of_two(bits) && bits >= 8 && bits <= 64 && type_element(vector) != TYPE_BF16;
    if (lanes == 1) return TYPE_NONE;
    if (lanes != rounded)
        return is_lane && bits * rounded == 128 ? type_vector(type_element(vector), rounded) : TYPE_NONE;
    if (!type_is_float(vector) && lanes <= 16 && bits * lanes <= 128)
        return type_vector(type_integer(128 / lanes), lanes);
    return is_lane ? type_vector(type_element(vector), MAX(lanes, 128 / bits)) : TYPE_NONE;
}

/* With MVE a vector goes in Q registers, each of which is two doubles. Without, each lane goes alone; but a
 * vector of the size of a D or a Q register stays together under the hard-float convention. */
VectorPassing thumb_vector_passing(const Machine *machine, Type vector) {
    unsigned bits = type_total_bits(vector), lanes = type_lanes(vector);
    bool has_mve = machine->features & FEATURE_MVE, is_long = bits > 32;
    Type widened = has_mve ? quad_holder(vector) : TYPE_NONE;
    Type stored =
        has_mve && type_bits(vector) == 1 && lanes > 1 && (lanes <= 16 || is_power_of_two(lanes)) ? vector : TYPE_NONE;
    if (widened)
        return (VectorPassing){widened, TYPE_F64, 2, {.block_length = 2, .is_in_vector_registers = true}, stored, true};
    bool is_block = machine->passes_floats_in_registers && (bits == 64 || bits == 128);
    bool stays_in_floats = machine->passes_floats_in_registers && type_is_float(vector) && !is_block;
    bool has_native_halves = type_element(vector) == TYPE_F16 && machine->features & FEATURE_HALF;
    if (has_native_halves) is_long = false;
    ArgumentFacts facts = {.block_length = is_block ? lanes : 0,
                           .stack_align = is_long ? 8 : 0,
                           .is_loose_among_floats = stays_in_floats,
                           .starts_even = is_long,
                           .packs_halves = has_native_halves && is_block};
    return (VectorPassing){vector, type_element(vector), lanes, facts, stored, false};
}
