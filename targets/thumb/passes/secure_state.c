/* The edge of the secure state (CMSE). Whatever goes out, by a return or a call, finds zeros in all registers but its own. */
#include "targets/thumb/mc_bridge.h"
#include "targets/thumb/passes/sequence.h"

enum { SAVED_DOUBLES = 0xff, FIRST_SAVED_DOUBLE = D0 + 8, MOST_CLEARED_AT_ONCE = 12, WORKING = R0 + 4 };

static bool has_clearing_instructions(const Sequence *sequence) {
    return sequence->function->machine->features & FEATURE_V8_1;
}

static void clear_bits(Sequence *sequence, Reg reg, uint32_t bits) {
    sequence_form(sequence, t2BICri, operand_def(reg), operand_use(reg), operand_immediate(bits));
}

/* A `clrm` or a `vscclrm`, whose list ends with the flags or with VPR. */
static void clear_listed(Sequence *sequence, const char *opcode, Reg first, uint32_t mask, const char *last) {
    Encoding encoding = {0};
    McInsn *list = ENCODE(&encoding, opcode, 4, encoded_immediate(IF_ALWAYS), named(0));
    for (; mask; mask &= mask - 1) encoded_add(list, named(first + trailing_zeros(mask)));
    encoded_add(list, (McOperand){.kind = MC_REGISTER, .name = last});
    sequence_add(sequence, &encoding, 0);
}

/* A list is a run. Even an empty one clears VPR. */
static void clear_singles(Sequence *sequence, uint32_t singles) {
    do {
        unsigned first = singles ? trailing_zeros(singles) : 0, length = trailing_zeros(~(uint64_t)singles >> first);
        bool is_wide = first % 2 == 0 && length > MOST_CLEARED_AT_ONCE;
        unsigned count = MIN(length >> is_wide, MOST_CLEARED_AT_ONCE - first % 2);
        clear_listed(sequence, is_wide ? "VSCCLRMD" : "VSCCLRMS", is_wide ? D0 + first / 2 : S0 + first,
                     low_mask(count), thumb_registers[P0].name);
        singles &= ~(low_mask(count << is_wide) << first);
    } while (singles);
}

/* And the flags. At least one of the words is not passed. */
static void clear_words(Sequence *sequence, uint32_t words) {
    if (has_clearing_instructions(sequence)) {
        clear_listed(sequence, "t2CLRM", R0, words, "APSR");
        return;
    }
    bool has_lanes = sequence->function->machine->features & FEATURE_DSP;
    sequence_zero_words(sequence, words, false);
    SAY(sequence, "t2MSR_M", 0, encoded_immediate(SPECIAL_FLAGS | (has_lanes ? SPECIAL_LANE_FLAGS : 0)),
        named(R0 + trailing_zeros(words)));
}

/* `status` has the value of FPSCR, whose modes stay. */
static void clear_floats_by_moves(Sequence *sequence, Reg status, uint32_t singles) {
    clear_bits(sequence, status, EXCEPTION_FLAGS), clear_bits(sequence, status, COMPARISON_FLAGS);
    SAY(sequence, "VMSR", 0, named(status));
    sequence_zero_words(sequence, 1u << (status - R0), false);
    sequence_zero_singles(sequence, singles, status, false);
}

static Insn *test_for_secure_floats(Sequence *sequence) {
    SAY(sequence, "t2MRS_M", 0, named(R12), encoded_immediate(SPECIAL_CONTROL));
    return sequence_form(sequence, t2TSTri, operand_use(R12), operand_immediate(SECURE_FLOATS_ARE_ACTIVE),
                         operand_immediate(0));
}

/* ---- Entry functions ---- */

void secure_enter(Sequence *sequence) {
    if (has_clearing_instructions(sequence))
        SAY(sequence, "VSTR_FPCXTNS_pre", FLOAT_CONTEXT_BYTES, named(SP), named(SP),
            encoded_immediate(-FLOAT_CONTEXT_BYTES));
}

void secure_leave_floats(Sequence *sequence) {
    if (!has_clearing_instructions(sequence)) return;
    clear_singles(sequence, ARGUMENT_SINGLES & ~registers_passed(sequence->position).singles);
    SAY(sequence, "VLDR_FPCXTNS_post", -FLOAT_CONTEXT_BYTES, named(SP), named(SP),
        encoded_immediate(FLOAT_CONTEXT_BYTES));
}

/* If the secure state has not used the floating unit, that may be switched off, and holds nothing of its. */
void secure_leave(Sequence *sequence) {
    RegisterSet results = registers_passed(sequence->position);
    if (!has_clearing_instructions(sequence) && !sequence->function->machine->lacks_float_bank) {
        insn_add_operand(sequence->function, test_for_secure_floats(sequence), operand_def(FLAGS));
        sequence->condition = IF_NE;
        SAY(sequence, "VMRS", 0, named(R12));
        clear_floats_by_moves(sequence, R12, ARGUMENT_SINGLES & ~results.singles);
        sequence->condition = IF_ALWAYS;
    }
    clear_words(sequence, (ARGUMENT_WORDS | SCRATCH_WORD) & ~results.words);
}

/* ---- Calls ---- */

static void move_lazily(Sequence *sequence, const char *opcode) {
    Encoding encoding = {0};
    ENCODE(&encoding, opcode, 4, named(SP), encoded_immediate(IF_ALWAYS), named(0), encoded_immediate(0));
    sequence_add(sequence, &encoding, 0);
}

/* Against CVE-2021-35465, an instruction makes the floating context before `vlldm` does. The CPU of the compilation may have no
 * floating unit though the real one has, so `it ne` and `vmov.f32 s0, s0` go as their bits. */
static void restore_float_context(Sequence *sequence) {
    static const uint32_t move_if_not_zero[] = {0xbf18, 0xeeb00a40};
    if (has_clearing_instructions(sequence)) {
        clear_singles(sequence, 0);
        return;
    }
    test_for_secure_floats(sequence);
    for (unsigned at = 0; at < COUNT_OF(move_if_not_zero); at++) {
        Encoding encoding = {0};
        ENCODE(&encoding, MC_ARM_BITS, 2 + 2 * at, encoded_immediate(move_if_not_zero[at]));
        sequence_add(sequence, &encoding, 0);
    }
}

/* The hardware saves and clears the floating registers, and only if the callee uses them. */
static void hide_floats_lazily(Sequence *before, Sequence *after) {
    sequence_move_stack(before, LAZY_FRAME_BYTES);
    move_lazily(before, "VLSTM");
    if (after->function->machine->features & FEATURE_LAZY_LOAD_FIX) restore_float_context(after);
    move_lazily(after, "VLLDM");
    sequence_move_stack(after, -LAZY_FRAME_BYTES);
}

static void hide_floats_at_once(Sequence *before, Sequence *after, uint32_t hidden) {
    sequence_list(before, PUSH_DOUBLES, FIRST_SAVED_DOUBLE, SAVED_DOUBLES);
    if (has_clearing_instructions(before)) {
        clear_singles(before, hidden);
        SAY(before, "VSTR_FPCXTS_pre", FLOAT_CONTEXT_BYTES, named(SP), named(SP),
            encoded_immediate(-FLOAT_CONTEXT_BYTES));
        SAY(after, "VLDR_FPCXTS_post", -FLOAT_CONTEXT_BYTES, named(SP), named(SP),
            encoded_immediate(FLOAT_CONTEXT_BYTES));
    } else {
        SAY(before, "VMRS", 0, named(WORKING));
        sequence_list(before, PUSH, WORKING, 3);
        clear_floats_by_moves(before, WORKING, hidden);
        sequence_list(after, POP, WORKING, 3);
        SAY(after, "VMSR", 0, named(WORKING));
    }
    sequence_list(after, POP_DOUBLES, FIRST_SAVED_DOUBLE, SAVED_DOUBLES);
}

/* The callee is in R12. It cannot be trusted to keep any register, so the stack does. */
void secure_wrap_call(Function *function, Insn *call) {
    Sequence before = sequence_before(function, call), after = sequence_before(function, call->next);
    RegisterSet arguments = registers_passed(call);
    sequence_list(&before, PUSH, R0, SAVED_WORDS);
    clear_bits(&before, R12, 1);
    if (arguments.singles || registers_returned(call).singles) hide_floats_at_once(&before, &after, ~arguments.singles);
    else hide_floats_lazily(&before, &after);
    clear_words(&before, (ARGUMENT_WORDS | SAVED_WORDS) & ~arguments.words);
    sequence_list(&after, POP, R0, SAVED_WORDS);
}
