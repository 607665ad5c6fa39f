/* Slots and latencies. Stages come from MC's itineraries, in which a packet takes two cycles. */
#include "targets/hexagon/hexagon.h"
#include "targets/hexagon/qfloats.h"

enum {
    USUAL_RESULT_STAGE = 3,
    USUAL_INPUT_STAGE = 2,
    EARLY_INPUT_STAGE = 1,
    VECTOR_RESULT_STAGE = 9,
    STORE_SLOT = 1 << 0
};

static Opcode copy_opcode(const Function *function, const Insn *copy) {
    unsigned to = operand_class(function, &copy->operands[0]), from = operand_class(function, &copy->operands[1]);
    if (insn_guard(copy)) return A2_paddit;
    if (copy->flags & INSN_NARROWS) return copy->flags & INSN_ON_HALVES ? V6_vconv_hf_qf16 : V6_vconv_sf_qf32;
    if (copy->flags & INSN_WIDENS) return copy->flags & INSN_ON_HALVES ? V6_vmpy_rt_hf : V6_vmpy_rt_sf;
    if (!to || !from) return to ? GET_THREAD_POINTER : SET_MODIFIER;
    if (to == CLASS_MASK) return from == CLASS_MASK ? V6_pred_or : V6_vandvrt;
    if (to >= CLASS_VECTOR) return from == CLASS_MASK ? V6_vandqrt : to == CLASS_VECTOR ? V6_vassign : V6_vcombine;
    if (to == CLASS_PREDICATE) return from == CLASS_PREDICATE ? C2_or : C2_tfrrp;
    return from == CLASS_PREDICATE ? C2_tfrpr : to == CLASS_PAIR ? A2_combinew : A2_tfr;
}

Opcode hexagon_stand_in(const Function *function, const Insn *insn) {

    switch (insn->op) {
    case OP_COPY: return copy_opcode(function, insn);
    case OP_PAIR: return A2_combinew;
    case OP_STACK_POINTER:
    case OP_FRAME_POINTER:
    case OP_STACK_SAVE:
    case OP_STACK_RESTORE: return A2_addi;
    case OP_JUMP: return hexagon_jumps_on_new_value(insn) ? NEW_VALUE_JUMP : J2_jump;
    case OP_INVOKE:
    case OP_CALL: return insn->operands[insn->result_count].kind == OPERAND_REG ? J2_callr : J2_call;
    case OP_TAIL_CALL: return insn->operands[0].kind == OPERAND_REG ? J2_jumpr : J2_jump;
    case OP_RETURN:
    case OP_JUMP_TABLE: return J2_jumpr;
    case OP_LOOP_START: return J2_loop0r;
    case OP_RECEIVE:
    case OP_ASSEMBLY_GOTO:
    case OP_CALM_ASSEMBLY:
    case OP_ASSEMBLY: return Y2_barrier;
    default: return insn_is_generic(insn) ? 0 : insn->op;
    }
}

/* Beside a short instruction it would become half of a duplex, where MC and lld mishandle most kinds of relocation. */
static bool must_not_share_word(const Function *function, const Insn *insn) {
    return insn->op == A2_tfrsi && insn->operands[1].kind == OPERAND_SYMBOL &&
           module_symbol(function->module, insn->operands[1].index)->specifier;
}

Usage hexagon_usage(const Function *function, const Insn *insn, bool takes_new_value) {
    Opcode op = hexagon_stand_in(function, insn);
    if (insn->op == OP_LOOP_END)
        return (Usage){
            .cycles = 1, .traits = TRAIT_ENDS_LOOP, .excludes = TRAIT_JUMP | TRAIT_LONE_BRANCH | TRAIT_SETS_UP_LOOP};
    if (!op) return (Usage){.cycles = 1};
    Usage usage = timing_of(function, op)->usage;
    usage.extra_slots = op == TRAP || insn->flags & INSN_FAR;
    for (uint32_t at = 0; insn_is(insn, MAY_EXTEND) && at < insn->info->operand_count; at++)
        usage.extra_slots += operand_needs_extension(&insn->info->operands[at], &insn->operands[at]);
    if (usage.traits & TRAIT_ALONE || must_not_share_word(function, insn))
        usage.extra_slots = packet_words(function) - 1;
    if (usage.slots && !(function->machine->features & FEATURE_PACKETS))
        usage.extra_slots = packet_words(function) - 1 - !!usage.other_slots;
    if (op == TRAP) usage.slots = STORE_SLOT;
    if (usage.traits & TRAIT_VECTOR_ACCESS && !(function->machine->features & FEATURE_V62))
        usage.excludes |= TRAIT_LONE_BRANCH;
    if (takes_new_value) {
        usage.unit_sets = 0;
        usage.slots = STORE_SLOT;
        usage.traits |= TRAIT_LONE_STORE;
        usage.excludes |= TRAIT_STORE;
    }
    return usage;
}

static bool can_store_as_new(const Function *function, const Insn *writer, const Operand *def, const Insn *store,
                             const Operand *use) {
    if (!(function->machine->features & FEATURE_NEW_VALUE_STORES)) return false;
    if (use - store->operands != store->info->stored || !store->info->variants[VARIANT_NEW_VALUE]) return false;
    if (def != writer->operands || def->reg != use->reg || insn_guard(writer)) return false;
    if (is_hvx(store))
        return is_hvx(writer) && !use->part && !(writer->info->traits & (TRAIT_VECTOR_ACCESS | TRAIT_ALONE));
    if (operand_class(function, def) != CLASS_WORD || is_hvx(writer)) return false;
    return !insn_is(writer, WRITES_MEMORY | HAS_EFFECTS) && !insn_is_assembly(writer) && !use->part;
}

static bool can_load_as_current(const Function *function, const Insn *load, const Operand *def, const Insn *reader,
                                const Operand *use) {
    return function->is_allocated && may_be_current(load) && def == load->operands && def->reg == use->reg &&
           is_hvx(reader) && !insn_is(reader, WRITES_MEMORY | HAS_EFFECTS);
}

/* A copy of vectors is timed as the instruction that it becomes. */
static int stage_of(const Function *function, const Insn *insn, const Operand *operand, int usual) {
    uint32_t index = operand - insn->operands;
    bool copies_vectors = insn->op == OP_COPY && operand_class(function, insn->operands) >= CLASS_VECTOR;
    const int8_t *stages = timing_of(function, copies_vectors ? copy_opcode(function, insn) : insn->op)->stages;
    return index < MAX_LISTED_OPERANDS && stages[index] ? stages[index] : usual;
}

unsigned hexagon_latency(const Function *function, const Insn *writer, const Operand *def, const Insn *reader,
                         const Operand *use) {
    if (reader->op == OP_JOIN || reader->op == OP_SPLIT || writer->op == OP_UNDEFINED) return 0;
    bool may_be_new = can_store_as_new(function, writer, def, reader, use) ||
                      can_load_as_current(function, writer, def, reader, use) ||
                      (use->flags & OPERAND_GUARD && !(writer->info->traits & TRAIT_LATE_PREDICATE));
    if (use->flags & OPERAND_PASSED || (may_be_new && !function->is_final)) return 0;
    bool reads_early = reader->op == OP_LOOP_START || insn_is(reader, IS_CALL);
    return stage_latency(
        stage_of(function, writer, def, writer->op == OP_JOIN ? VECTOR_RESULT_STAGE : USUAL_RESULT_STAGE),
        stage_of(function, reader, use, reads_early ? EARLY_INPUT_STAGE : USUAL_INPUT_STAGE));
}
