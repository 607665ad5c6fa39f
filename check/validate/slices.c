/* Cuts arguments and results into the slices that the convention passes. */
#include "check/validate/passage.h"
#include "lower/convention.h"

typedef struct {
    const Function *function;
    Assigner assigner;
    SliceVector *slices;
    uint32_t value;
    bool is_named;
} Cutter;

static Slice placed(Cutter *cutter, Type type, const ArgumentFacts *facts) {
    Placement placement = assign_value(&cutter->assigner, type, facts, cutter->is_named);
    Slice slice = {.value = cutter->value,
                   .room = type_total_bits(type),
                   .is_in_memory = !placed_in_registers(placement),
                   .at = placement.offset};
    if (!slice.is_in_memory)
        slice.at = physical_offset(cutter->function, placement.whole
                                                         ? placement.whole
                                                         : cutter->assigner.convention->words[placement.first_word]);
    else slice.room = 8 * placement.size;
    return slice;
}

static void add(const Cutter *cutter, Slice slice, uint32_t from, uint32_t bits) {
    slice.from = from, slice.bits = bits;
    PUSH(cutter->function->arena, *cutter->slices, slice);
}

static void cut_scalar(Cutter *cutter, Type type, ArgumentFacts facts, uint32_t from) {
    bool has_pairs = target_of(cutter->function)->double_word_class, is_float = type_is_float(type);
    uint32_t bits = type_bits(type), step = type == TYPE_F128 && !has_pairs ? 32 : 64;
    for (uint32_t done = 0; done < bits; done += step) {
        uint32_t taken = MIN(bits - done, step);
        Type part = (is_float && bits <= 64 ? TYPE_FLOATING : 0) | (taken > 32 || (done && has_pairs) ? 64 : 32);
        Slice slice = placed(cutter, part, done && is_float ? &(ArgumentFacts){0} : &facts);
        if (type == TYPE_BF16 && cutter->assigner.convention->has_bfloat_on_top) slice.at += 2, slice.room -= 16;
        slice.extension = is_float ? EXTEND_NONE : facts.extension;
        add(cutter, slice, from + done / 8, taken);
    }
}

static void cut_vector(Cutter *cutter, Type type, ArgumentFacts facts) {
    VectorPassing passing = target_of(cutter->function)->calls.vector_passing(cutter->function->machine, type);
    uint32_t stride = place_of_type(cutter->function, type, NULL).stride, width = type_bits(passing.widened);
    uint32_t each = passing.part ? type_total_bits(passing.part) / width : 0;
    passing.facts.block_length *= MAX(facts.block_length, 1);
    for (uint32_t first = 0; each && first < type_lanes(passing.widened); first += each) {
        ArgumentFacts own = first / each % passing.period ? (ArgumentFacts){0} : passing.facts;
        if (passing.part == type_element(type) && first < type_lanes(type)) {
            cut_scalar(cutter, passing.part, own, first * stride);
            continue;
        }
        Slice lane = placed(cutter, passing.part, &own);
        lane.room = width;
        for (uint32_t at = first; at < MIN(first + each, type_lanes(type)); at++, lane.at += width / 8)
            add(cutter, lane, at * stride, type_bits(type));
    }
}

/* A struct may start in registers and go on in the stack. */
static void cut_copy(Cutter *cutter, const ArgumentFacts *facts) {
    Placement placement = assign_value(&cutter->assigner, TYPE_I32, facts, cutter->is_named);
    uint32_t in_words = MIN(4 * placement.word_count, facts->byval_size), rest = facts->byval_size - in_words;
    Slice slice = {.value = cutter->value, .is_copy = true, .align = MAX(facts->byval_align, 1)};
    if (placement.word_count) {
        slice.at = physical_offset(cutter->function, cutter->assigner.convention->words[placement.first_word]);
        slice.room = 32 * placement.word_count;
        add(cutter, slice, 0, 8 * in_words);
    }
    slice.is_in_memory = true, slice.at = placement.offset, slice.room = 8 * rest;
    if (rest || !placement.word_count) add(cutter, slice, in_words, 8 * rest);
}

static void cut(Cutter *cutter, Type type, ArgumentFacts facts) {
    if (facts.is_byval) cut_copy(cutter, &facts);
    else if (type_lanes(type)) cut_vector(cutter, type, facts);
    else cut_scalar(cutter, type, facts, 0);
    cutter->value++;
}

static void cut_buffer(Cutter *cutter, Passage *passage, const ResultLayout *layout) {
    EACH (field, layout->fields) {
        if (type_lanes(field.type) && type_bits(field.type) % 8)
            passage->obstacle = "it passes a result whose lanes are no whole bytes";
        uint32_t bits = type_total_bits(field.type);
        add(cutter,
            (Slice){.value = field_at,
                    .room = align_up(bits, 8),
                    .extension = EXTEND_ZERO,
                    .is_in_memory = true,
                    .at = field.offset},
            0, bits);
    }
}

Passage passage_for(const Function *function, const Signature *signature, TypeVector arguments, TypeVector results) {
    Passage passage = {.has_buffer = !result_fits_registers(function, signature)};
    Cutter cutter = {function, assigner_for_arguments(function, signature), &passage.arguments, .is_named = true};
    if (passage.has_buffer) placed(&cutter, TYPE_I32, &(ArgumentFacts){0});
    EACH (type, arguments) {
        cutter.is_named = type_at < signature->named_count;
        cut(&cutter, type, signature->arguments[type_at]);
    }
    passage.stack_size = cutter.assigner.stack_size;
    passage.used_words = cutter.assigner.next_word;
    cutter = (Cutter){function, assigner_for_results(function, signature), &passage.results, .is_named = true};
    if (passage.has_buffer) cut_buffer(&cutter, &passage, &signature->result_layout);
    else
        EACH (type, results) cut(&cutter, type, (ArgumentFacts){.extension = signature->result_extension});
    return passage;
}

static TypeVector types_of(const Function *function, const Operand *first, const Operand *end) {
    TypeVector types = {0};
    for (; first < end; first++) PUSH(function->arena, types, reg_type(function, first->reg));
    return types;
}

static Passage own_passage(const Function *function) {
    const Insn *entry = function->blocks.items[0]->first;
    TypeVector results = {0};
    EACH (block, function->blocks)
        if (block->last->op == OP_RETURN && !results.count)
            results = types_of(function, block->last->operands, block->last->operands + block->last->count);
    return passage_for(function, &function->signature,
                       types_of(function, entry->operands, entry->operands + entry->count), results);
}

const Passage *passage_of(Run *run, const Insn *insn) {
    const Function *function = run->function;
    uint64_t key = insn && insn->op == OP_CALL ? insn->id : 0;
    const Passage *known = (const Passage *)(uintptr_t)map_get(&run->passages, key);
    if (known) return known;
    const Operand *callee = key ? &insn->operands[insn->result_count] : NULL;
    Passage passage =
        key ? passage_for(function, insn->signature, types_of(function, callee + 1, insn->operands + insn->count),
                          types_of(function, insn->operands, callee))
            : own_passage(function);
    known = arena_copy(function->arena, &passage, sizeof passage);
    *map_at(function->arena, &run->passages, key) = (uintptr_t)known;
    return known;
}
