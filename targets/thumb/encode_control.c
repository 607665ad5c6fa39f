/* Branches, calls and low-overhead loops, in the forms that the finaliser chose. */
#include "targets/encoding.h"
#include "targets/thumb/thumb.h"

#define ALWAYS encoded_immediate(IF_ALWAYS), reg(0)

static McOperand reg(Reg number) { return encoded_register(&thumb_target, number); }
static McOperand operand_at(const Insn *insn, uint32_t index) {
    return encoded_operand(&thumb_target, &insn->operands[index]);
}

static void encode_branch(const Insn *insn, McOperand target, unsigned condition, Encoding *out) {
    bool is_far = insn->flags & INSN_FAR;
    if (insn->flags & INSN_VERY_FAR)
        ENCODE(out, "tBcc", 2, {.kind = MC_AFTER}, encoded_immediate(condition ^ 1), reg(FLAGS));
    if (condition == IF_ALWAYS || insn->flags & INSN_VERY_FAR)
        ENCODE(out, is_far ? "t2B" : "tB", is_far ? 4 : 2, target, ALWAYS);
    else ENCODE(out, is_far ? "t2Bcc" : "tBcc", is_far ? 4 : 2, target, encoded_immediate(condition), reg(FLAGS));
}

static void encode_plain(Opcode op, Reg first, Operand second, int64_t third, Encoding *out) {
    thumb_encode_form((Form){op, {operand_use(first), second, operand_immediate(third)}, .condition = IF_ALWAYS}, out);
}

/* `le` has no condition, so the way out jumps over it. */
static void encode_uncounted_end(const Insn *jump, Encoding *out) {
    const Operand *guard = insn_guard(jump);
    if (guard && guard->reg != FLAGS)
        ENCODE(out, guard->condition == IF_EQ ? "tCBNZ" : "tCBZ", 2, reg(guard->reg), {.kind = MC_AFTER});
    else if (guard) ENCODE(out, "tBcc", 2, {.kind = MC_AFTER}, encoded_immediate(guard->condition ^ 1), reg(FLAGS));
    ENCODE(out, "t2LE", 4, operand_at(jump, 0));
}

static void encode_jump(const Insn *jump, Encoding *out) {
    const Operand *guard = insn_guard(jump);
    if (jump->flags & INSN_LOOPS_BACK) {
        encode_uncounted_end(jump, out);
        return;
    }
    if (guard && guard->reg != FLAGS && !(jump->flags & INSN_FALLS_BACK)) {
        ENCODE(out, guard->condition == IF_EQ ? "tCBZ" : "tCBNZ", 2, reg(guard->reg), operand_at(jump, 0));
        return;
    }
    if (guard && guard->reg != FLAGS) encode_plain(t2CMPri, guard->reg, operand_immediate(0), 0, out);
    encode_branch(jump, operand_at(jump, 0), guard ? guard->condition : IF_ALWAYS, out);
}

static void encode_fallback(const Insn *insn, Encoding *out) {
    if (insn->op == OP_LOOP_START) {
        if (insn_input(insn, 0) != LR) encode_plain(t2MOVr, LR, insn->operands[0], 0, out);
        return;
    }
    bool ends = insn->op == OP_LOOP_END;
    encode_plain(SUBS_CONSTANT, LR, ends ? operand_use(LR) : insn->operands[0], ends, out);
    encode_branch(insn, operand_at(insn, ends ? 0 : 3), ends ? IF_NE : IF_EQ, out);
}

/* Nothing can take the place of `letp`, so one that is out of reach goes by a branch just before it. */
static void encode_tail_control(const Insn *insn, unsigned lanes, Encoding *out) {
    static const char *const starts[] = {"MVE_DLSTP_64", "MVE_DLSTP_32", "MVE_DLSTP_16", "MVE_DLSTP_8"};
    static const char *const tests[] = {"MVE_WLSTP_64", "MVE_WLSTP_32", "MVE_WLSTP_16", "MVE_WLSTP_8"};
    unsigned size = trailing_zeros(lanes) - 1;
    if (insn->op == OP_LOOP_START) ENCODE(out, starts[size], 4, reg(LR), operand_at(insn, 0));
    if (insn->op == OP_LOOP_TEST) ENCODE(out, tests[size], 4, reg(LR), operand_at(insn, 0), operand_at(insn, 3));
    if (insn->op != OP_LOOP_END) return;
    McOperand back = operand_at(insn, 0);
    if (insn->flags & INSN_FALLS_BACK) {
        McOperand hop = {.kind = MC_WITHIN, .index = out->count + 1}, end = {.kind = MC_WITHIN, .index = hop.index + 1};
        ENCODE(out, "t2B", 4, end, ALWAYS);
        ENCODE(out, "t2B", 4, back, ALWAYS);
        back = hop;
    }
    ENCODE(out, "MVE_LETP", 4, reg(LR), reg(LR), back);
}

static void encode_loop_control(const Function *function, const Insn *insn, Encoding *out) {
    if (insn->flags & INSN_TAIL_MASKED) encode_tail_control(insn, function->masked_lanes[insn->operands[2].value], out);
    else if (insn->flags & INSN_FALLS_BACK) encode_fallback(insn, out);
    else if (insn->op == OP_LOOP_START) ENCODE(out, "t2DLS", 4, reg(LR), operand_at(insn, 0));
    else if (insn->op == OP_LOOP_TEST) ENCODE(out, "t2WLS", 4, reg(LR), operand_at(insn, 0), operand_at(insn, 3));
    else ENCODE(out, "t2LEUpdate", 4, reg(LR), reg(LR), operand_at(insn, 0));
}

/* The bytes include those of a table that follows. */
static void encode_table_jump(const Insn *jump, Encoding *out) {
    if (!has_inline_table(jump)) {
        ENCODE(out, "tMOVr", 2, reg(PC), operand_at(jump, 0), ALWAYS);
        return;
    }
    int64_t entry_bytes = jump->operands[1].value;
    ENCODE(out, entry_bytes == 1 ? "t2TBB" : "t2TBH", 4 + align_up(entry_bytes * (jump->count - 2), 2), reg(PC),
           operand_at(jump, 0), ALWAYS);
}

bool thumb_encode_control(const Function *function, const Insn *insn, Encoding *out) {
    bool is_indirect = insn->count > insn->result_count && insn->operands[insn->result_count].kind == OPERAND_REG;
    switch (insn->op) {
    case OP_ENTRY:
    case OP_RECEIVE:
    case OP_FALL:
    case OP_UNREACHABLE: break;
    case OP_JUMP: encode_jump(insn, out); break;
    case OP_JUMP_TABLE: encode_table_jump(insn, out); break;
    case OP_CALL:
    case OP_INVOKE:
        ENCODE(out,
               !is_indirect                     ? "tBL"
               : insn->signature->is_non_secure ? "tBLXNSr"
                                                : "tBLXr",
               is_indirect ? 2 : 4, ALWAYS, operand_at(insn, insn->result_count));
        break;
    case OP_TAIL_CALL:
        ENCODE(out, is_indirect ? "tBX" : "t2B", is_indirect ? 2 : 4, operand_at(insn, 0), ALWAYS);
        break;
    case OP_RETURN: ENCODE(out, function->safeguards.is_secure_entry ? "tBXNS" : "tBX", 2, reg(LR), ALWAYS); break;
    case OP_LOOP_START:
    case OP_LOOP_TEST:
    case OP_LOOP_END: encode_loop_control(function, insn, out); break;
    default: return false;
    }
    return true;
}

static void encode_barrier(Encoding *out) {
    enum { WHOLE_SYSTEM = 15 };
    ENCODE(out, "t2DSB", 4, encoded_immediate(WHOLE_SYSTEM), ALWAYS);
    ENCODE(out, "t2ISB", 4, encoded_immediate(WHOLE_SYSTEM), ALWAYS);
}

/* A barrier after the call would also run on its return. So a direct call goes to a jump, which the barrier follows. */
static void harden_call(Reg callee, Encoding *out) {
    out->count--, out->bytes -= 2;
    if (callee == LR) encode_plain(t2MOVr, callee = R12, operand_use(LR), 0, out);
    McOperand jump = {.kind = MC_WITHIN, .index = out->count + 1}, call = {.kind = MC_WITHIN, .index = jump.index + 3};
    ENCODE(out, "tB", 2, call, ALWAYS);
    ENCODE(out, "tBX", 2, reg(callee), ALWAYS);
    encode_barrier(out);
    ENCODE(out, "tBL", 4, ALWAYS, jump);
}

void thumb_protect_branch(const Function *function, const Insn *insn, Encoding *out) {
    uint32_t features = function->machine->features;
    if (features & FEATURE_HARDENED_JUMPS && (insn_is(insn, LEAVES_FUNCTION) || insn->op == OP_JUMP_TABLE))
        encode_barrier(out);
    if (insn->op != OP_CALL && insn->op != OP_INVOKE) return;
    const Operand *callee = &insn->operands[insn->result_count];
    if (features & FEATURE_HARDENED_CALLS && callee->kind == OPERAND_REG && !insn->signature->is_non_secure)
        harden_call(callee->reg, out);
    if (function->safeguards.marks_targets && insn->signature->returns_twice &&
        !(features & FEATURE_UNMARKED_SECOND_RETURNS))
        encoded_insn(out, "t2BTI", 4, NULL, 0);
}
