/* Applies the calling convention to the entry, calls and returns. */
#include "ir/cfg.h"
#include "isel/convention.h"
#include "isel/lowering.h"
#include "isel/passes.h"

/* The function's own stack arguments. */
typedef struct {
    uint32_t slot, size;
    int32_t first_unnamed;
    bool is_pointed_into;  /* by a copied struct or a va_list, so only a call that must be a tail call reuses it */
    OperandVector unnamed; /* the registers that may hold variable arguments, for such a call to pass on */
} Incoming;

/* A stack area that holds arguments. */
typedef struct {
    Reg base;
    uint32_t slot;
    bool is_shared; /* pointers reach it */
} Area;

static const ArgumentFacts plain_value;

static MemoryFacts area_facts(const Builder *builder, Area area, uint32_t offset, uint32_t size) {
    return (MemoryFacts){.object_kind = area.is_shared ? OBJECT_UNKNOWN : OBJECT_PRIVATE,
                         .object = area.is_shared ? 0 : area.slot,
                         .has_offset = !area.is_shared,
                         .offset = offset,
                         .size = size,
                         .align = align_at(target_of(builder->function)->stack_align, offset)};
}

static Area area_of_slot(Function *function, uint32_t slot) {
    return (Area){.base = reg_address(function, OPERAND_SLOT, slot), .slot = slot};
}

static Area outgoing_area(Builder *builder) {
    Function *function = builder->function;
    uint32_t found = function->frame.slots.count;
    EACH_REVERSED (slot, function->frame.slots)
        if (slot.kind == SLOT_OUTGOING) {
            found = slot_at;
            break;
        }
    if (found == function->frame.slots.count) slot_create(function, SLOT_OUTGOING, 0, 1);
    return function->frame.is_dynamic
               ? (Area){.base = build_typed(builder, OP_STACK_POINTER, TYPE_I32, 0, 0, 0), .slot = found}
               : area_of_slot(function, found);
}

static Reg word_register(const Builder *builder, uint32_t index) {
    return target_of(builder->function)->convention->words[index];
}

static void add_fixed(Builder *builder, OperandVector *list, Operand operand, Reg fixed) {
    operand.fixed = fixed;
    PUSH(builder->function->scratch, *list, operand);
}

static void pass_in_registers(Builder *builder, OperandVector *list, Reg value, Placement placement) {
    if (placement.whole) add_fixed(builder, list, operand_use(value), placement.whole);
    else value = build_bits(builder, value);
    for (uint32_t at = 0; at < placement.word_count; at++) {
        Reg word = placement.word_count == 1 ? value : build_half(builder, at ? OP_HIGH : OP_LOW, value);
        add_fixed(builder, list, operand_use(word), word_register(builder, placement.first_word + at));
    }
}

static Reg receive_word(Builder *builder, OperandVector *list, uint32_t index) {
    Reg word = reg_create(builder->function, TYPE_I32);
    add_fixed(builder, list, operand_def(word), word_register(builder, index));
    return word;
}

static void define(Builder *builder, Opcode op, Reg result, Reg value) {
    build_insn(builder, op, OPERANDS(operand_def(result), operand_use(value)));
}

static void receive_from_registers(Builder *builder, OperandVector *list, Reg value, Placement placement) {
    if (placement.whole || built_type(builder, value) == TYPE_I32) {
        add_fixed(builder, list, operand_def(value),
                  placement.whole ? placement.whole : word_register(builder, placement.first_word));
        return;
    }
    Reg bits = receive_word(builder, list, placement.first_word);
    if (placement.word_count == 2)
        bits = build_pair(builder, bits, receive_word(builder, list, placement.first_word + 1));
    define(builder, type_is_float(built_type(builder, value)) ? OP_BITCAST : OP_COPY, value, bits);
}

static Placement assign_result(Function *function, Assigner *assigner, Reg value) {
    Placement placement = assign_value(assigner, reg_type(function, value), &plain_value, true);
    REQUIRE(function, placed_in_registers(placement), "a result does not fit in registers");
    return placement;
}

/* ---- The entry ---- */

/* Stores word registers just below the stack arguments, so that the two form one array. Returns its offset. */
static int32_t save_words(Builder *builder, OperandVector *list, Area area, uint32_t first, uint32_t count) {
    Function *function = builder->function;
    int32_t offset = 4 * ((int32_t)first - target_of(function)->convention->word_count);
    function->frame.argument_save_size =
        MAX(function->frame.argument_save_size, align_up(-offset, target_of(function)->stack_align));
    for (uint32_t at = 0; at < count; at++)
        build_store(builder, OP_STORE, receive_word(builder, list, first + at),
                    build_with(builder, OP_ADD, area.base, offset + 4 * (int32_t)at),
                    (MemoryFacts){.size = 4, .align = 4});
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
    define(builder, OP_COPY, value,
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
                      target_of(function)->convention->link_register);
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

static Incoming lower_entry(Function *function) {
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
    incoming.size = assigner.stack_size;
    incoming.first_unnamed = (int32_t)assigner.stack_size;
    if (signature->is_variadic && !assigner.has_unnamed_on_stack)
        receive_unnamed(&builder, &list, &incoming, &assigner);
    receive_return_address(&builder, &list);
    insn_rewrite(function, entry, OP_ENTRY, list.items, list.count);
    return incoming;
}

/* ---- Calls ---- */

static uint32_t argument_count(const Insn *call) { return call->count - call->result_count - 1; }

static Placement *place_arguments(Function *function, const Insn *call, uint32_t *stack_size) {
    const Signature *signature = call->signature;
    Assigner assigner = assigner_for_arguments(function, signature);
    Placement *placements = NEW_ARRAY(function->scratch, Placement, argument_count(call));
    for (uint32_t at = 0; at < argument_count(call); at++)
        placements[at] = assign_value(&assigner, reg_type(function, insn_input(call, at + 1)),
                                      &signature->arguments[at], at < signature->named_count);
    *stack_size = assigner.stack_size;
    return placements;
}

static void copy_struct(Builder *builder, Area area, Reg source, const ArgumentFacts *facts, Placement placement) {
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

/* Structs go first: copying one may be a call, which nothing else should have to live across. */
static void pass_arguments(Builder *builder, OperandVector *list, const Insn *call, const Placement *placements,
                           Area area) {
    const ArgumentFacts *facts = call->signature->arguments;
    add_fixed(builder, list, operand_use(callee_of(builder, call)), 0);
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

/* va_arg rounds an address up to the size of the vector that it takes. */
static uint32_t copy_alignment(Function *function, const Insn *call) {
    uint32_t align = 0, stack_size;
    const Placement *placements = function->frame.has_vectors ? place_arguments(function, call, &stack_size) : NULL;
    for (uint32_t at = 0; at < argument_count(call); at++) {
        align = MAX(align, call->signature->arguments[at].byval_align);
        if (placements && !placed_in_registers(placements[at]) &&
            type_lanes(reg_type(function, insn_input(call, at + 1))))
            align = MAX(align, at < call->signature->named_count ? greatest_slot_align(function) : placements[at].size);
    }
    return align;
}

/* A struct or a vector that is more aligned than the stack needs the stack pointer moved for the call. */
static void realign_around_calls(Function *function) {
    function->frame.outgoing_align = target_of(function)->stack_align;
    EACH_FUNCTION_INSN (call, function) {
        uint32_t align = call->op == OP_CALL ? copy_alignment(function, call) : 0;
        if (align <= target_of(function)->stack_align) continue;
        function->frame.is_dynamic = true;
        function->frame.outgoing_align = MAX(function->frame.outgoing_align, align);
        Builder builder = builder_before(function, call);
        Reg top = build_typed(&builder, OP_STACK_SAVE, TYPE_I32, 0, 0, 0);
        build_insn(&builder, OP_STACK_RESTORE,
                   OPERANDS(operand_use(build_with(&builder, OP_AND, top, -(int64_t)align))));
        builder.position = call->next;
        build_insn(&builder, OP_STACK_RESTORE, OPERANDS(operand_use(top)));
    }
}

void lower_call(Function *function, Insn *call) {
    Builder before = builder_before(function, call), after = builder_before(function, call->next);
    Assigner results = assigner_for_results(function, call->signature);
    OperandVector list = {0};
    EACH_DEF (def, call) receive_from_registers(&after, &list, def->reg, assign_result(function, &results, def->reg));
    uint32_t stack_size;
    const Placement *placements = place_arguments(function, call, &stack_size);
    function->frame.outgoing_size =
        MAX(function->frame.outgoing_size, align_up(stack_size, function->frame.outgoing_align));
    pass_arguments(&before, &list, call, placements, stack_size ? outgoing_area(&before) : (Area){0});
    insn_rewrite(function, call, OP_CALL, list.items, list.count);
}

/* The return that directly follows a call, even if it is in a block that others share; or NULL. */
static const Insn *following_return(const Insn *call) {
    const Insn *next = call->next;
    if (next->op == OP_JUMP && !insn_guard(next)) next = block_body(next->operands[0].block);
    return next->op == OP_RETURN ? next : NULL;
}

static bool returns_result_of(const Function *function, const Insn *call) {
    const Insn *exit = following_return(call);
    if (!exit || (exit->count && exit->count != call->result_count)) return false;
    for (uint32_t at = 0; at < exit->count; at++) {
        const Insn *phi = reg_def_if(function, insn_input(exit, at), OP_PHI);
        Reg returned = phi && phi->block == exit->block && exit != call->next ? phi_input(phi, call->block)->reg
                                                                              : insn_input(exit, at);
        if (returned != call->operands[at].reg) return false;
    }
    return !exit->count || assigner_for_results(function, call->signature).uses_float_registers ==
                               assigner_for_results(function, &function->signature).uses_float_registers;
}

static bool can_tail_call(Function *function, const Insn *call, const Incoming *incoming, uint32_t stack_size) {
    const Signature *signature = call->signature;
    if (signature->must_tail_call) return stack_size <= incoming->size;
    for (uint32_t at = 0; at < argument_count(call); at++)
        if (signature->arguments[at].is_byval) return false;
    if (incoming->is_pointed_into || stack_size > incoming->size) return false;
    /* A linker may turn a call of an absent weak function into nothing, but not a jump. */
    const Insn *callee = reg_def_if(function, insn_input(call, 0), OP_ADDRESS);
    const Symbol *symbol = callee && callee->operands[1].kind == OPERAND_SYMBOL
                               ? module_symbol(function->module, callee->operands[1].index)
                               : NULL;
    return !(symbol && symbol->linkage == LINKAGE_WEAK && !symbol->is_defined) && returns_result_of(function, call);
}

/* A struct may lie where it, or another, is about to be copied to. */
static void set_structs_aside(Builder *builder, Insn *call) {
    for (uint32_t at = 0; at < argument_count(call); at++) {
        ArgumentFacts facts = call->signature->arguments[at];
        if (!facts.is_byval) continue;
        if (facts.byval_align > target_of(builder->function)->stack_align)
            fail(builder->function->diagnostics, "unsupported 'musttail' with an over-aligned struct");
        Area aside = {.base = build_slot(builder, MAX(facts.byval_size, 1), 8), .is_shared = true};
        copy_struct(builder, aside, insn_input(call, at + 1), &facts, (Placement){0});
        call->operands[call->result_count + at + 1].reg = aside.base;
    }
}

static bool lower_tail_call(Function *function, Insn *call, const Incoming *incoming) {
    const Signature *signature = call->signature;
    if (!signature->must_tail_call &&
        (!signature->may_tail_call || !function->options.level || function->frame.is_reentered))
        return false;
    uint32_t stack_size;
    const Placement *placements = place_arguments(function, call, &stack_size);
    if (!can_tail_call(function, call, incoming, stack_size)) {
        if (signature->must_tail_call)
            fail(function->diagnostics, "unsupported 'musttail' with more arguments than its caller has");
        return false;
    }
    Builder builder = builder_before(function, call);
    OperandVector list = {0};
    Area area = area_of_slot(function, incoming->slot);
    area.is_shared = incoming->is_pointed_into;
    set_structs_aside(&builder, call);
    pass_arguments(&builder, &list, call, placements, area);
    EACH (unnamed, incoming->unnamed) PUSH(function->scratch, list, unnamed);
    while (call->next) insn_remove(call->next);
    insn_rewrite(function, call, OP_TAIL_CALL, list.items, list.count);
    return true;
}

/* ---- Returns and va_start ---- */

static void lower_return(Function *function, Insn *exit) {
    Builder builder = builder_before(function, exit);
    Assigner assigner = assigner_for_results(function, &function->signature);
    OperandVector list = {0};
    EACH_USE (use, exit) pass_in_registers(&builder, &list, use->reg, assign_result(function, &assigner, use->reg));
    insn_rewrite(function, exit, OP_RETURN, list.items, list.count);
}

static void lower_va_start(Function *function, Insn *start, const Incoming *incoming) {
    Builder builder = builder_before(function, start);
    const int32_t offsets[] = {incoming->first_unnamed, 0, (int32_t)incoming->size};
    for (uint32_t at = 0; at < (function->machine->variadics == VARIADICS_TWO_AREAS ? COUNT_OF(offsets) : 1); at++) {
        Reg pointer = build_with(&builder, OP_ADD, area_of_slot(function, incoming->slot).base, offsets[at]);
        build_store(&builder, OP_STORE, pointer, build_with(&builder, OP_ADD, insn_input(start, 0), 4 * at),
                    (MemoryFacts){.size = 4, .align = 4});
    }
    insn_remove(start);
}

void lower_calls(Function *function) {
    realign_around_calls(function);
    Incoming incoming = lower_entry(function);
    bool edges_changed = false;
    EACH (block, function->blocks)
        EACH_INSN (insn, block) {
            if (insn->op == OP_VA_START) lower_va_start(function, insn, &incoming);
            if (insn->op != OP_CALL) continue;
            if (!lower_tail_call(function, insn, &incoming)) {
                lower_call(function, insn);
                continue;
            }
            edges_changed = true;
            break;
        }
    if (edges_changed) cfg_analyse(function);
    EACH (block, function->blocks)
        if (block->last->op == OP_RETURN) lower_return(function, block->last);
}
