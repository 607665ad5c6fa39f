/* From our instructions to MC's: picks the shortest form, and expands those that MC lacks. */
#include "targets/encoding.h"
#include "targets/thumb/mc_bridge.h"
#include "targets/thumb/thumb.h"

enum { FLOAT_OFFSET_SUBTRACTS = 1 << 8 };

static McOperand reg(Reg number) { return encoded_register(&thumb_target, number); }
static const OpcodeInfo *info_of(Opcode op) { return &thumb_opcodes[op - OP_FIRST_TARGET]; }

static McOperand encode_operand(const Operand *operand, unsigned shift, int sign) {
    if (operand->kind == OPERAND_REG && operand->reg == FLAGS) return encoded_immediate(operand->condition);
    return operand->kind == OPERAND_IMMEDIATE ? encoded_immediate(sign * operand->value / (1 << shift))
                                              : encoded_operand(&thumb_target, operand);
}

void thumb_encode_as(const Form *form, const char *opcode, const char *layout, unsigned shift, uint32_t bytes,
                     Encoding *out) {
    McInsn *encoded = encoded_insn(out, opcode, bytes, NULL, 0);
    bool is_guarded = form->condition != IF_ALWAYS;
    for (; *layout; layout++) {
        switch (*layout) {
        case 'V':
            encoded_add(encoded, encoded_immediate(form->masking));
            encoded_add(encoded, reg(form->masking ? P0 : 0));
            encoded_add(encoded, reg(0));
            break;
        case 'P':
            encoded_add(encoded, encoded_immediate(form->condition));
            encoded_add(encoded, reg(is_guarded ? FLAGS : 0));
            break;
        case 'C': encoded_add(encoded, reg(FLOAT_FLAGS)); break;
        case 'F': encoded_add(encoded, reg(is_guarded ? 0 : FLAGS)); break;
        case 'S': encoded_add(encoded, reg(FLAGS)); break;
        case 's': encoded_add(encoded, reg(0)); break;
        case 'n': encoded_add(encoded, encode_operand(&form->operands[2], shift, -1)); break;
        default: encoded_add(encoded, encode_operand(&form->operands[*layout - '0'], shift, 1));
        }
    }
}

static void encode_wide(const Form *form, Encoding *out) {
    Form unsigned_form = *form;
    const OpcodeInfo *info = info_of(form->op);
    for (uint32_t at = 0; at < info->operand_count; at++)
        if (info->operands[at].range.test) unsigned_form.operands[at].value = (uint32_t)form->operands[at].value;
    thumb_encode_as(&unsigned_form, info->variants[0], info->layout, 0, 4, out);
}

/* Further instructions of an expansion have the flags and the condition of the whole. */
static Form step_of(const Form *whole, Opcode op, Reg result, Operand first, Operand second) {
    return (Form){op, {operand_def(result), first, second}, whole->condition, .flags_are_dead = whole->flags_are_dead};
}

static void encode_one_sum(const Form *form, Encoding *out) {
    Reg to = form->operands[0].reg;
    int64_t value = form->operands[2].value;
    bool subtracts = (value < 0 && value > -4096) || (magnitude(value) >= 4096 && !is_modified_immediate(value));
    int64_t amount = (uint32_t)(subtracts ? -value : value);
    bool is_modified = is_modified_immediate(amount);
    static const Opcode opcodes[2][2] = {{t2ADDri12, t2ADDri}, {t2SUBri12, t2SUBri}};
    static const char *const on_stack[2][2] = {{"t2ADDspImm12", "t2ADDspImm"}, {"t2SUBspImm12", "t2SUBspImm"}};
    Form sum = step_of(form, opcodes[subtracts][is_modified], to, form->operands[1], operand_immediate(amount));
    if (thumb_encode_narrow(form, out)) return;
    if (to == SP) thumb_encode_as(&sum, on_stack[subtracts][is_modified], info_of(sum.op)->layout, 0, 4, out);
    else thumb_encode_form(sum, out);
}

/* A large offset goes eight bits at a time, from the top. */
static int64_t first_addend(int64_t offset) {
    if (is_addend(offset)) return offset;
    int64_t top = (int64_t)(magnitude(offset) & ~low_mask(bit_length(magnitude(offset)) - 8));
    return offset < 0 ? -top : top;
}

/* SP is written only from itself, so other sums go through the source, which is restored. */
static void encode_sum(Form form, Encoding *out) {
    Reg to = form.operands[0].reg, from = form.operands[1].reg;
    int64_t rest = sign_extend(form.operands[2].value, 32);
    if (to == SP && from != SP) {
        if (rest) encode_sum(step_of(&form, ADD_IMMEDIATE, from, operand_use(from), operand_immediate(rest)), out);
        thumb_encode_form(step_of(&form, t2MOVr, SP, operand_use(from), operand_use(0)), out);
        if (rest) encode_sum(step_of(&form, ADD_IMMEDIATE, from, operand_use(from), operand_immediate(-rest)), out);
        return;
    }
    do {
        int64_t part = first_addend(rest);
        form.operands[2].value = part;
        encode_one_sum(&form, out);
        form.operands[1].reg = to;
        rest -= part;
    } while (rest);
}

static McOperand word_of(const Form *form) {
    McOperand word = encoded_operand(&thumb_target, &form->operands[1]);
    if (form->op == ADDRESS_FROM_BASE) word.specifier = thumb_target.output.base_offset_specifier;
    /* The add that follows is the last two bytes, and reads the program counter as four past itself. */
    word.is_from_after = form->op == ADDRESS_FROM_PC;
    word.value -= word.is_from_after ? 2 : 0;
    return word;
}

static void encode_halves(McOperand result, McOperand word, Encoding *out) {
    for (unsigned top = 0; top < 2; top++) {
        McOperand half = word;
        if (word.kind == MC_IMMEDIATE) half.value = word.value >> 16 * top & 0xffff;
        else half.modifier = top ? MC_UPPER_HALF : MC_LOWER_HALF;
        if (top) ENCODE(out, "t2MOVTi16", 4, result, result, half, encoded_immediate(IF_ALWAYS), reg(0));
        else ENCODE(out, "t2MOVi16", 4, result, half, encoded_immediate(IF_ALWAYS), reg(0));
    }
}

/* Where no pool is in reach, the code jumps over its literal. */
static void encode_own_literal(McOperand result, McOperand word, bool is_last, Encoding *out) {
    McOperand always = encoded_immediate(IF_ALWAYS), literal = {.kind = MC_WITHIN, .index = out->count + 3},
              past = {.kind = is_last ? MC_AFTER : MC_WITHIN, .index = literal.index + 1};
    ENCODE(out, "t2LDRpci", 4, result, literal, always, reg(0));
    ENCODE(out, "tB", 2, past, always, reg(0));
    ENCODE(out, MC_ARM_ALIGN, 2, encoded_immediate(4));
    ENCODE(out, MC_ARM_WORD, 4, word);
}

static void encode_word(const Form *form, Encoding *out) {
    McOperand result = reg(form->operands[0].reg);
    if (form->avoids_movt) encode_own_literal(result, word_of(form), form->op == MOVE_WORD, out);
    else encode_halves(result, word_of(form), out);
    if (form->op != MOVE_WORD)
        ENCODE(out, "tADDhirr", 2, result, result, reg(form->op == ADDRESS_FROM_PC ? PC : R9),
               encoded_immediate(IF_ALWAYS), reg(0));
}

void thumb_encode_list(Opcode op, const Reg *registers, uint32_t count, Encoding *out) {
    bool pushes = op == PUSH || op == PUSH_DOUBLES, is_narrow = op != PUSH_DOUBLES && op != POP_DOUBLES;
    const char *wide = !is_narrow ? (pushes ? "VSTMDDB_UPD" : "VLDMDIA_UPD") : pushes ? "t2STMDB_UPD" : "t2LDMIA_UPD";
    for (uint32_t at = 0; at < count; at++)
        is_narrow &= is_low_register(registers[at]) || registers[at] == (pushes ? LR : PC);
    McOperand always = encoded_immediate(IF_ALWAYS);
    if (op == PUSH && count == 1 && !is_narrow) {
        ENCODE(out, "t2STR_PRE", 4, reg(SP), reg(registers[0]), reg(SP), encoded_immediate(-4), always, reg(0));
        return;
    }
    if (op == POP && count == 1 && !is_narrow) {
        ENCODE(out, "t2LDR_POST", 4, reg(registers[0]), reg(SP), reg(SP), encoded_immediate(4), always, reg(0));
        return;
    }
    McInsn *encoded = is_narrow ? ENCODE(out, pushes ? "tPUSH" : "tPOP", 2, always, reg(0))
                                : ENCODE(out, wide, 4, reg(SP), reg(SP), always, reg(0));
    for (uint32_t at = 0; at < count; at++) encoded_add(encoded, reg(registers[at]));
}

/* An integer load holds the address in its own result; any other access borrows a register. */
static void encode_far_access(Form form, Encoding *out) {
    const OpcodeInfo *info = info_of(form.op);
    Operand *base = &form.operands[info->base], *offset = &form.operands[info->offset];
    bool borrows = info->flags & WRITES_MEMORY || info->operands[0].register_class != CLASS_WORD;
    Reg address = !borrows ? form.operands[0].reg : form.operands[0].reg == R0 ? R0 + 1 : R0;
    if (borrows) thumb_encode_list(PUSH, &address, 1, out);
    encode_sum(step_of(&form, ADD_IMMEDIATE, address, *base,
                       operand_immediate(offset->value + (borrows && base->reg == SP ? 4 : 0))),
               out);
    base->reg = address;
    offset->value = 0;
    thumb_encode_form(form, out);
    if (borrows) thumb_encode_list(POP, &address, 1, out);
}

static void encode_access(Form form, Encoding *out) {
    static const Opcode backwards[THUMB_OPCODE_END] = {
        [t2LDRBi12] = t2LDRBi8, [t2LDRSBi12] = t2LDRSBi8, [t2LDRHi12] = t2LDRHi8, [t2LDRSHi12] = t2LDRSHi8,
        [t2LDRi12] = t2LDRi8,   [t2STRBi12] = t2STRBi8,   [t2STRHi12] = t2STRHi8, [t2STRi12] = t2STRi8};
    const OpcodeInfo *info = info_of(form.op);
    int64_t *offset = &form.operands[info->offset].value;
    if (!range_holds(&info->operands[info->offset].range, *offset)) {
        encode_far_access(form, out);
        return;
    }
    if (!backwards[form.op] && !info->lane_span)
        *offset = (int64_t)magnitude(*offset) >> info->operands[info->offset].range.shift |
                  (*offset < 0 ? FLOAT_OFFSET_SUBTRACTS : 0);
    else if (backwards[form.op] && *offset < 0) form.op = backwards[form.op];
    encode_wide(&form, out);
}

/* A float steps its base only as a list of one. */
static void encode_stepping_float(const Form *form, Encoding *out) {
    static const char *const lists[2][2] = {{"VSTMSIA_UPD", "VSTMDIA_UPD"}, {"VLDMSIA_UPD", "VLDMDIA_UPD"}};
    bool loads = info_of(form->op)->flags & READS_MEMORY;
    thumb_encode_as(form, lists[loads][form->operands[3].value == 8], loads ? "12P0" : "02P1", 0, 4, out);
}

void thumb_encode_form(Form form, Encoding *out) {
    if (form.op == ADD_IMMEDIATE) encode_sum(form, out);
    else if (builds_word(form.op)) encode_word(&form, out);
    else if (form.op == VLDRS_POST || form.op == VLDRD_POST || form.op == VSTRS_POST || form.op == VSTRD_POST)
        encode_stepping_float(&form, out);
    else if (thumb_encode_narrow(&form, out)) return;
    else if (info_of(form.op)->flags & TAKES_SLOT) encode_access(form, out);
    else encode_wide(&form, out);
}

static void encode_copy(const Function *function, Form form, Encoding *out) {
    static const Opcode moves[] = {[CLASS_WORD] = t2MOVr,
                                   [CLASS_SINGLE] = VMOVS,
                                   [CLASS_DOUBLE] = VMOVD,
                                   [CLASS_VECTOR] = MVE_VORR,
                                   [CLASS_MASK] = VMSR_P0};
    const RegisterInfo *to = &thumb_registers[form.operands[0].reg], *from = &thumb_registers[form.operands[1].reg];
    form.op = from->register_class == CLASS_MASK ? VMRS_P0 : moves[to->register_class];
    form.operands[2] = form.operands[1];
    if (form.op != VMOVD || function->machine->features & (FEATURE_DOUBLE | FEATURE_MVE)) thumb_encode_form(form, out);
    else
        for (unsigned half = 0; half < 2; half++)
            thumb_encode_form(step_of(&form, VMOVS, to->halves[half], operand_use(from->halves[half]), operand_use(0)),
                              out);
}

/* The second register may be the base. */
static void encode_careful_pair(Form form, Encoding *out) {
    thumb_encode_form(step_of(&form, t2MOVr, form.operands[1].reg, form.operands[2], form.operands[2]), out);
    form.operands[2].reg = form.operands[1].reg;
    thumb_encode_form(form, out);
}

static void encode_push_or_pop(const Insn *insn, Encoding *out) {
    Reg registers[MC_MAX_OPERANDS];
    uint32_t count = 0;
    EACH_REGISTER (operand, insn)
        if (operand->reg != SP && !(operand->flags & OPERAND_PASSED)) registers[count++] = operand->reg;
    thumb_encode_list(insn->op, registers, count, out);
}

/* A comparison that opens a VPT block has the block's pattern in place of its result. */
static void encode_opening_test(Form form, const Insn *block, Encoding *out) {
    form.operands[0] = block->operands[0];
    thumb_encode_as(&form, info_of(form.op)->variants[1], "0123", 0, 4, out);
}

static void encode_joined(const Insn *first, const Insn *second, Encoding *out) {
    McOperand base = reg(first->operands[1].reg), always = encoded_immediate(IF_ALWAYS);
    bool loads = insn_is(first, READS_MEMORY);
    if (first->operands[2].value > second->operands[2].value) SWAP(first, second);
    ENCODE(out, loads ? "t2LDRDi8" : "t2STRDi8", 4, reg(first->operands[0].reg), reg(second->operands[0].reg), base,
           encoded_immediate(first->operands[2].value), always, reg(0));
}

static void encode_listed(const Insn *first, Encoding *out) {
    const Insn *end = end_of_listed(first);
    uint32_t list = thumb_listed_registers(first, end);
    bool loads = insn_is(first, READS_MEMORY),
         is_narrow = thumb_list_is_narrow(first, list, end && end->flags & INSN_ABSORBED);
    McOperand base = reg(first->operands[first->info->base].reg), always = encoded_immediate(IF_ALWAYS);
    McInsn *encoded = !is_narrow ? ENCODE(out, loads ? "t2LDMIA" : "t2STMIA", 4, base, always, reg(0))
                      : loads    ? ENCODE(out, "tLDMIA", 2, base, always, reg(0))
                                 : ENCODE(out, "tSTMIA_UPD", 2, base, base, always, reg(0));
    for (; list; list &= list - 1) encoded_add(encoded, reg(R0 + trailing_zeros(list)));
}

static void encode_literal_load(const Insn *load, Encoding *out) {
    uint64_t literal = load->operands[2].value;
    bool is_narrow = is_low_register(insn_result(load));
    ENCODE(out, is_narrow ? "tLDRpci" : "t2LDRpci", is_narrow ? 2 : 4, reg(insn_result(load)),
           {.kind = MC_LITERAL, .index = literal >> 32, .value = 4 * (uint32_t)literal}, encoded_immediate(IF_ALWAYS),
           reg(0));
}

void thumb_encode_bare(const Function *function, const Insn *insn, Encoding *out) {
    if (insn->flags & INSN_ABSORBED || thumb_encode_control(function, insn, out)) return;
    Form form = {.op = insn->op,
                 .condition = insn_guard(insn) ? insn_guard(insn)->condition : IF_ALWAYS,
                 .flags_are_dead = insn->flags & INSN_FLAGS_DEAD,
                 .avoids_movt = function->machine->features & FEATURE_NO_MOVT,
                 .masking = !has_vpt_mask(insn)       ? 0
                            : insn->flags & INSN_ELSE ? 2
                                                      : 1};
    memcpy(form.operands, insn->operands, MIN(insn->count, MAX_LISTED_OPERANDS) * sizeof(Operand));
    switch (insn->op) {
    case OP_COPY: encode_copy(function, form, out); break;
    case VERBATIM:
        encoded_insn(out, insn->verbatim->opcode, insn->operands[0].value, insn->verbatim->operands,
                     insn->verbatim->count);
        break;
    case PUSH:
    case POP:
    case POP_RETURN:
    case PUSH_DOUBLES:
    case POP_DOUBLES: encode_push_or_pop(insn, out); break;
    default:
        if (insn->flags & INSN_POOLED) encode_literal_load(insn, out);
        else if (insn->flags & INSN_LEADS) encode_joined(insn, insn->next, out);
        else if (insn->flags & INSN_LISTS) encode_listed(insn, out);
        else if (insn->next && insn->next->op == MVE_VPST && insn->next->flags & INSN_ABSORBED)
            encode_opening_test(form, insn->next, out);
        else if (insn->op == t2LDRDi8 && thumb_pair_may_lose_base(function, insn_result(insn), insn->operands[2].reg))
            encode_careful_pair(form, out);
        else thumb_encode_form(form, out);
    }
}

void thumb_encode(const Function *function, const Insn *insn, Encoding *out) {
    thumb_encode_bare(function, insn, out);
    if (insn_is(insn, IS_CALL | IS_TERMINATOR)) thumb_protect_branch(function, insn, out);
}
