/* Walks a function from its end to its start, so that each instruction is selected after all its
 * readers and is left out if they have folded it in. */
#include "analysis/values.h"
#include "ir/cfg.h"
#include "ir/print.h"
#include "isel/passes.h"
#include "isel/selector.h"
#include "opt/passes.h"

static void select_uses(Selector *selector, Insn *insn) {
    EACH_VIRTUAL_USE (use, insn) {
        Operand value = emit_register(selector, *use);
        use->reg = value.reg;
        use->part = value.part;
    }
}

static void select_callee(Selector *selector, Insn *call) {
    Operand *callee = &call->operands[call->result_count], address;
    bool is_non_secure = call->op == OP_CALL && call->signature->is_non_secure;
    if (!selector->function->machine->has_long_calls && !is_non_secure &&
        match_address(selector, callee->reg, false, &address))
        *callee = address;
    else if (call->op == OP_TAIL_CALL || call->signature->landing || is_non_secure)
        callee->fixed = target_of(selector->function)->calls.convention->tail_call_register;
}

/* Values reach their fixed registers by copies, which the allocator mostly removes. */
static void select_transfer(Selector *selector, Insn *insn) {
    Builder after = selector->builder;
    after.position = insn->next;
    Operand *callee = insn->op == OP_CALL || insn->op == OP_TAIL_CALL ? &insn->operands[insn->result_count] : NULL;
    if (callee) select_callee(selector, insn);
    select_uses(selector, insn);
    EACH_REGISTER (operand, insn) {
        if (!operand->fixed) continue;
        Operand value = {
            .kind = OPERAND_REG, .flags = operand->flags & OPERAND_DEF, .reg = operand->reg, .part = operand->part};
        if (operand_is_def(operand)) build_insn(&after, OP_COPY, OPERANDS(value, operand_use(operand->fixed)));
        else build_insn(&selector->builder, OP_COPY, OPERANDS(operand_def(operand->fixed), value));
        *operand = (Operand){.kind = OPERAND_REG, .flags = operand->flags, .reg = operand->fixed};
        if (!operand_is_def(operand) && operand != callee && !insn_is_assembly(insn)) operand->flags |= OPERAND_PASSED;
    }
}

/* The flags always count as clobbered. The stack pointer is the statement's to preserve. */
static void select_assembly(Selector *selector, Insn *insn) {
    Function *function = selector->function;
    const Target *target = target_of(function);
    settle_assembly_registers(function, insn);
    UnitSet clobbers = insn->assembly->clobbers;
    select_transfer(selector, insn);
    units_add(&clobbers, target, target->flags);
    units_add(&clobbers, target, target->float_flags);
    for (Reg reg = 1; reg < target->register_count; reg++) {
        const RegisterInfo *info = &target->registers[reg];
        if (function->machine->lacks_float_bank && info->register_class == target->single_class) continue;
        if (info->unit_count == 1 && !info->is_reserved && units_touch(&clobbers, target, reg))
            insn_add_operand(function, insn,
                             (Operand){.kind = OPERAND_REG, .flags = OPERAND_DEF | OPERAND_EARLY, .reg = reg});
    }
}

static void select_jump(Selector *selector, Insn *jump) {
    Operand *guard = insn_guard(jump);
    if (!guard) return;
    Operand condition = emit_condition(selector, operand_use(guard->reg));
    *guard = operand_guard(condition.reg, condition.condition ^ guard->condition);
}

/* Until the finaliser has run, a loop's branches may yet become a compare and a branch. */
static void select_loop_control(Selector *selector, Insn *insn) {
    Function *function = selector->function;
    const Target *target = target_of(function);
    Reg counter = target->loops.counters[insn->operands[1].value];
    int64_t count;
    if (insn->op == OP_LOOP_START && reg_is_constant(function, insn_input(insn, 0), &count) &&
        (uint32_t)count - 1 < target->loops.immediate_limit)
        insn->operands[0] = operand_immediate((uint32_t)count);
    select_uses(selector, insn);
    if (insn->op == OP_LOOP_END) insn_add_operand(function, insn, operand_use(counter));
    insn_add_operand(function, insn, operand_def(counter));
    if (insn->op != OP_LOOP_START && target->flags) insn_add_operand(function, insn, operand_def(target->flags));
}

static bool is_intrinsic(const Insn *insn) { return insn->op == OP_INTRINSIC || insn->op == OP_INTRINSIC_EFFECT; }

static bool emit_by_rule(Selector *selector, const Insn *insn, Operand *value) {
    if (is_intrinsic(insn)) return intrinsic_of(selector->function, insn)->select(selector, insn, value);
    if (target_of(selector->function)->selection.value(selector, insn, value)) return true;
    if (insn->op == OP_LOW || insn->op == OP_HIGH)
        *value = emit_part(selector, *value, insn->op == OP_LOW ? PART_LOW : PART_HIGH);
    if (insn->op == OP_PAIR) *value = emit_pair(selector, *value, insn->operands[2]);
    return insn->op == OP_LOW || insn->op == OP_HIGH || insn->op == OP_PAIR || insn->op == OP_COPY;
}

static bool replace_by_rule(Selector *selector, Insn *insn) {
    Function *function = selector->function;
    Operand value = operand_use(insn->count > 1 ? insn_input(insn, 0) : 0);
    selector->mask = insn_mask(insn) ? insn_mask(insn)->reg : 0;
    if (!emit_by_rule(selector, insn, &value)) return false;
    /* A rule that does not name the results leaves them in the order of its last instruction. */
    if (insn->result_count == 2 && reg_def(function, insn->operands[1].reg) == insn)
        build_insn(&selector->builder, OP_COPY, OPERANDS(insn->operands[1], emit_second(selector, value)));
    selector->mask = 0;
    if (!insn->result_count) insn_remove(insn);
    else insn_rewrite(function, insn, OP_COPY, OPERANDS(insn->operands[0], emit_register(selector, value)));
    return true;
}

static void select_by_rule(Selector *selector, Insn *insn) {
    Function *function = selector->function;
    if (replace_by_rule(selector, insn)) return;
    REQUIRE(function, is_intrinsic(insn), "no rule selects '%s'", insn_text(function, insn));
    fail_at(function->diagnostics, insn->location, "the CPU lacks '%s', or an argument is not a constant in its range",
            intrinsic_of(function, insn)->name);
}

/* A use can name half of a pair whose halves have no parts of their own, and then needs no move. */
static void select_split(Selector *selector, Insn *split) {
    const Function *function = selector->function;
    select_uses(selector, split);
    if (split->result_count != 2 ||
        target_of(function)->classes[reg_class(function, insn_result(split))].unit_count > 1)
        return;
    Operand half = split->operands[2];
    for (unsigned at = 0; at < 2; at++) {
        half.part = part_at(at, 2);
        build_insn(&selector->builder, OP_COPY, OPERANDS(split->operands[at], half));
    }
    insn_remove(split);
}

static void select_insn(Selector *selector, Insn *insn) {
    selector->root = insn;
    selector->builder = builder_before(selector->function, insn);
    switch (insn->op) {
    case OP_PHI:
    case OP_UNDEFINED: break;
    case OP_ENTRY:
    case OP_RECEIVE:
    case OP_CALL:
    case OP_TAIL_CALL:
    case OP_RETURN: select_transfer(selector, insn); break;
    case OP_SPLIT: select_split(selector, insn); break;
    case OP_CALM_ASSEMBLY:
    case OP_ASSEMBLY: select_assembly(selector, insn); break;
    case OP_JUMP: select_jump(selector, insn); break;
    case OP_LOOP_START:
    case OP_LOOP_TEST:
    case OP_LOOP_END: select_loop_control(selector, insn); break;
    case OP_JOIN:
    case OP_TAIL_MASK:
    case OP_JUMP_TABLE:
    case OP_UNREACHABLE:
    case OP_SIDE_EXIT:
    case OP_FRAME_POINTER:
    case OP_STACK_POINTER:
    case OP_STACK_SAVE:
    case OP_STACK_RESTORE: select_uses(selector, insn); break;
    default: select_by_rule(selector, insn);
    }
}

static bool is_needed(const Selector *selector, const Insn *insn) {
    EACH_DEF (def, insn)
        if (selector->is_needed[def->reg]) return true;
    return false;
}

/* Where the frame pointer is a reserved register, callers always link a record and others leave it as it is. */
static void apply_record_policy(Function *function) {
    const Target *target = target_of(function);
    RecordPolicy policy = function->options.records;
    if (!policy || function->frame.is_naked || target->registers[function->machine->frame_pointer].is_reserved) return;
    function->frame.spares_frame_pointer = policy != RECORDS_ONLY_IN_CALLERS;
    EACH_FUNCTION_INSN (insn, function)
        function->frame.has_record |=
            policy == RECORDS_EVERYWHERE || (policy != RECORDS_RESERVED && insn_is(insn, IS_CALL));
}

void select_instructions(Function *function) {
    apply_record_policy(function);
    place_phi_constants(function);
    uint32_t count = function->registers.count;
    Selector selector = {.function = function,
                         .uses = count_uses(function),
                         .is_needed = NEW_ARRAY(function->scratch, bool, count),
                         .address_uses = NEW_ARRAY(function->scratch, uint32_t, count),
                         .known = &(KnownBitsTable){.function = function},
                         .counted = count};
    EACH_FUNCTION_INSN (insn, function)
        if (insn_accesses_memory(insn)) selector.address_uses[insn->operands[1].reg]++;
    EACH (block, function->blocks)
        EACH_PHI (phi, block)
            EACH_PHI_INPUT (input, phi) selector.is_needed[input->reg] = true;
    EACH_REVERSED (block, function->blocks)
        EACH_INSN_REVERSED (insn, block) {
            if (insn->op == OP_PHI || insn_must_stay(insn) || is_needed(&selector, insn)) select_insn(&selector, insn);
            else insn_remove(insn);
        }
    function->is_selected = true;
    merge_values(function);
}

/* Nothing is folded but a comparison into its branch, since uses are not counted here. */
void select_added(Function *function, InsnVector insns) {
    Selector selector = {.function = function};
    EACH_REVERSED (insn, insns) {
        bool is_folded = insn_is(insn, IS_COMPARISON) && target_of(function)->flags;
        if (is_folded) insn_remove(insn);
        else select_insn(&selector, insn);
    }
}

static bool is_opaque(const Insn *insn) {
    return is_intrinsic(insn) || insn->op == OP_THREAD_POINTER || insn->op == OP_FENCE || insn->op == OP_TRAP ||
           (insn->op >= OP_LOAD_LINKED && insn->op <= OP_STORE_CONDITIONAL_16);
}

/* Constant floats and vectors stay generic, since they may have types that no rule builds. */
static void select_opaque(Function *function, Insn *insn) {
    Selector selector = {.function = function, .builder = builder_before(function, insn), .root = insn};
    read_through_copies(function, insn);
    EACH_USE (use, insn)
        if (reg_type(function, use->reg) > TYPE_I64 && !reg_def(function, use->reg)->block)
            use->reg = build_unary(&selector.builder, OP_COPY, use->reg);
    replace_by_rule(&selector, insn);
}

void select_opaque_instructions(Function *function) {
    EACH_REVERSED (block, function->blocks)
        EACH_INSN_REVERSED (insn, block)
            if (is_opaque(insn)) select_opaque(function, insn);
}
