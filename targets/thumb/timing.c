/* Timing. Latencies come from MC's models of Cortex-M55, which Cortex-M52 shares, and of Cortex-M85. */
#include "targets/thumb/thumb.h"

static const Core single_issue = {1, 0,
                                  (const Unit[]){{"issue slot", 1, 0},
                                                 {"floating-point pipe", 0, PIPE_FLOAT},
                                                 {"load and store pipe", 0, PIPE_LOAD},
                                                 {"vector integer pipe", 0, PIPE_INTEGER},
                                                 {NULL, 0, 0}}};
static const Core dual_issue = {2, 1,
                                (const Unit[]){{"issue slots", 3, 0},
                                               {"floating-point pipe", 0, PIPE_FLOAT},
                                               {"multiplier", 0, PIPE_MULTIPLY},
                                               {"store pipe", 0, PIPE_STORE},
                                               {"vector load pipe", 0, PIPE_LOAD},
                                               {"vector integer pipe", 0, PIPE_INTEGER},
                                               {NULL, 0, 0}}};

const Core *thumb_core(const char *cpu) { return !strcmp(cpu, "cortex-m85") ? &dual_issue : &single_issue; }

/* Allocation mostly leaves nothing of these. */
static bool is_free(const Insn *insn) {
    return insn->op == OP_JOIN || insn->op == OP_SPLIT || insn->op == OP_UNDEFINED;
}

Usage thumb_usage(const Function *function, const Insn *insn, bool takes_new_value) {
    (void)takes_new_value;
    const Core *core = function->machine->core;
    if (insn->flags & INSN_ABSORBED || is_free(insn)) return (Usage){0};
    if (insn->op == OP_COPY && thumb_is_beatwise(function, insn))
        return opcode_info(function, MVE_VORR)->usage[core->model];
    return insn_is_generic(insn) ? (Usage){.slots = low_mask(core->issue_slots), .cycles = 1}
                                 : insn->info->usage[core->model];
}

/* The 16-bit form that the instruction has in the final code, or NULL. */
static const char *short_form(const Function *function, const Insn *insn) {
    Encoding encoding;
    encoding.count = encoding.bytes = 0;
    if (function->is_final && !insn_is_assembly(insn)) thumb_encode(function, insn, &encoding);
    bool has_free_end = insn->op == OP_JUMP && insn->flags & INSN_LOOPS_BACK;
    return encoding.count == 1u + has_free_end && encoding.bytes == (has_free_end ? 6 : 2) ? encoding.insns[0].opcode
                                                                                           : NULL;
}

unsigned thumb_latency(const Function *function, const Insn *writer, const Operand *def, const Insn *reader,
                       const Operand *use) {
    /* Flags reach a branch that issues beside their writer. */
    if (function->is_final && reader->op == OP_JUMP && use->reg == FLAGS && short_form(function, writer)) return 0;
    uint32_t index = def - writer->operands, model = function->machine->core->model;
    /* MC's model has the short multiply a cycle quicker than the long one. */
    if (writer->op == t2MUL && !model && short_form(function, writer)) return 1;
    if (is_free(writer) || (writer->flags & INSN_ABSORBED && writer->info->base == NO_OPERAND)) return 0;
    if (index >= writer->info->result_count) return 1;
    int input = (int)(use - reader->operands), needed = 0;
    if (reader->info->features & (FEATURE_MVE | FEATURE_MVE_FLOAT) && input < reader->info->operand_count)
        needed = reader->info->operands[input].stage[model];
    if (reader->info->lane_span && input == reader->info->stored &&
        writer->info->usage[model].traits & FORWARDS_TO_STORE)
        needed += 2;
    return stage_latency(writer->info->operands[index].stage[model], needed);
}

static bool is_simple(const char *opcode) {
    static const char *const names[] = {"t2IT",   "tB",     "tBcc",  "tCBZ",  "tCBNZ", "tADDi3", "tADDi8", "tSUBi3",
                                        "tSUBi8", "tMOVi8", "tMOVr", "tSXTB", "tSXTH", "tUXTB",  "tUXTH"};
    for (size_t at = 0; at < COUNT_OF(names); at++)
        if (!strcmp(names[at], opcode)) return true;
    return false;
}

/* Cortex-M55 issues two 16-bit instructions together if one is simple. */
bool thumb_pairs(const Function *function, const Insn *first, const Insn *second) {
    const char *one = short_form(function, first), *other = short_form(function, second);
    return function->machine->core == &single_issue && one && other && (is_simple(one) || is_simple(other));
}
