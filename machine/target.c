#include "machine/target.h"

#include <inttypes.h>
#include <strings.h>

#define TARGET(name) extern const Target name##_target;
#include "targets/enabled.def"
#undef TARGET

const Target *const all_targets[] = {
#define TARGET(name) &name##_target,
#include "targets/enabled.def"
#undef TARGET
    NULL};

static bool architecture_matches(const char *pattern, const char *triple) {
    size_t length = strcspn(pattern, "*");
    return !strncmp(pattern, triple, length) && (pattern[length] || strcspn(triple, "-") == length);
}

const Target *target_find(const char *triple) {
    for (const Target *const *target = all_targets; *target; target++)
        for (const char *const *pattern = (*target)->architectures; *pattern; pattern++)
            if (architecture_matches(*pattern, triple)) return *target;
    return NULL;
}

static int by_name(const void *name, const void *row) { return strcmp(name, ((const TargetIntrinsic *)row)->name); }

const TargetIntrinsic *target_intrinsic(const Target *target, const char *name) {
    return bsearch(name, target->intrinsics->rows, target->intrinsics->count, sizeof(TargetIntrinsic), by_name);
}

Insn *build_target_intrinsic(Builder *builder, const TargetIntrinsic *intrinsic, OperandVector operands) {
    static const MemoryFacts anywhere = {.size = 8, .align = 1};
    Function *function = builder->function;
    PUSH(function->scratch, operands,
         operand_use(build_word(builder, intrinsic - target_of(function)->intrinsics->rows)));
    Insn *insn = build_insn(builder, intrinsic->has_effects ? OP_INTRINSIC_EFFECT : OP_INTRINSIC, operands.items,
                            operands.count);
    insn->memory = &anywhere;
    return insn;
}

const TargetIntrinsic *intrinsic_of(const Function *function, const Insn *insn) {
    int64_t index;
    reg_is_constant(function, insn->operands[insn->count - 1 - !!insn_mask(insn)].reg, &index);
    return &target_of(function)->intrinsics->rows[index];
}

/* A target's instruction saturates for plain C too, so there only the selector's mark counts. */
bool insn_is_anchored(const Function *function, const Insn *insn) {
    if (insn->flags & INSN_ANCHORED) return true;
    return insn->op == OP_INTRINSIC ? intrinsic_of(function, insn)->is_sticky
                                    : insn_is_generic(insn) && insn_is(insn, IS_STICKY);
}

Insn *build_named_intrinsic(Builder *builder, const char *name, const Operand *operands, uint32_t count) {
    OperandVector list = {arena_copy(builder->function->scratch, operands, count * sizeof *operands), count, count};
    return build_target_intrinsic(builder, target_intrinsic(target_of(builder->function), name), list);
}

const RuntimeRoutine *target_routine(const Target *target, Opcode op, Type result, Type input) {
    for (const RuntimeRoutine *routine = target->routines; routine->name; routine++)
        if (routine->op == op && routine->result_bits == type_bits(result) && routine->input_bits == type_bits(input))
            return routine;
    return NULL;
}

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

Insn *target_insn(Function *function, Opcode op, const Operand *operands, uint32_t count) {
    const OpcodeInfo *info = opcode_info(function, op);
    REQUIRE(function, count == info->operand_count, "%s takes %u operands, not %u", info->name, info->operand_count,
            count);
    Operand all[MAX_LISTED_OPERANDS + 2 * MAX_IMPLICIT_REGISTERS];
    for (uint32_t at = 0; at < count; at++) {
        all[at] = operands[at];
        all[at].flags = at < info->result_count ? OPERAND_DEF | (info->flags & WRITES_EARLY ? OPERAND_EARLY : 0) : 0;
        all[at].tied = info->operands[at].tied;
    }
    for (unsigned at = 0; at < MAX_IMPLICIT_REGISTERS; at++) {
        if (info->implicit_inputs[at]) all[count++] = operand_use(info->implicit_inputs[at]);
        if (info->implicit_results[at]) all[count++] = operand_def(info->implicit_results[at]);
    }
    return insn_create(function, op, all, count);
}

Insn *target_slot_access(Function *function, bool is_store, Reg reg, uint32_t slot, uint32_t offset) {
    const RegisterClass *class = &target_of(function)->classes[reg_class(function, reg)];
    Opcode op = is_store ? class->store : class->load;
    const OpcodeInfo *info = opcode_info(function, op);
    Operand operands[3];
    operands[is_store ? info->stored : 0] = operand_use(reg);
    operands[info->base] = operand_indexed(OPERAND_SLOT, slot);
    operands[info->offset] = operand_immediate(offset);
    Insn *insn = target_insn(function, op, operands, COUNT_OF(operands));
    MemoryFacts facts = {.object_kind = OBJECT_PRIVATE,
                         .object = slot,
                         .has_offset = true,
                         .offset = offset,
                         .size = class->spill_bytes,
                         .align = MIN(class->spill_bytes, target_of(function)->stack_align)};
    insn->memory = arena_copy(function->arena, &facts, sizeof facts);
    return insn;
}

void replace_access(Function *function, Insn *access, Insn *replacement) {
    if (insn_mask(access)) insn_add_operand(function, replacement, *insn_mask(access));
    replacement->flags = access->flags;
    replacement->memory = access->memory;
    replacement->location = access->location;
    insn_insert(access->block, access, replacement);
    insn_remove(access);
}

bool operand_needs_extension(const OperandInfo *info, const Operand *operand) {
    if (!info->range.extendable) return false;
    return operand->kind != OPERAND_IMMEDIATE || !range_holds(&info->range, operand->value);
}

bool insn_needs_extension(const Insn *insn) {
    for (uint32_t at = 0; at < insn->info->operand_count; at++)
        if (operand_needs_extension(&insn->info->operands[at], &insn->operands[at])) return true;
    return false;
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

RegisterRun target_registers_named(const Target *target, const char *name) {
    for (Reg reg = 1; reg < target->register_count; reg++)
        if (!strcasecmp(target->registers[reg].name, name)) return (RegisterRun){reg, 1};
    return target->register_alias(name);
}

const char *target_constant_text(const Function *function, const Operand *operand, const char *prefix, char modifier) {
    if (modifier && modifier != 'c' && (modifier != 'n' || operand->kind != OPERAND_IMMEDIATE)) return NULL;
    if (operand->kind == OPERAND_IMMEDIATE)
        return arena_format(function->scratch, "%s%" PRId64, modifier ? "" : prefix,
                            modifier == 'n' ? (int64_t)-(uint64_t)operand->value : operand->value);
    const char *name = module_symbol(function->module, operand->index)->name;
    return operand->value ? arena_format(function->scratch, "%s%+" PRId64, name, operand->value) : name;
}
