/* How instructions issue, beyond what the core's tables say of each opcode. */
#include "targets/thumb/thumb.h"

/* Allocation mostly leaves nothing of these. */
static bool is_free(const Insn *insn) {
    return insn->op == OP_JOIN || insn->op == OP_SPLIT || insn->op == OP_UNDEFINED;
}

Usage thumb_usage(const Function *function, const Insn *insn, bool takes_new_value) {
    (void)takes_new_value;
    if (insn->flags & INSN_ABSORBED || is_free(insn)) return (Usage){0};
    if (insn->op == OP_COPY && thumb_is_beatwise(function, insn)) return timing_of(function, MVE_VORR)->usage;
    return insn_is_generic(insn) ? (Usage){.slots = all_slots(core_of(function)), .cycles = 1}
                                 : timing_of(function, insn->op)->usage;
}

/* The 16-bit form that the instruction has in the final code, or NULL. */
static const char *short_form(const Function *function, const Insn *insn) {
    Encoding encoding;
    encoding_clear(&encoding);
    if (function->is_final && !insn_is_assembly(insn)) thumb_encode(function, insn, &encoding);
    bool has_free_end = insn->op == OP_JUMP && insn->flags & INSN_LOOPS_BACK;
    return encoding.count == 1u + has_free_end && encoding.bytes == (has_free_end ? 6 : 2) ? encoding.insns[0].opcode
                                                                                           : NULL;
}

unsigned thumb_latency(const Function *function, const Insn *writer, const Operand *def, const Insn *reader,
                       const Operand *use) {
    /* Flags reach a branch that issues beside their writer. */
    if (function->is_final && reader->op == OP_JUMP && use->reg == FLAGS && short_form(function, writer)) return 0;
    uint32_t index = def - writer->operands;
    if (is_free(writer) || (writer->flags & INSN_ABSORBED && writer->info->base == NO_OPERAND)) return 0;
    /* Such statements mostly stand for multiplies. */
    if (insn_is_assembly(writer) && writer->assembly->is_calm && index < writer->result_count)
        return core_of(function)->multiply_latency;
    if (index >= writer->info->result_count) return 1;
    const OpcodeTiming *timing = timing_of(function, writer->op);
    int input = (int)(use - reader->operands), needed = 0;
    if (!insn_is_generic(reader) && input < reader->info->operand_count)
        needed = timing_of(function, reader->op)->stages[input];
    if (reader->info->lane_span && input == reader->info->stored && timing->usage.traits & FORWARDS_TO_STORE)
        needed += 2;
    return stage_latency(timing->stages[index], needed);
}

static bool is_simple(const char *opcode) {
    static const char *const names[] = {"t2IT",   "tB",     "tBcc",  "tCBZ",  "tCBNZ", "tADDi3", "tADDi8", "tSUBi3",
                                        "tSUBi8", "tMOVi8", "tMOVr", "tSXTB", "tSXTH", "tUXTB",  "tUXTH"};
    for (size_t at = 0; at < COUNT_OF(names); at++)
        if (!strcmp(names[at], opcode)) return true;
    return false;
}

bool thumb_pairs(const Function *function, const Insn *first, const Insn *second) {
    const char *one = short_form(function, first), *other = short_form(function, second);
    if (core_of(function)->traits & FOLDS_IT) return one && second->op == t2IT;
    return core_of(function)->traits & PAIRS_SHORT_FORMS && one && other && (is_simple(one) || is_simple(other));
}

bool thumb_doubles_are_slow(const Function *function) {
    const OpcodeTiming *timings = core_of(function)->timings;
    return timings[t2STRDi8].usage.cycles > 2 * timings[t2STRi12].usage.cycles && !function->optimise_size;
}
