/* Classes of registers, and sets of their units. */
#include "machine/target.h"

static unsigned vector_class_of(const VectorUnit *unit, Type type) {
    for (unsigned at = 0; unit && at < COUNT_OF(unit->classes); at++)
        if (type_total_bits(type) == unit->bits << at) return unit->classes[at];
    return 0;
}

unsigned target_class_of(const Target *target, Type type) {
    if (type_is_mask(type)) return target->vector_unit ? target->vector_unit->mask_class : 0;
    if (type_lanes(type)) return vector_class_of(target->vector_unit, type);
    switch (type) {
    case TYPE_I1: return target->predicate_class;
    case TYPE_I32: return target->word_class;
    case TYPE_I64: return target->double_word_class;
    case TYPE_F16:
    case TYPE_F32: return target->single_class;
    case TYPE_F64: return target->double_class;
    default: return 0;
    }
}

Reg register_part(const Target *target, Reg reg, Part part) {
    for (unsigned count = part_count(part); count /= 2;)
        reg = target->registers[reg].halves[part_index(part) / count % 2];
    return reg;
}

unsigned operand_class(const Function *function, const Operand *operand) {
    const Target *target = target_of(function);
    unsigned whole = reg_class(function, operand->reg);
    if (operand->part == PART_WHOLE) return whole;
    if (!whole) return target->word_class;
    return target->registers[register_part(target, target->classes[whole].registers[0], operand->part)].register_class;
}

Reg reg_create_like(Function *function, Reg like) {
    Reg reg = reg_create(function, reg_type(function, like));
    reg_info(function, reg)->register_class = reg_info(function, like)->register_class;
    return reg;
}

Reg reg_create_in_class(Function *function, unsigned register_class) {
    static const Type types[] = {TYPE_I32, TYPE_I64, TYPE_I1, TYPE_F32, TYPE_F64};
    size_t at = 0;
    while (at < COUNT_OF(types) && target_class_of(target_of(function), types[at]) != register_class) at++;
    Reg reg = reg_create(function, at < COUNT_OF(types) ? types[at] : TYPE_NONE);
    reg_info(function, reg)->register_class = register_class;
    return reg;
}

void units_add(UnitSet *set, const Target *target, Reg reg) {
    EACH_UNIT (unit, target, reg) units_put(set, unit);
}

bool units_touch(const UnitSet *set, const Target *target, Reg reg) {
    EACH_UNIT (unit, target, reg)
        if (units_have(set, unit)) return true;
    return false;
}

bool registers_overlap(const Target *target, Reg first, Reg second) {
    const RegisterInfo *a = &target->registers[first], *b = &target->registers[second];
    return a->first_unit < b->first_unit + b->unit_count && b->first_unit < a->first_unit + a->unit_count;
}

bool insn_reads_part_of(const Target *target, const Insn *insn, Reg reg) {
    EACH_USE (use, insn)
        if (registers_overlap(target, use->reg, reg)) return true;
    return false;
}

bool insn_writes_part_of(const Target *target, const Insn *insn, Reg reg) {
    EACH_DEF (def, insn)
        if (registers_overlap(target, def->reg, reg)) return true;
    return false;
}

UnitSet target_call_clobbers(const Target *target) {
    UnitSet clobbers = {0};
    for (Reg reg = 1; reg < target->register_count; reg++) {
        const RegisterInfo *info = &target->registers[reg];
        if (info->unit_count == 1 && !info->is_callee_saved && !info->is_reserved) units_add(&clobbers, target, reg);
    }
    return clobbers;
}

void target_bank_sizes(const Target *target, int sizes[MAX_BANKS]) {
    UnitSet units[MAX_BANKS] = {0}; /* the registers of a class may overlap */
    memset(sizes, 0, MAX_BANKS * sizeof *sizes);
    for (const RegisterClass *class = target->classes + 1; class < target->classes + target->class_count; class++)
        for (const uint8_t *reg = class->registers; *reg; reg++)
            EACH_UNIT (unit, target, *reg) {
                sizes[class->bank] += !units_have(&units[class->bank], unit);
                units_put(&units[class->bank], unit);
            }
}

int count_unsaved_registers(const Target *target) {
    int count = 0;
    for (const uint8_t *reg = target->classes[target->word_class].registers; *reg; reg++)
        count += !target->registers[*reg].is_callee_saved;
    return count;
}

bool target_allocates(const Target *target, Reg reg) {
    unsigned class = target->registers[reg].register_class;
    return class && strchr((const char *)target->classes[class].registers, (int)reg);
}

bool class_has_other_than(const Target *target, unsigned register_class, uint32_t barred) {
    for (const uint8_t *reg = target->classes[register_class].registers; *reg; reg++)
        if (*reg >= 32 || !(barred >> *reg & 1)) return true;
    return false;
}
