#include "targets/thumb/passes/sequence.h"

Insn *sequence_add(Sequence *sequence, const Encoding *encoding, int deepens) {
    Function *function = sequence->function;
    REQUIRE(function, encoding->count == 1, "a step of a safeguard is several instructions");
    Insn *insn =
        target_insn(function, VERBATIM, OPERANDS(operand_immediate(encoding->bytes), operand_immediate(deepens)));
    insn->verbatim = arena_copy(function->arena, encoding->insns, sizeof(McInsn));
    if (sequence->condition != IF_ALWAYS) insn_add_operand(function, insn, operand_guard(FLAGS, sequence->condition));
    insert_before(sequence->position, insn);
    return insn;
}

Insn *sequence_say(Sequence *sequence, const char *opcode, int deepens, const McOperand *operands, uint32_t count) {
    Encoding encoding = {0};
    McInsn *encoded = encoded_insn(&encoding, opcode, 4, operands, count);
    encoded_add(encoded, encoded_immediate(sequence->condition));
    encoded_add(encoded, named(sequence->condition == IF_ALWAYS ? 0 : FLAGS));
    return sequence_add(sequence, &encoding, deepens);
}

Insn *sequence_hint(Sequence *sequence, const char *opcode) {
    Encoding encoding = {0};
    encoded_insn(&encoding, opcode, 4, NULL, 0);
    return sequence_add(sequence, &encoding, 0);
}

/* The flags are dead wherever a safeguard goes. */
Insn *sequence_form(Sequence *sequence, Opcode op, Operand first, Operand second, Operand third) {
    Encoding encoding = {0};
    thumb_encode_form((Form){op, {first, second, third}, sequence->condition, .flags_are_dead = true}, &encoding);
    return sequence_add(sequence, &encoding, first.reg == SP ? (int)-third.value : 0);
}

void sequence_move_stack(Sequence *sequence, int deepens) {
    sequence_form(sequence, ADD_IMMEDIATE, operand_def(SP), operand_use(SP), operand_immediate(-deepens));
}

void sequence_list(Sequence *sequence, Opcode op, Reg first, uint32_t mask) {
    Reg registers[MC_MAX_OPERANDS];
    int count = 0, bytes = 4 * thumb_registers[first].unit_count;
    for (; mask; mask &= mask - 1) registers[count++] = first + trailing_zeros(mask);
    Encoding encoding = {0};
    thumb_encode_list(op, registers, count, &encoding);
    sequence_add(sequence, &encoding, op == PUSH || op == PUSH_DOUBLES ? count * bytes : -count * bytes);
}

void sequence_zero_words(Sequence *sequence, uint32_t words, bool declares) {
    for (; words; words &= words - 1) {
        Operand result = operand_def(R0 + trailing_zeros(words));
        Insn *insn = sequence_form(sequence, t2MOVi, result, operand_immediate(0), operand_immediate(0));
        if (declares) insn_add_operand(sequence->function, insn, result);
    }
}

void sequence_zero_singles(Sequence *sequence, uint32_t singles, Reg zero, bool declares) {
    while (singles) {
        unsigned first = trailing_zeros(singles);
        bool is_pair = first % 2 == 0 && singles >> first & 2;
        Operand result = operand_def(is_pair ? D0 + first / 2 : S0 + first);
        Insn *insn = sequence_form(sequence, is_pair ? VMOVDRR : VMOVSR, result, operand_use(zero), operand_use(zero));
        if (declares) insn_add_operand(sequence->function, insn, result);
        singles &= ~((is_pair ? 3u : 1u) << first);
    }
}

void register_set_add(RegisterSet *set, Reg reg) {
    const RegisterInfo *info = &thumb_registers[reg];
    if (reg >= R0 && reg <= PC) set->words |= 1u << (reg - R0);
    if (reg >= S0 && reg < P0)
        set->singles |= (uint32_t)low_mask(info->unit_count) << (info->first_unit - thumb_registers[S0].first_unit);
}

/* The frame's registers are passed only to keep their order. */
RegisterSet registers_passed(const Insn *transfer) {
    RegisterSet set = {0};
    EACH_WHERE (use, transfer, operand_is_use(use) && use->flags & OPERAND_PASSED) register_set_add(&set, use->reg);
    return (RegisterSet){set.words & ARGUMENT_WORDS, set.singles};
}

RegisterSet registers_returned(const Insn *call) {
    RegisterSet set = {0};
    EACH_DEF (def, call) register_set_add(&set, def->reg);
    return set;
}

RegisterSet registers_to_zero(const Function *function) {
    unsigned zeroing = function->safeguards.zeroing;
    RegisterSet used = {0},
                set = {ARGUMENT_WORDS | (zeroing & ZERO_ONLY_ARGUMENTS ? 0 : SCRATCH_WORD),
                       zeroing & ZERO_ONLY_WORDS || !function->machine->has_float_registers ? 0 : ARGUMENT_SINGLES};
    EACH_FUNCTION_INSN (insn, function)
        EACH_WHERE (operand, insn, operand->kind == OPERAND_REG && insn->op != VERBATIM)
            register_set_add(&used, operand->reg);
    return zeroing & ZERO_ONLY_USED ? (RegisterSet){set.words & used.words, set.singles & used.singles} : set;
}
