/* Hexagon's calling convention, and how llc passes vectors under it. */
#include "targets/hexagon/hexagon.h"

const Convention hexagon_convention = {
    .words = (const uint8_t[]){RUN4(R0), R0 + 4, R0 + 5},
    .word_pairs = (const uint8_t[]){D0, D0 + 1, D0 + 2},
    .word_count = 6,
    .result_word_count = 2,
    .singles = (const uint8_t[]){RUN16(V0)},
    .doubles = (const uint8_t[]){RUN8(W0)},
    .single_count = 16,
    .single_bytes = LONG_VECTOR_BYTES,
    .returns_one_vector = true,
    .keeps_filling = true,
    .byval_granule = 1,
    .least_byval_size = 8,
    .aligns_unnamed_vectors = true,
    .has_bfloat_on_top = true,
    .link_register = R31,
    .veneer_registers = (const uint8_t[]){R0 + 14, R0 + 15, R28, 0},
    .tail_call_register = R28,
};

/* A vector of half a register or more gains lanes until it fills one, or pairs. A mask becomes the lanes that it
 * stands for, and lanes of an odd width grow until they fill one. */
static VectorPassing passing_in_vectors(const Machine *machine, Type vector) {
    unsigned bits = type_bits(vector), lanes = 1u << bit_length(type_lanes(vector) - 1),
             full = machine->target->vector_unit->bits;
    bool has_floats =
        machine->features & (FEATURE_HVX_QFLOAT | FEATURE_HVX_IEEE) && machine->features & FEATURE_HVX_V68;
    unsigned grown = MAX(1u << bit_length(bits - 1), MIN(MAX(full / lanes, 8), 32));
    bool is_odd = bits < 8 || !is_power_of_two(bits);
    if (bits == 1 || (is_odd && type_lanes(vector) == lanes && grown * lanes >= full && grown * lanes <= 2 * full))
        bits = grown;
    if (!machine->vectors || (bits != 8 && bits != 16 && bits != 32) ||
        (type_is_float(vector) && (!has_floats || vector & TYPE_BRAIN)) || bits * type_lanes(vector) < full / 2 ||
        (type_lanes(vector) != lanes && bits * lanes > 2 * full))
        return (VectorPassing){0};
    Type element = (vector & TYPE_FLOATING) | bits, widened = type_vector(element, MAX(lanes, full / bits));
    return (VectorPassing){.widened = widened,
                           .part = type_vector(element, MIN(type_lanes(widened), 2 * full / bits)),
                           .period = 1,
                           .stored = type_is_mask(vector) ? vector : TYPE_NONE,
                           .is_in_vectors = true};
}

/* The vector of a word or a pair that holds this many integer lanes or just more, with lanes no narrower; or 0. */
static Type packed_holder(Type vector) {
    unsigned bits = type_bits(vector), lanes = type_lanes(vector), rounded = 1u << bit_length(lanes - 1);
    if (type_is_float(vector) || lanes < 2 || bits > 32) return TYPE_NONE;
    if (bits == 1) return rounded <= 8 ? type_vector(type_integer(64 / rounded), rounded) : TYPE_NONE;
    if (bits < 8 || !is_power_of_two(bits))
        bits = lanes == rounded ? MAX(MAX(1u << bit_length(bits - 1), 8), 32 / lanes) : 0;
    return bits * rounded == 32 || bits * rounded == 64 ? type_vector(type_integer(bits), rounded) : TYPE_NONE;
}

/* Small integer lanes are packed into words and pairs. */
VectorPassing hexagon_vector_passing(const Machine *machine, Type vector) {
    unsigned bits = type_bits(vector), lanes = type_lanes(vector);
    VectorPassing in_vectors = passing_in_vectors(machine, vector);
    if (in_vectors.is_in_vectors) return in_vectors;
    Type widened = packed_holder(vector);
    bool fills_pairs = !type_is_float(vector) && is_power_of_two(lanes) && lanes > 1 &&
                       (bits == 1 || (is_power_of_two(bits) && bits >= 8 && bits <= 32 && bits * lanes > 64));
    if (!widened && fills_pairs) widened = type_vector(type_integer(MAX(bits, 8)), lanes);
    if (!widened)
        return (VectorPassing){vector, type_element(vector), lanes, {.starts_even = lanes > 1}, TYPE_NONE, false};
    /* A predicate register has eight bits, however few lanes it stands for. */
    Type stored = bits != 1                  ? TYPE_NONE
                  : lanes == 2 || lanes == 4 ? type_vector(type_integer(8 / lanes), lanes)
                                             : vector;
    return (VectorPassing){widened, type_integer(MIN(type_total_bits(widened), 64)), lanes, {0}, stored, false};
}
