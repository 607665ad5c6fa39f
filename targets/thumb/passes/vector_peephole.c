/* Joins MVE instructions that selection leaves apart. */
#include "opt/passes.h"
#include "targets/thumb/thumb.h"

static Operand *tied_vector(const Function *function, const Insn *insn) {
    EACH_USE (use, insn)
        if (use->tied == 1 && reg_class(function, use->reg) == CLASS_VECTOR) return use;
    return NULL;
}

/* It takes the place of the `vpsel`, and its mask. Lanes that saturate only where that is off would no longer say so. */
static bool may_take_mask(const Insn *def, const Insn *select) {
    if (!(def->flags & INSN_ANCHORED)) return !insn_mask(def);
    for (const Insn *between = def; between != select; between = between->next)
        if (insn_may_see_sticky(between)) return false;
    return insn_mask(def) && insn_mask(def)->reg == insn_mask(select)->reg;
}

/* The instruction whose result the `vpsel` takes where the mask is on, if that can do the selection itself. */
static Insn *mergeable(const Function *function, const Insn *select, const uint32_t *uses) {
    Reg value = insn_input(select, 0), kept = insn_input(select, 1);
    Insn *def = reg_def(function, value);
    if (uses[value] != 1 || def->block != select->block || !def->info->lane_span || !insn_is_pure(def) ||
        !may_take_mask(def, select) || def->result_count != 1)
        return NULL;
    if (insn_is(def, WRITES_EARLY) && insn_count_reads(def, kept) > !!tied_vector(function, def)) return NULL;
    return insn_is(def, CAN_MERGE) || (tied_vector(function, def) && tied_vector(function, def)->reg == kept) ? def
                                                                                                              : NULL;
}

void thumb_merge_selection(Function *function, Insn *select, const uint32_t *uses) {
    Insn *def = mergeable(function, select, uses);
    Operand kept = select->operands[2], mask = *insn_mask(select);
    Insn *merged =
        def ? insn_clone(function, def)
            : target_insn(function, MVE_VORR, OPERANDS(select->operands[0], select->operands[1], select->operands[1]));
    kept.tied = 1;
    if (insn_mask(merged)) insn_remove_operand(merged, insn_mask(merged));
    if (insn_is(merged, CAN_MERGE)) insn_add_operand(function, merged, kept);
    insn_add_operand(function, merged, mask);
    insn_set_result(function, merged, 0, insn_result(select));
    merged->flags |= select->flags;
    insn_insert(select->block, select, merged);
    insn_remove(select);
    if (def) insn_remove(def);
}

/* Merging overwrites the kept value, so it pays only if that needs no copy. */
static bool is_worth_merging(const Function *function, const Insn *select, const uint32_t *uses) {
    const Insn *def = mergeable(function, select, uses);
    Reg kept = insn_input(select, 1);
    if (!def) return false;
    return !insn_is(def, CAN_MERGE) || (uses[kept] == 1 + insn_count_reads(def, kept) &&
                                        reg_def(function, kept)->block->loop == select->block->loop);
}

static void read_through_mask(Function *function, Insn *insn) {
    const Insn *def = reg_def_if(function, insn_input(insn, 0), VMSR_P0);
    const Insn *source = def ? reg_def(function, insn_input(def, 0)) : NULL;
    if (source && (source->op == t2ANDrr || source->op == t2ORRrr || source->op == t2EORrr) &&
        reg_def_if(function, insn_input(source, 0), VMRS_P0) && reg_def_if(function, insn_input(source, 1), VMRS_P0))
        insn_replace(function, insn, insn_result(source));
}

/* MC packs a word with one byte that is not zero as twice that byte's place, above the byte. */
static bool packs_word(int64_t packed, int64_t value) {
    return packed >> 8 < 8 && (packed & 0xff) << 4 * (packed >> 8) == (uint32_t)value;
}

static bool makes_words_of(const Insn *def, int64_t value) {
    if (insn_guard(def) || insn_mask(def)) return false;
    switch (def->op) {
    case t2MOVi:
    case t2MOVi16: return def->operands[1].value == value;
    case t2MVNi: return def->operands[1].value == ~value;
    case MVE_VMOVimmi32: return packs_word(def->operands[1].value, value);
    case MVE_VMVNimmi32: return packs_word(def->operands[1].value, ~value);
    default: return false;
    }
}

static bool adds_to_lanes(const Function *function, const Insn *insn, Reg vector, int64_t step) {
    return (insn->op == MVE_VADD_qr_i32 || insn->op == MVE_VADDi32) && !insn_mask(insn) &&
           insn_input(insn, 0) == vector && reg_is_virtual(insn_input(insn, 1)) &&
           makes_words_of(reg_def(function, insn_input(insn, 1)), step);
}

/* A gather or a scatter at an offset from a phi can add that offset to it. */
static void write_back(Function *function, Insn *access, const uint32_t *uses) {
    const Insn *phi = reg_def_if(function, access->operands[1].reg, OP_PHI);
    if (!phi || phi->block != access->block || uses[insn_result(phi)] != 2 || !phi_input(phi, phi->block)) return;
    Insn *step = reg_def(function, phi_input(phi, phi->block)->reg);
    if (!adds_to_lanes(function, step, insn_result(phi), access->operands[2].value) || uses[insn_result(step)] != 1)
        return;
    Insn *joined =
        target_insn(function, access->op == MVE_VLDRWU32_qi ? MVE_VLDRWU32_qi_pre : MVE_VSTRW32_qi_pre,
                    OPERANDS(step->operands[0], access->operands[0], access->operands[1], access->operands[2]));
    replace_access(function, access, joined);
    insn_remove(step);
}

/* The form that reads the top halves of lanes, for one that reads the bottom halves; and what exchanges those. */
typedef struct {
    Opcode top, exchange;
    uint8_t inputs;
} TopForm;

// clang-format off
#define TOP_FORMS(sign, half, exchange) \
    [MVE_VMOVL##sign##half##bh] = {MVE_VMOVL##sign##half##th, exchange, 1}, \
    [MVE_VSHLL_imm##sign##half##bh] = {MVE_VSHLL_imm##sign##half##th, exchange, 1}, \
    [MVE_VMULLB##sign##half] = {MVE_VMULLT##sign##half, exchange, 2}
static const TopForm top_forms[THUMB_OPCODE_END] = {
    TOP_FORMS(s, 8, MVE_VREV16_8), TOP_FORMS(s, 16, MVE_VREV32_16),
    TOP_FORMS(u, 8, MVE_VREV16_8), TOP_FORMS(u, 16, MVE_VREV32_16),
    [MVE_VCVTf32f16bh] = {MVE_VCVTf32f16th, MVE_VREV32_16, 1},
};
// clang-format on

/* An exchange that has merged keeps other lanes, even once a loop's mask stands for its own. */
static void read_top_halves(Function *function, Insn *insn) {
    TopForm form = top_forms[insn->op];
    const Insn *exchanges[2];
    for (uint32_t at = 0; at < form.inputs; at++) {
        exchanges[at] = reg_def_if(function, insn_input(insn, at), form.exchange);
        if (!exchanges[at] || tied_vector(function, exchanges[at]) || insn->operands[1 + at].part) return;
    }
    for (uint32_t at = 0; at < form.inputs; at++) insn->operands[1 + at] = exchanges[at]->operands[1];
    insn_set_opcode(function, insn, form.top);
}

void thumb_simplify_vectors(Function *function) {
    InsnVector found = {0};
    if (function->machine->vectors)
        EACH_FUNCTION_INSN (insn, function)
            if (insn->op == MVE_VPSEL || insn->op == VMRS_P0 || insn->op == MVE_VLDRWU32_qi ||
                insn->op == MVE_VSTRW32_qi || top_forms[insn->op].top)
                PUSH(function->scratch, found, insn);
    if (!found.count) return;
    const uint32_t *uses = count_uses(function);
    EACH (insn, found) {
        if (insn->op == VMRS_P0) read_through_mask(function, insn);
        else if (top_forms[insn->op].top) read_top_halves(function, insn);
        else if (insn->op != MVE_VPSEL) write_back(function, insn, uses);
        else if (is_worth_merging(function, insn, uses)) thumb_merge_selection(function, insn, uses);
    }
    remove_dead_code(function);
}
