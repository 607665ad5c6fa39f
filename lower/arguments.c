/* Moves values to and from the places that the convention gives them. */
#include "lower/calls.h"
#include "lower/lowering.h"

MemoryFacts area_facts(const Builder *builder, Area area, uint32_t offset, uint32_t size) {
    return (MemoryFacts){.object_kind = area.is_shared ? OBJECT_UNKNOWN : OBJECT_PRIVATE,
                         .object = area.is_shared ? 0 : area.slot,
                         .has_offset = !area.is_shared,
                         .offset = offset,
                         .size = size,
                         .align = align_at(target_of(builder->function)->stack_align, offset)};
}

void pass_in_registers(Builder *builder, OperandVector *list, Reg value, Placement placement) {
    if (placement.whole) add_fixed(builder, list, operand_use(value), placement.whole);
    else value = build_bits(builder, value);
    for (uint32_t at = 0; at < placement.word_count; at++) {
        Reg word = placement.word_count == 1 ? value : build_half(builder, at ? OP_HIGH : OP_LOW, value);
        add_fixed(builder, list, operand_use(word), word_register(builder, placement.first_word + at));
    }
}

Reg receive_word(Builder *builder, OperandVector *list, uint32_t index) {
    Reg word = reg_create(builder->function, TYPE_I32);
    add_fixed(builder, list, operand_def(word), word_register(builder, index));
    return word;
}

void receive_from_registers(Builder *builder, OperandVector *list, Reg value, Placement placement) {
    if (placement.whole || built_type(builder, value) == TYPE_I32) {
        add_fixed(builder, list, operand_def(value),
                  placement.whole ? placement.whole : word_register(builder, placement.first_word));
        return;
    }
    Reg bits = receive_word(builder, list, placement.first_word);
    if (placement.word_count == 2)
        bits = build_pair(builder, bits, receive_word(builder, list, placement.first_word + 1));
    build_insn(builder, type_is_float(built_type(builder, value)) ? OP_BITCAST : OP_COPY,
               OPERANDS(operand_def(value), operand_use(bits)));
}

Placement *place_arguments(Function *function, const Insn *call, uint32_t *stack_size) {
    const Signature *signature = call->signature;
    Assigner assigner = assigner_for_arguments(function, signature);
    Placement *placements = NEW_ARRAY(function->scratch, Placement, argument_count(call));
    for (uint32_t at = 0; at < argument_count(call); at++)
        placements[at] = assign_value(&assigner, reg_type(function, insn_input(call, at + 1)),
                                      &signature->arguments[at], at < signature->named_count);
    *stack_size = assigner.stack_size;
    return placements;
}

void copy_struct(Builder *builder, Area area, Reg source, const ArgumentFacts *facts, Placement placement) {
    uint32_t skipped = 4 * placement.word_count;
    if (skipped >= facts->byval_size) return;
    MemoryFacts *both = NEW_ARRAY(builder->function->arena, MemoryFacts, 2);
    both[0] = area_facts(builder, area, placement.offset, 0);
    both[1].align = align_at(facts->byval_align, skipped);
    Reg to = build_with(builder, OP_ADD, area.base, placement.offset),
        from = build_with(builder, OP_ADD, source, skipped);
    Reg size = build_constant_like(builder, to, facts->byval_size - skipped);
    build_insn(builder, OP_MEMCPY, OPERANDS(operand_use(to), operand_use(from), operand_use(size)))->memory = both;
}

static void pass_struct_words(Builder *builder, OperandVector *list, Reg source, const ArgumentFacts *facts,
                              Placement placement) {
    MemoryFacts whole = {.align = facts->byval_align};
    for (uint32_t offset = 0; offset < MIN(4 * placement.word_count, facts->byval_size); offset += 4) {
        Reg address = build_with(builder, OP_ADD, source, offset);
        Reg word = build_any_load(builder, TYPE_I32, address,
                                  memory_piece(&whole, offset, MIN(facts->byval_size - offset, 4)), EXTEND_ZERO);
        add_fixed(builder, list, operand_use(word), word_register(builder, placement.first_word + offset / 4));
    }
}

/* A long call goes through a register, which must then hold the address as the relocation model has it. */
static Reg callee_of(Builder *builder, const Insn *call) {
    Function *function = builder->function;
    const Insn *address = reg_def_if(function, insn_input(call, 0), OP_ADDRESS);
    bool is_long = function->machine->has_long_calls && address && address->operands[1].kind == OPERAND_SYMBOL;
    return is_long ? build_address_of(builder, address->operands[1].index) : insn_input(call, 0);
}

void pass_arguments(Builder *builder, OperandVector *list, const Insn *call, const Placement *placements, Area area) {
    const ArgumentFacts *facts = call->signature->arguments;
    add_fixed(builder, list, operand_use(callee_of(builder, call)), 0);
    /* Structs go first: copying one may be a call, which nothing else should have to live across. */
    for (uint32_t at = 0; at < argument_count(call); at++)
        if (facts[at].is_byval) copy_struct(builder, area, insn_input(call, at + 1), &facts[at], placements[at]);
    for (uint32_t at = 0; at < argument_count(call); at++) {
        Reg value = insn_input(call, at + 1);
        uint32_t offset = placements[at].offset;
        if (facts[at].is_byval) pass_struct_words(builder, list, value, &facts[at], placements[at]);
        else if (placed_in_registers(placements[at])) pass_in_registers(builder, list, value, placements[at]);
        else
            build_any_store(builder, value, build_with(builder, OP_ADD, area.base, offset),
                            area_facts(builder, area, offset, placements[at].size));
    }
}
