/* Foresees which instructions MC will put in one word, as a duplex or a compound. Only size rests on it. */
#include "targets/hexagon/hexagon.h"

enum { WORD_BYTES = 4 };

/* The offsets that half a word holds: from any short register, and from the stack pointer. 0 if there is no form. */
static const struct {
    uint16_t reach, stack_reach;
} short_accesses[HEXAGON_OPCODE_END] = {
    [L2_loadri_io] = {64, 128}, [L2_loadrub_io] = {16, 0},  [L2_loadrb_io] = {8, 0},     [L2_loadrh_io] = {16, 0},
    [L2_loadruh_io] = {16, 0},  [L2_loadrd_io] = {0, 256},  [S2_storeri_io] = {64, 128}, [S2_storerb_io] = {16, 0},
    [S2_storerh_io] = {16, 0},  [S2_storerd_io] = {0, 256}, [S4_storeiri_io] = {64, 0},  [S4_storeirb_io] = {16, 0}};

static bool is_short(const Operand *operand) {
    return operand->kind == OPERAND_REG && operand->reg < P0 &&
           SHORT_UNITS >> hexagon_registers[operand->reg].first_unit & 1;
}
static bool is_between(const Operand *operand, int64_t least, int64_t greatest) {
    return operand->kind == OPERAND_IMMEDIATE && operand->value >= least && operand->value <= greatest;
}
static bool is_short_copy(const Insn *insn) {
    return insn->op == OP_COPY && insn_result(insn) < D0 && is_short(&insn->operands[0]) &&
           is_short(&insn->operands[1]);
}

static bool is_short_access(const Insn *insn) {
    const Operand *base = &insn->operands[insn->info->base], *value = &insn->operands[insn->result_count ? 0 : 2];
    int reach =
        base->reg == R29 ? short_accesses[insn->op].stack_reach : is_short(base) * short_accesses[insn->op].reach;
    return is_between(&insn->operands[insn->info->offset], 0, reach - 1) &&
           (is_short(value) || is_between(value, 0, 1));
}

static bool is_short_sum(const Operand *operands) {
    if (operands[1].reg == R29) return is_between(&operands[2], 0, 252) && operands[2].value % 4 == 0;
    if (operands[0].reg == operands[1].reg) return is_between(&operands[2], -64, 63);
    return is_short(&operands[1]) && is_between(&operands[2], -1, 1) && operands[2].value;
}

static bool is_half_word(const Insn *insn) {
    const Operand *operands = insn->operands;
    if (insn_guard(insn)) return false;
    if (short_accesses[insn->op].reach || short_accesses[insn->op].stack_reach) return is_short_access(insn);
    switch (insn->op) {
    case OP_RETURN:
    case L4_return:
    case L2_deallocframe: return true;
    case S2_allocframe: return is_between(&operands[2], 0, 248);
    case OP_COPY: return is_short_copy(insn);
    case A2_tfrsi: return is_short(operands) && (is_between(&operands[1], -1, 63) || insn_needs_extension(insn));
    case A2_addi: return is_short(operands) && is_short_sum(operands);
    case A2_add: return is_short(operands) && operands[0].reg == operands[1].reg && is_short(&operands[2]);
    case A2_andir:
        return is_short(operands) && is_short(&operands[1]) &&
               (is_between(&operands[2], 1, 1) || is_between(&operands[2], 255, 255));
    case A2_sxtb:
    case A2_sxth:
    case A2_zxth: return is_short(operands) && is_short(&operands[1]);
    case C2_cmpeqi: return operands[0].reg == P0 && is_short(&operands[1]) && is_between(&operands[2], 0, 3);
    case A2_combineii: return is_short(operands) && is_between(&operands[1], 0, 3) && is_between(&operands[2], 0, 3);
    case A4_combineir: return is_short(operands) && is_between(&operands[1], 0, 0) && is_short(&operands[2]);
    default: return false;
    }
}

static bool compounds_with(const Insn *insn, const Insn *jump) {
    const Operand *operands = insn->operands, *guard = insn_guard(jump);
    if (!guard)
        return is_short_copy(insn) || (insn->op == A2_tfrsi && is_short(operands) && is_between(&operands[1], 0, 63));
    bool with_register = insn->op == C2_cmpeq || insn->op == C2_cmpgt || insn->op == C2_cmpgtu;
    if (!with_register && insn->op != C2_cmpeqi && insn->op != C2_cmpgti && insn->op != C2_cmpgtui) return false;
    return operands[0].reg == guard->reg && guard->reg <= P0 + 1 && is_short(&operands[1]) &&
           (with_register ? is_short(&operands[2]) : is_between(&operands[2], -1, 31));
}

static const Insn *compound_partner(const Insn *const *members, uint32_t count) {
    for (uint32_t jump = 0; jump < count; jump++)
        for (uint32_t at = 0; members[jump]->op == OP_JUMP && at < jump; at++)
            if (compounds_with(members[at], members[jump])) return members[at];
    return NULL;
}

static bool stores_new_value(const Insn *const *members, uint32_t index) {
    const Insn *store = members[index];
    for (uint32_t at = 0; store->info->stored != NO_OPERAND && at < index; at++)
        if (members[at]->result_count && insn_result(members[at]) == store->operands[store->info->stored].reg)
            return true;
    return false;
}

/* A duplex takes both memory slots, and only one of its halves may be extended. */
static bool has_duplex(const Insn *const *members, uint32_t count, const Insn *taken) {
    unsigned plain = 0, extended = 0;
    for (uint32_t at = 0; at < count; at++) {
        const Insn *insn = members[at];
        if (insn != taken && is_half_word(insn) && !stores_new_value(members, at))
            ++*(insn_needs_extension(insn) ? &extended : &plain);
        else if (insn_accesses_memory(insn)) return false;
    }
    return plain + !!extended >= 2;
}

int hexagon_packet_bytes(const Insn *const *members, uint32_t count) {
    const Insn *partner = compound_partner(members, count);
    int words = -!!partner - has_duplex(members, count, partner), least = 0;
    for (uint32_t at = 0; at < count; at++) {
        /* The end of a loop is written in the first word or two, and the last word cannot hold it. */
        if (members[at]->op == OP_LOOP_END) least = 2 + members[at]->operands[1].value;
        else words += 1 + insn_needs_extension(members[at]);
    }
    return WORD_BYTES * MAX(words, least);
}
