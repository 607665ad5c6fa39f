#include "lower/convention.h"

#include "ir/limits.h"

Assigner assigner_for_arguments(const Function *function, const Signature *signature) {
    const Machine *machine = function->machine;
    bool asks_floats = signature->convention == CONVENTION_DEFAULT
                           ? machine->passes_floats_in_registers
                           : signature->convention == CONVENTION_FLOAT_REGISTERS;
    return (Assigner){.diagnostics = function->diagnostics,
                      .convention = machine->target->calls.convention,
                      .word_count = machine->target->calls.convention->word_count,
                      .has_unnamed_on_stack = machine->variadics == VARIADICS_ON_STACK,
                      .uses_float_registers = asks_floats && machine->has_float_registers && !signature->is_variadic};
}

Assigner assigner_for_results(const Function *function, const Signature *signature) {
    Assigner assigner = assigner_for_arguments(function, signature);
    assigner.word_count = assigner.convention->result_word_count;
    assigner.takes_one_vector = assigner.convention->returns_one_vector;
    assigner.packs_integers = !assigner.convention->word_pairs;
    assigner.packs_floats = assigner.packs_integers && !function->machine->has_float_registers;
    return assigner;
}

static Placement on_stack(Assigner *assigner, uint32_t size, uint32_t align) {
    uint64_t offset = align_up(assigner->stack_size, align);
    if (offset + size > MAX_STACK_BYTES) fail(assigner->diagnostics, "the arguments are too large for the stack");
    assigner->stack_size = offset + size;
    return (Placement){.offset = offset, .size = size};
}

static uint32_t stack_align(const ArgumentFacts *facts, uint32_t width) {
    return facts->stack_align > 4 || width > 1 ? 8 : 4;
}

/* Takes the lowest run that is free, so a single may fill the gap that a double left. */
static void reserve_floats(Assigner *assigner, uint32_t width, const ArgumentFacts *facts) {
    uint32_t members = MAX(facts->block_length, 1), step = facts->is_in_vector_registers ? 4 : width;
    uint32_t run = low_mask(width * members);
    for (uint32_t first = 0; first + width * members <= assigner->convention->single_count; first += step) {
        if (assigner->taken_singles >> first & run) continue;
        assigner->taken_singles |= run << first;
        assigner->next_member = first;
        assigner->members_left = members;
        return;
    }
    if (!assigner->convention->keeps_filling) assigner->taken_singles = UINT32_MAX;
}

static Placement assign_float(Assigner *assigner, uint32_t width, const ArgumentFacts *facts) {
    if (!assigner->members_left) reserve_floats(assigner, width, facts);
    if (!assigner->members_left && facts->packs_halves) assigner->packed_halves_left = facts->block_length;
    if (assigner->packed_halves_left) {
        assigner->packed_halves_left--;
        return on_stack(assigner, 2, facts->packs_halves ? 8 : 2);
    }
    if (!assigner->members_left)
        return on_stack(assigner, assigner->convention->single_bytes * width,
                        assigner->convention->single_bytes > 4
                            ? assigner->convention->single_bytes
                            : stack_align(facts->is_loose_among_floats ? &(ArgumentFacts){0} : facts, width));
    if (assigner->takes_one_vector) assigner->taken_singles = UINT32_MAX;
    uint32_t single = assigner->next_member;
    assigner->next_member += width;
    assigner->members_left--;
    return (Placement){.whole = (width == 1   ? assigner->convention->singles
                                 : width == 2 ? assigner->convention->doubles
                                              : assigner->convention->vectors)[single / width]};
}

/* Skips to an aligned register. What does not fit may be split only while the stack is still empty. */
static uint32_t words_available(Assigner *assigner, uint32_t align_words, uint32_t wanted) {
    assigner->next_word = MIN(align_up(assigner->next_word, align_words), assigner->word_count);
    bool may_split = assigner->convention->splits_aggregates && !assigner->stack_size;
    if (assigner->next_word + wanted > assigner->word_count && !may_split) assigner->next_word = assigner->word_count;
    return assigner->word_count - assigner->next_word;
}

static Placement assign_copy(Assigner *assigner, const ArgumentFacts *facts) {
    const Convention *convention = assigner->convention;
    uint32_t size = align_up(MAX(facts->byval_size, convention->least_byval_size), convention->byval_granule);
    uint32_t align = MAX(facts->byval_align, convention->byval_granule);
    uint32_t words = convention->splits_aggregates ? words_available(assigner, align / 4, size / 4) : 0;
    words = MIN(words, size / 4);
    Placement placement = on_stack(assigner, size - 4 * words, words ? 4 : align);
    placement.first_word = assigner->next_word;
    placement.word_count = words;
    assigner->next_word += words;
    return placement;
}

static Placement assign_words(Assigner *assigner, Type type, const ArgumentFacts *facts, bool is_named) {
    const Convention *convention = assigner->convention;
    uint32_t width = type_bytes(type) / 4, align_words = facts->starts_even ? 2 : width;
    if (type_is_float(type) ? assigner->packs_floats : assigner->packs_integers) align_words = 1;
    uint32_t members =
        convention->splits_aggregates && !facts->is_in_vector_registers ? MAX(facts->block_length, 1) : 1;
    if ((!is_named && assigner->has_unnamed_on_stack) ||
        words_available(assigner, align_words, width * members) < width)
        return on_stack(assigner, 4 * width, stack_align(facts, width));
    uint32_t first = assigner->next_word;
    assigner->next_word += width;
    if (width == 2 && convention->word_pairs) return (Placement){.whole = convention->word_pairs[first / 2]};
    return (Placement){.first_word = first, .word_count = width};
}

Placement assign_value(Assigner *assigner, Type type, const ArgumentFacts *facts, bool is_named) {
    if (facts->is_byval) return assign_copy(assigner, facts);
    if (facts->vector_align || facts->is_on_stack)
        return on_stack(assigner, type_bytes(type), MAX(facts->vector_align, 1));
    if (type_lanes(type) && !is_named) return on_stack(assigner, type_bytes(type), type_bytes(type));
    if (type_lanes(type) || (type_is_float(type) && assigner->uses_float_registers))
        return assign_float(assigner, type_bytes(type) / assigner->convention->single_bytes, facts);
    return assign_words(assigner, type, facts, is_named);
}
