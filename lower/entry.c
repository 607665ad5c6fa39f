/* Receives a function's parameters, the unnamed ones included. */
#include "lower/calls.h"
#include "lower/lowering.h"

/* Stores word registers just below the stack arguments, so that the two form one array. Returns its offset. A naked
 * function has no room for them. */
static int32_t save_words(Builder *builder, OperandVector *list, Area area, uint32_t first, uint32_t count) {
    Function *function = builder->function;
    int32_t offset = 4 * ((int32_t)first - target_of(function)->calls.convention->word_count);
    uint32_t room = function->frame.is_naked ? 0 : align_up(-offset, target_of(function)->stack_align);
    function->frame.argument_save_size = MAX(function->frame.argument_save_size, room);
    for (uint32_t at = 0; at < count; at++) {
        Reg word = receive_word(builder, list, first + at);
        if (room)
            build_store(builder, OP_STORE, word, build_with(builder, OP_ADD, area.base, offset + 4 * (int32_t)at),
                        (MemoryFacts){.size = 4, .align = 4});
    }
    return offset;
}

static void receive_parameter(Builder *builder, OperandVector *list, Area area, Reg value, bool is_byval,
                              Placement placement) {
    if (!is_byval && placed_in_registers(placement)) {
        receive_from_registers(builder, list, value, placement);
        return;
    }
    int32_t offset = placement.word_count ? save_words(builder, list, area, placement.first_word, placement.word_count)
                                          : (int32_t)placement.offset;
    Reg address = build_with(builder, OP_ADD, area.base, offset);
    Type type = built_type(builder, value);
    build_copy(builder, value,
               is_byval ? address
                        : build_any_load(builder, type, address, area_facts(builder, area, offset, placement.size),
                                         EXTEND_NONE));
}

static void receive_return_address(Builder *builder, OperandVector *list) {
    Function *function = builder->function;
    Reg address = 0;
    EACH_FUNCTION_INSN (insn, function) {
        if (insn->op != OP_RETURN_ADDRESS) continue;
        if (!address)
            add_fixed(builder, list, operand_def(address = reg_create(function, TYPE_I32)),
                      target_of(function)->calls.convention->link_register);
        insn_replace(function, insn, address);
    }
}

static void receive_unnamed(Builder *builder, OperandVector *list, Incoming *incoming, const Assigner *assigner) {
    uint32_t first = list->count, count = assigner->word_count - assigner->next_word;
    if (!count && builder->function->machine->variadics == VARIADICS_CONTIGUOUS) return;
    incoming->first_unnamed =
        save_words(builder, list, area_of_slot(builder->function, incoming->slot), assigner->next_word, count);
    for (uint32_t at = first; at < list->count; at++)
        add_fixed(builder, &incoming->unnamed, operand_use(list->items[at].reg), list->items[at].fixed);
}

Incoming lower_entry(Function *function) {
    const Signature *signature = &function->signature;
    Insn *entry = function->blocks.items[0]->first;
    Builder builder = builder_before(function, entry->next);
    Assigner assigner = assigner_for_arguments(function, signature);
    Incoming incoming = {.slot = slot_create(function, SLOT_INCOMING, 0, 1)};
    Area area = area_of_slot(function, incoming.slot);
    area.is_shared = signature->is_variadic;
    for (uint32_t at = 0; at < entry->count; at++) area.is_shared |= signature->arguments[at].is_byval;
    incoming.is_pointed_into = area.is_shared;
    OperandVector list = {0};
    for (uint32_t at = 0; at < entry->count; at++) {
        const ArgumentFacts *facts = &signature->arguments[at];
        Reg value = entry->operands[at].reg;
        receive_parameter(&builder, &list, area, value, facts->is_byval,
                          assign_value(&assigner, reg_type(function, value), facts, true));
    }
    if (assigner.stack_size && function->safeguards.is_secure_entry)
        fail(function->diagnostics, "a secure entry function cannot take arguments on the stack");
    incoming.size = assigner.stack_size;
    incoming.first_unnamed = (int32_t)assigner.stack_size;
    if (signature->is_variadic && !assigner.has_unnamed_on_stack)
        receive_unnamed(&builder, &list, &incoming, &assigner);
    receive_return_address(&builder, &list);
    insn_rewrite(function, entry, OP_ENTRY, list.items, list.count);
    return incoming;
}

void lower_va_start(Function *function, Insn *start, const Incoming *incoming) {
    Builder builder = builder_before(function, start);
    const int32_t offsets[] = {incoming->first_unnamed, 0, (int32_t)incoming->size};
    for (uint32_t at = 0; at < (function->machine->variadics == VARIADICS_TWO_AREAS ? COUNT_OF(offsets) : 1); at++) {
        Reg pointer = build_with(&builder, OP_ADD, area_of_slot(function, incoming->slot).base, offsets[at]);
        build_store(&builder, OP_STORE, pointer, build_with(&builder, OP_ADD, insn_input(start, 0), 4 * at),
                    (MemoryFacts){.size = 4, .align = 4});
    }
    insn_remove(start);
}
