/* From our instructions to MC's. The bridge adds the extenders, and MC forms compounds and duplexes. */
#include "ir/cfg.h"
#include "targets/encoding.h"
#include "targets/hexagon/hexagon.h"
#include "targets/hexagon/qfloats.h"

enum { WORD_BYTES = 4, ENDLOOP_PADDING_BYTES = 12 };
#define TRAP_ADDRESS 0xbadc0feeu

static McOperand reg(Reg number) { return encoded_register(&hexagon_target, number); }
static McOperand operand_at(const Insn *insn, uint32_t index) {
    return encoded_operand(&hexagon_target, &insn->operands[index]);
}

static McOperand extended_if(bool is_extended, McOperand operand, Encoding *out) {
    if (is_extended) operand.modifier = MC_EXTENDED;
    out->bytes += is_extended ? WORD_BYTES : 0;
    return operand;
}

static unsigned guard_variant(const Operand *guard) {
    return guard ? (guard->condition == IF_FALSE ? VARIANT_NEGATED : 0) |
                       (guard->flags & OPERAND_NEW ? VARIANT_NEW_GUARD : 0)
                 : 0;
}

static void encode_by_table(const Function *function, const Insn *insn, Encoding *out) {
    const OpcodeInfo *info = insn->info;
    unsigned variant = insn->flags & INSN_TEMPORARY ? VARIANT_TEMPORARY
                       : insn->flags & INSN_CURRENT ? VARIANT_CURRENT
                                                    : guard_variant(insn_guard(insn));
    if (hexagon_stores_new_value(insn)) variant |= VARIANT_NEW_VALUE;
    if (insn->memory && insn->memory->is_streaming && info->variants[variant | VARIANT_STREAMING])
        variant |= VARIANT_STREAMING;
    McInsn *encoded = encoded_insn(out, info->variants[variant], WORD_BYTES, NULL, 0);
    for (const char *letter = info->layout; *letter; letter++) {
        if (*letter == 'F') {
            encoded_add(encoded, reg(info->implicit_results[0] ? info->implicit_results[0] : info->implicit_inputs[0]));
            continue;
        }
        uint32_t index = *letter == 'G' ? insn->count - 1 : (uint32_t)(*letter - '0');
        bool is_extended = *letter != 'G' && operand_needs_extension(&info->operands[index], &insn->operands[index]);
        McOperand operand = extended_if(is_extended, operand_at(insn, index), out);
        if (info->traits & TRAIT_VECTOR_ACCESS) operand.value /= vector_bytes(function);
        encoded_add(encoded, operand);
    }
    if (is_gather(insn))
        ENCODE(out, "V6_vS32b_new_ai", WORD_BYTES, operand_at(insn, info->operand_count - 1), encoded_immediate(0),
               reg(VTMP));
    if (insn->op == C4_addipc) encoded->operands[1].specifier = "PCREL";
}

#define SENSES(stem) {{stem "_t_jumpnv_nt", stem "_t_jumpnv_t"}, {stem "_f_jumpnv_nt", stem "_f_jumpnv_t"}}

static void encode_new_value_jump(const Insn *jump, McOperand target, bool is_likely, Encoding *out) {
    static const char *const with_register[][2][2] = {SENSES("J4_cmpeq"), SENSES("J4_cmpgt"), SENSES("J4_cmpgtu"),
                                                      SENSES("J4_cmplt"), SENSES("J4_cmpltu")};
    static const char *const with_immediate[][2][2] = {SENSES("J4_cmpeqi"), SENSES("J4_cmpgti"), SENSES("J4_cmpgtui")};
    unsigned condition = insn_guard(jump)->condition;
    unsigned test = (condition - IF_NEW_EQUAL) / 2, is_negated = condition % 2;
    const char *opcode = jump->operands[1].kind == OPERAND_REG ? with_register[test][is_negated][is_likely]
                                                               : with_immediate[test][is_negated][is_likely];
    bool is_new_first = condition < IF_NEW_LESS;
    ENCODE(out, opcode, WORD_BYTES, operand_at(jump, is_new_first ? 2 : 1), operand_at(jump, is_new_first ? 1 : 2),
           target);
}

static void encode_jump(const Insn *jump, Encoding *out) {
    static const char *const guarded[2][4] = {{"J2_jumpt", "J2_jumpf", "J2_jumptnew", "J2_jumpfnew"},
                                              {"J2_jumpt", "J2_jumpf", "J2_jumptnewpt", "J2_jumpfnewpt"}};
    McOperand target = extended_if(jump->flags & INSN_FAR, operand_at(jump, 0), out);
    const Operand *guard = insn_guard(jump);
    bool is_likely = edge_frequency(jump->block, jump->operands[0].block) * 2 > jump->block->frequency;
    if (hexagon_jumps_on_new_value(jump)) encode_new_value_jump(jump, target, is_likely, out);
    else if (guard) ENCODE(out, guarded[is_likely][guard_variant(guard)], WORD_BYTES, reg(guard->reg), target);
    else ENCODE(out, "J2_jump", WORD_BYTES, target);
}

static void encode_loop_start(const Insn *start, Encoding *out) {
    static const char *const opcodes[][2] = {{"J2_loop0i", "J2_loop0r"},
                                             {"J2_loop1i", "J2_loop1r"},
                                             {"J2_ploop1si", "J2_ploop1sr"},
                                             {"J2_ploop2si", "J2_ploop2sr"},
                                             {"J2_ploop3si", "J2_ploop3sr"}};
    McOperand target = extended_if(start->flags & INSN_FAR, operand_at(start, start->count - 1), out);
    ENCODE(out, opcodes[hexagon_loop_kind(start)][start->operands[0].kind == OPERAND_REG], WORD_BYTES, target,
           operand_at(start, 0));
}

static void encode_copy(const Insn *copy, const char *opcode, Opcode op, Encoding *out) {
    const uint8_t *halves = hexagon_registers[insn_input(copy, 0)].halves;
    if (op == A2_paddit)
        ENCODE(out, hexagon_opcodes[op - OP_FIRST_TARGET].variants[guard_variant(insn_guard(copy))], WORD_BYTES,
               operand_at(copy, 0), operand_at(copy, 2), operand_at(copy, 1), encoded_immediate(0));
    else if (op == V6_vandqrt || op == V6_vandvrt || copy->flags & INSN_WIDENS)
        ENCODE(out, opcode, WORD_BYTES, operand_at(copy, 0), operand_at(copy, 1), operand_at(copy, 2));
    else if (op == A2_combinew || op == V6_vcombine)
        ENCODE(out, opcode, WORD_BYTES, operand_at(copy, 0), reg(halves[1]), reg(halves[0]));
    else if (op == C2_or || op == V6_pred_or)
        ENCODE(out, opcode, WORD_BYTES, operand_at(copy, 0), operand_at(copy, 1), operand_at(copy, 1));
    else ENCODE(out, opcode, WORD_BYTES, operand_at(copy, 0), operand_at(copy, 1));
}

void hexagon_encode(const Function *function, const Insn *insn, Encoding *out) {
    Opcode op = hexagon_stand_in(function, insn);
    const char *opcode = opcode_info(function, op)->variants[0];
    switch (insn->op) {
    case OP_ENTRY:
    case OP_RECEIVE:
    case OP_FALL:
    case OP_UNREACHABLE: break;
    case OP_COPY: encode_copy(insn, opcode, op, out); break;
    case OP_PAIR: ENCODE(out, opcode, WORD_BYTES, operand_at(insn, 0), operand_at(insn, 2), operand_at(insn, 1)); break;
    case OP_CALL:
    case OP_INVOKE:
    case OP_TAIL_CALL:
    case OP_JUMP_TABLE: ENCODE(out, opcode, WORD_BYTES, operand_at(insn, insn->result_count)); break;
    case OP_RETURN: ENCODE(out, opcode, WORD_BYTES, reg(R31)); break;
    case OP_JUMP: encode_jump(insn, out); break;
    case OP_LOOP_START: encode_loop_start(insn, out); break;
    case OP_LOOP_END:
        if (!(insn->flags & INSN_JOINS)) encoded_insn(out, "A2_nop", 0, NULL, 0);
        out->packet_flags |= insn->operands[1].value ? MC_ENDS_OUTER_LOOP : MC_ENDS_INNER_LOOP;
        out->bytes += ENDLOOP_PADDING_BYTES;
        break;
    case CALL_SAVE:
    case CALL_RESTORE:
    case JUMP_TO_RESTORE:
        EACH_WHERE (routine, insn, routine->kind == OPERAND_SYMBOL)
            ENCODE(out, insn->op == JUMP_TO_RESTORE ? "J2_jump" : "J2_call", WORD_BYTES,
                   encoded_operand(&hexagon_target, routine));
        break;
    case TRAP:
        ENCODE(out, "PS_loadrdabs", WORD_BYTES, reg(D0), extended_if(true, encoded_immediate(TRAP_ADDRESS), out));
        break;
    default: encode_by_table(function, insn, out);
    }
}
