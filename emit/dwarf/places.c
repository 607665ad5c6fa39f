/* Where the values of a binding are in the final code. A register that a pass removed still has its definition, which
 * is followed back through copies, halves and added constants to one that is left. */
#include "emit/dwarf/code.h"
#include "emit/dwarf/expressions.h"
#include "emit/passes.h"

enum { WORD_BITS = 32, WORD_BYTES = 4, MOST_STEPS = 64, REGISTERS_WITH_OWN_OPERATION = 32 };

/* A value of the final code, a slot or a symbol, if any, plus a constant. */
typedef struct {
    enum { WORD_LOST, WORD_CONSTANT, WORD_VALUE, WORD_SLOT, WORD_SYMBOL } kind;
    uint32_t index, addend;
} Word;

static Word word_of_parameter(const Function *function, Reg reg, unsigned index, uint32_t addend) {
    EACH_DEF (def, function->blocks.items[0]->first)
        if (def->reg == reg && index < target_of(function)->registers[reg].unit_count)
            return (Word){WORD_VALUE, value_in(function, def, index), addend};
    return (Word){0};
}

static Word word_of_live(const Function *function, Reg reg, unsigned index, uint32_t addend) {
    const RegisterClass *class = &target_of(function)->classes[reg_class(function, reg)];
    if (index >= class->unit_count || class->spill_bytes != WORD_BYTES * class->unit_count) return (Word){0};
    return (Word){WORD_VALUE, function->values->words.items[function->values->stamps[reg] + index], addend};
}

static Word word_of_constant(const Insn *def, unsigned index, uint32_t addend) {
    const Operand *value = &def->operands[1];
    if (value->kind == OPERAND_IMMEDIATE)
        return (Word){WORD_CONSTANT, 0, (uint32_t)(value->value >> WORD_BITS * !!index) + addend};
    return (Word){value->kind == OPERAND_SLOT     ? WORD_SLOT
                  : value->kind == OPERAND_SYMBOL ? WORD_SYMBOL
                                                  : WORD_LOST,
                  value->index, addend};
}

/* The input that has the word, which may move or gain a constant on the way; or NULL. */
static const Operand *step_back(const Function *function, const Insn *def, unsigned *index, uint32_t *addend) {
    int64_t constant;
    Type type = reg_type(function, insn_result(def));
    const Operand *input = &def->operands[1];
    if (def->result_count != 1 || def->count < 2 || input->kind != OPERAND_REG || type_lanes(type) ||
        part_count(input->part) > 2)
        return NULL;
    switch (def->op) {
    case OP_PAIR: input += *index, *index = 0; return type_bits(type) == 2 * WORD_BITS ? input : NULL;
    case OP_HIGH: ++*index; return type_bits(type) == WORD_BITS ? input : NULL;
    case OP_SEXT:
    case OP_ZEXT: return !*index && type_bits(reg_type(function, input->reg)) == WORD_BITS ? input : NULL;
    case OP_ADD:
        if (type_bits(type) > WORD_BITS || !reg_is_constant(function, insn_input(def, 1), &constant)) return NULL;
        *addend += (uint32_t)constant;
        return input;
    default:
        return def->op == OP_COPY || def->op == OP_BITCAST || def->op == OP_TRUNC || def->op == OP_LOW ? input : NULL;
    }
}

static Word word_of(const Function *function, const SourceValue *value, unsigned index) {
    if (value->symbol) return (Word){WORD_SYMBOL, value->symbol, 0};
    if (!value->reg) return (Word){WORD_CONSTANT, 0, value->constant >> WORD_BITS * index};
    uint32_t addend = 0;
    Reg reg = value->reg;
    for (unsigned left = MOST_STEPS; left && reg_is_virtual(reg); left--) {
        if (function->values->stamps[reg]) return word_of_live(function, reg, index, addend);
        const Insn *def = reg_def(function, reg);
        if (def && (def->op == OP_CONSTANT || def->op == OP_ADDRESS)) return word_of_constant(def, index, addend);
        const Operand *input = def && insn_result(def) == reg ? step_back(function, def, &index, &addend) : NULL;
        if (!input) break;
        reg = input->reg;
        index += part_index(input->part);
    }
    return value->is_parameter && !reg_is_virtual(reg) ? word_of_parameter(function, reg, index, addend) : (Word){0};
}

/* The narrowest register that has a unit and a number in DWARF. */
typedef struct {
    int number; /* -1 if there is none */
    unsigned first_unit, unit_count;
} NumberedRegister;

static NumberedRegister register_with(const DebugCode *code, unsigned unit) {
    const Target *target = target_of(code->function);
    uint64_t *known = map_at(code->unit->arena, &code->unit->registers, unit);
    for (unsigned count = 1; !*known && count <= 2; count++)
        for (Reg reg = 1; !*known && reg < target->register_count; reg++) {
            const RegisterInfo *info = &target->registers[reg];
            int number = info->unit_count == count && unit - info->first_unit < count &&
                                 !target->classes[info->register_class].carrier
                             ? mc_register_number(code->unit->emitter, info->name)
                             : -1;
            if (number >= 0) *known = key_of_pair(reg, number);
        }
    const RegisterInfo *info = &target->registers[*known >> 32];
    return (NumberedRegister){*known ? (int)(uint32_t)*known : -1, info->first_unit, info->unit_count};
}

static void put_register(Stream *out, unsigned first_operation, unsigned general_operation, int number) {
    put_byte(out, number < REGISTERS_WITH_OWN_OPERATION ? first_operation + number : general_operation);
    if (number >= REGISTERS_WITH_OWN_OPERATION) put_unsigned(out, number);
}

/* Where the stack is realigned, its slots lie at no fixed distance from the caller's. */
void put_frame_base(const DebugCode *code, Stream *out) {
    const Target *target = target_of(code->function);
    Reg base = code->function->frame.is_dynamic ? target->frame_base : target->stack_pointer;
    if (!code->function->frame.align) put_byte(out, DW_OP_call_frame_cfa);
    else
        put_register(out, DW_OP_reg0, DW_OP_regx,
                     mc_register_number(code->unit->emitter, target->registers[base].name));
}

static void put_frame_address(const Frame *frame, Stream *out, int64_t above_stack_pointer) {
    put_byte(out, DW_OP_fbreg);
    put_signed(out, above_stack_pointer - (frame->align ? 0 : frame->size));
}

static void put_spill_address(const DebugCode *code, Stream *out, const Holding *held) {
    put_frame_address(&code->function->frame, out, (int64_t)WORD_BYTES * (held->location - MAX_UNITS));
}

static void put_addend(Stream *out, uint32_t addend) {
    if (!addend) return;
    put_byte(out, DW_OP_consts);
    put_signed(out, (int32_t)addend);
    put_byte(out, DW_OP_plus);
}

static bool push_slot(const Frame *frame, Stream *out, Word word) {
    const Slot *slot = &frame->slots.items[word.index];
    if (slot->kind == SLOT_INCOMING) put_byte(out, DW_OP_call_frame_cfa), put_addend(out, word.addend);
    else put_frame_address(frame, out, (int64_t)slot->offset + (int32_t)word.addend);
    return slot->kind == SLOT_INCOMING || slot->is_placed;
}

/* The one that has held it longest, so that the place changes seldom. */
static const Holding *holder_of(const DebugCode *code, Holdings holdings, Word word) {
    EACH_POINTER (held, holdings)
        if (word.kind == WORD_VALUE && held->value == word.index &&
            (held->location >= MAX_UNITS || register_with(code, held->location).number >= 0))
            return held;
    return NULL;
}

typedef struct {
    const DebugCode *code;
    const Binding *binding;
    Holdings holdings;
} Placer;

static bool push_held(const Placer *placer, Stream *out, Word word) {
    const Holding *held = holder_of(placer->code, placer->holdings, word);
    if (!held) return false;
    if (held->location >= MAX_UNITS) {
        put_spill_address(placer->code, out, held);
        put_byte(out, DW_OP_deref);
        put_addend(out, word.addend);
        return true;
    }
    NumberedRegister reg = register_with(placer->code, held->location);
    put_register(out, DW_OP_breg0, DW_OP_bregx, reg.number);
    put_signed(out, (int32_t)word.addend);
    return reg.unit_count == 1;
}

static bool push_word(const Placer *placer, Stream *out, Word word) {
    DebugUnit *unit = placer->code->unit;
    const Module *module = placer->code->function->module;
    switch (word.kind) {
    case WORD_CONSTANT: put_byte(out, DW_OP_constu), put_unsigned(out, word.addend); return true;
    case WORD_SLOT: return push_slot(&placer->code->function->frame, out, word);
    case WORD_SYMBOL:
        /* A reference to another object's symbol would make the linker bring that in. */
        if (!module_symbol(module, word.index)->is_defined ||
            lies_at_static_base(module, module_symbol(module, word.index)))
            return false;
        put_address_operation(
            unit, out,
            (Address){.symbol = emit_reference(unit->emitter, module, word.index), .addend = (int32_t)word.addend});
        return true;
    default: return push_held(placer, out, word);
    }
}

static bool push_value(void *context, Stream *out, unsigned index) {
    const Placer *placer = context;
    const SourceValue *value = &placer->binding->values[index];
    if (value->bits > WORD_BITS || !push_word(placer, out, word_of(placer->code->function, value, 0))) return false;
    put_truncation(out, value->bits);
    return true;
}

/* One piece of a value that is not computed on. */
static bool put_word(const Placer *placer, Stream *out, Word word, uint32_t bits) {
    const Holding *held = word.addend ? NULL : holder_of(placer->code, placer->holdings, word);
    NumberedRegister reg =
        held && held->location < MAX_UNITS ? register_with(placer->code, held->location) : (NumberedRegister){0};
    if (reg.unit_count) put_register(out, DW_OP_reg0, DW_OP_regx, reg.number);
    else if (held) put_spill_address(placer->code, out, held);
    else if (push_word(placer, out, word)) put_byte(out, DW_OP_stack_value);
    else return false;
    if (reg.unit_count > 1) {
        put_byte(out, DW_OP_bit_piece);
        put_unsigned(out, bits ? bits : WORD_BITS);
        put_unsigned(out, WORD_BITS * (held->location - reg.first_unit));
    } else if (bits) {
        put_piece(out, bits);
    }
    return true;
}

bool put_place(const DebugCode *code, Stream *out, const Binding *binding, Holdings holdings) {
    Placer placer = {code, binding, holdings};
    const DebugRecord *record = &binding->record;
    const SourceValue *value = &binding->values[0];
    uint32_t bits = record->expression.bits;
    if (!record->value_count) return false;
    if (record->is_address || record->expression.count || value->bits % 8 || bits > value->bits) {
        if (!put_expression(out, record, push_value, &placer)) return false;
        if (bits) put_piece(out, bits);
        return true;
    }
    if (!bits && value->bits > WORD_BITS) bits = value->bits;
    return put_word(&placer, out, word_of(code->function, value, 0), MIN(bits, WORD_BITS)) &&
           (bits <= WORD_BITS || put_word(&placer, out, word_of(code->function, value, 1), bits - WORD_BITS));
}

static void find_held_runs(DebugCode *code) {
    EACH (position, code->positions)
        EACH (held, position.holdings) {
            uint64_t *run = map_at(code->function->scratch, &code->held, held.value);
            *run = key_of_pair(*run ? *run >> 32 : position_at, position_at + 1);
        }
}

Run placeable_run(DebugCode *code, const Binding *binding) {
    if (!binding->record.value_count) return (Run){0};
    Word word = word_of(code->function, &binding->values[0], 0);
    if (binding->record.value_count > 1 || binding->record.expression.count || word.kind != WORD_VALUE)
        return (Run){0, code->positions.count};
    if (!code->held.count) find_held_runs(code);
    uint64_t run = map_get(&code->held, word.index);
    return (Run){run >> 32, (uint32_t)run};
}
