#include "machine/target.h"
#include "ir/opcode_kinds.h"

#include <inttypes.h>
#include <strings.h>

static bool names_cpu(const Core *core, const char *cpu) {
    for (const char *const *name = core->cpus; *name; name++)
        if (!strcmp(*name, cpu)) return true;
    return false;
}

const Core *target_core(const Target *target, const char *cpu) {
    for (const Core *core = target->cores; core->cpus; core++)
        if (names_cpu(core, cpu)) return core;
    return target_core(target, "*");
}

static int by_name(const void *name, const void *row) { return strcmp(name, ((const TargetIntrinsic *)row)->name); }

/* To ask for the rough rules is to wish for quick arithmetic. An order changes only where fast-math rules out NaNs. */
bool target_may_do(const Function *function, Opcode op, uint32_t flags, Type result, Type input) {
    const Machine *machine = function->machine;
    bool orders = is_float_test(op) || op == OP_FMIN || op == OP_FMAX;
    uint32_t barred = flags & INSN_APPROXIMATES || (machine->is_always_rough && !orders) ? 0 : machine->rough_features;
    return machine->target->selection.supports(machine->features & ~barred, op, result, input);
}

void advise_on_floats(const Function *function, const Insn *insn, LoopRecord *record) {
    if (insn->op != OP_FADD && insn->op != OP_FSUB && insn->op != OP_FMUL && insn->op != OP_FMULADD) return;
    Type element = type_element(reg_type(function, insn_result(insn))),
         type = native_type(function->machine->vectors, element);
    if ((element == TYPE_F16 || element == TYPE_F32) && !target_may_do(function, OP_FADD, insn->flags, type, type))
        record->faster_with = function->machine->float_advice;
}

const TargetIntrinsic *target_intrinsic(const Target *target, const char *name) {
    return bsearch(name, target->selection.intrinsics->rows, target->selection.intrinsics->count,
                   sizeof(TargetIntrinsic), by_name);
}

Insn *build_target_intrinsic(Builder *builder, const TargetIntrinsic *intrinsic, OperandVector operands) {
    static const MemoryFacts anywhere = {.size = 8, .align = 1};
    Function *function = builder->function;
    PUSH(function->scratch, operands,
         operand_use(build_word(builder, intrinsic - target_of(function)->selection.intrinsics->rows)));
    Insn *insn = build_insn(builder, intrinsic->has_effects ? OP_INTRINSIC_EFFECT : OP_INTRINSIC, operands.items,
                            operands.count);
    insn->memory = &anywhere;
    return insn;
}

const TargetIntrinsic *intrinsic_of(const Function *function, const Insn *insn) {
    int64_t index;
    reg_is_constant(function, insn->operands[insn->count - 1 - !!insn_mask(insn)].reg, &index);
    return &target_of(function)->selection.intrinsics->rows[index];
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
    for (const RuntimeRoutine *routine = target->calls.routines; routine->name; routine++)
        if (routine->op == op && routine->result_bits == type_bits(result) && routine->input_bits == type_bits(input))
            return routine;
    return NULL;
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
    if (!insn_is(insn, MAY_EXTEND)) return false;
    for (uint32_t at = 0; at < insn->info->operand_count; at++)
        if (operand_needs_extension(&insn->info->operands[at], &insn->operands[at])) return true;
    return false;
}

RegisterRun target_registers_named(const Target *target, const char *name) {
    for (Reg reg = 1; reg < target->register_count; reg++)
        if (!strcasecmp(target->registers[reg].name, name)) return (RegisterRun){reg, 1};
    return target->assembly->register_alias(name);
}

const char *target_constant_text(const Function *function, const Operand *operand, const char *prefix, char modifier) {
    if (modifier && modifier != 'c' && (modifier != 'n' || operand->kind != OPERAND_IMMEDIATE)) return NULL;
    if (operand->kind == OPERAND_IMMEDIATE)
        return arena_format(function->scratch, "%s%" PRId64, modifier ? "" : prefix,
                            modifier == 'n' ? (int64_t)-(uint64_t)operand->value : operand->value);
    const char *name = module_symbol(function->module, operand->index)->name;
    return operand->value ? arena_format(function->scratch, "%s%+" PRId64, name, operand->value) : name;
}
