/* Puts what a function's Safeguards ask for round its finished code. The return address is signed first and authenticated last,
 * since both depend on SP, and an unwinder takes that as it was on entry. */
#include "targets/thumb/passes/sequence.h"

enum { ARGUMENT_DOUBLES = 0xff, FLOAT_STATE_BYTES = 72 };

static bool is_non_secure_call(const Insn *insn) { return insn->op == OP_CALL && insn->signature->is_non_secure; }

uint32_t thumb_bytes_above_frame(const Function *function) {
    if (function->safeguards.saves_floats) return FLOAT_STATE_BYTES;
    return function->safeguards.is_secure_entry && function->machine->features & FEATURE_V8_1 ? FLOAT_CONTEXT_BYTES : 0;
}

uint32_t thumb_bytes_below_frame(const Function *function) {
    EACH_FUNCTION_INSN (insn, function)
        if (is_non_secure_call(insn)) return MOST_NON_SECURE_CALL_BYTES;
    return function->safeguards.counts_calls ? 4 : 0;
}

static void require_secure_state(const Function *function) {
    if (!(function->machine->features & FEATURE_SECURE_STATE))
        fail(function->diagnostics, "the CPU has no secure state, which needs Armv8-M");
}

/* ---- On the way in ---- */

static void add_nop(Sequence *sequence) {
    Encoding encoding = {0};
    ENCODE(&encoding, "tHINT", 2, encoded_immediate(0), encoded_immediate(IF_ALWAYS), named(0));
    sequence_add(sequence, &encoding, 0);
}

/* The counter pops the caller's return address into LR. */
static void count_call(Sequence *sequence) {
    Encoding encoding = {0};
    sequence_list(sequence, PUSH, LR, 1);
    ENCODE(&encoding, "tBL", 4, encoded_immediate(IF_ALWAYS), named(0),
           {.kind = MC_SYMBOL, .index = module_symbol_named(sequence->function->module, "__gnu_mcount_nc")});
    sequence_add(sequence, &encoding, -4);
}

/* It may have interrupted a tail-predicated loop or a VPT block, which would mask its own vectors. */
static void save_predication(Sequence *sequence) {
    SAY(sequence, "VMRS_VPR", 0, named(R0 + 1));
    sequence_form(sequence, t2MOVi, operand_def(R0 + 2), operand_immediate(0), operand_immediate(0));
    SAY(sequence, "VMSR_VPR", 0, named(R0 + 2));
    sequence_say(sequence, "MVE_LCTP", 0, NULL, 0);
}

/* The hardware has saved R0 to R2. */
static void save_floats(Sequence *sequence) {
    sequence_list(sequence, PUSH_DOUBLES, D0, ARGUMENT_DOUBLES);
    SAY(sequence, "VMRS", 0, named(R0));
    if (sequence->function->machine->vectors) save_predication(sequence);
    sequence_list(sequence, PUSH, R0, 3);
}

static void add_entry(Function *function) {
    const Safeguards *safeguards = &function->safeguards;
    Sequence sequence = sequence_before(function, function->blocks.items[0]->first->next);
    bool are_joined =
        function->frame.is_signed && safeguards->marks_targets && !safeguards->nops_after && !safeguards->counts_calls;
    if (safeguards->marks_targets && !are_joined) sequence_hint(&sequence, "t2BTI");
    for (uint32_t at = 0; at < safeguards->nops_after; at++) add_nop(&sequence);
    if (safeguards->counts_calls) count_call(&sequence);
    if (function->frame.is_signed) sequence_hint(&sequence, are_joined ? "t2PACBTI" : "t2PAC");
    if (safeguards->saves_floats) save_floats(&sequence);
    if (safeguards->is_secure_entry && !function->frame.is_naked) secure_enter(&sequence);
}

/* ---- On the way out ---- */

static void restore_floats(Sequence *sequence) {
    sequence_list(sequence, POP, R0, 3);
    SAY(sequence, "VMSR", 0, named(R0));
    if (sequence->function->machine->vectors) SAY(sequence, "VMSR_VPR", 0, named(R0 + 1));
    sequence_list(sequence, POP_DOUBLES, D0, ARGUMENT_DOUBLES);
}

/* The other banks take their zeros from R12, unless another word is zeroed anyway. */
static void zero_registers(Sequence *sequence, RegisterSet wanted) {
    const Function *function = sequence->function;
    RegisterSet results = registers_passed(sequence->position);
    uint32_t words = wanted.words & ~results.words, singles = wanted.singles & ~results.singles;
    bool has_mask =
        function->machine->vectors && wanted.singles && !(function->safeguards.zeroing & ZERO_ONLY_ARGUMENTS);
    if (function->safeguards.saves_floats) singles = has_mask = 0; /* they are the interrupted code's again */
    if (!words && (singles || has_mask)) words = SCRATCH_WORD;
    if (!words) return;
    Reg zero = R0 + trailing_zeros(words);
    sequence_zero_words(sequence, words, true);
    sequence_zero_singles(sequence, singles, zero, true);
    if (has_mask)
        insn_add_operand(sequence->function, SAY(sequence, "VMSR_P0", 0, named(P0), named(zero)), operand_def(P0));
}

static void add_exit(Function *function, Insn *exit, RegisterSet zeroed) {
    const Safeguards *safeguards = &function->safeguards;
    Sequence sequence = sequence_before(function, exit);
    if (safeguards->is_secure_entry) secure_leave_floats(&sequence);
    if (safeguards->saves_floats) restore_floats(&sequence);
    if (function->frame.is_signed) sequence_hint(&sequence, "t2AUT");
    if (safeguards->is_secure_entry) secure_leave(&sequence);
    else if (safeguards->zeroing && exit->op == OP_RETURN) zero_registers(&sequence, zeroed);
}

/* ---- Branch targets ---- */

/* An unwinder comes to a landing pad by an indirect branch, and assembly may come to a label so. */
static void mark_targets(Function *function) {
    bool *is_target = NEW_ARRAY(function->scratch, bool, function->block_count);
    EACH (block, function->blocks)
        EACH_TERMINATOR (branch, block)
            if (insn_has_side_exit(branch) || (branch->op == OP_JUMP_TABLE && !has_inline_table(branch)))
                EACH_TARGET (target, branch) is_target[target->block->id] = true;
    EACH (block, function->blocks) {
        Sequence sequence = sequence_before(function, block->first);
        if (is_target[block->id]) sequence_hint(&sequence, "t2BTI");
    }
}

void thumb_add_safeguards(Function *function) {
    EACH_FUNCTION_INSN (insn, function)
        if (is_non_secure_call(insn)) require_secure_state(function), secure_wrap_call(function, insn);
    if (!has_safeguards(function)) return;
    if (function->safeguards.is_secure_entry) require_secure_state(function);
    RegisterSet zeroed = registers_to_zero(function);
    add_entry(function);
    EACH (block, function->blocks)
        if (insn_is(block->last, LEAVES_FUNCTION) && !function->frame.is_naked) add_exit(function, block->last, zeroed);
    if (function->safeguards.marks_targets) mark_targets(function);
}
