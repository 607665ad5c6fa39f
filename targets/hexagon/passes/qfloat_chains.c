/* The rough rules convert each result to IEEE's format. A sum can read it as it was before that, round a loop too.
 * A product may not: qfloat is not normalised, and its digits would be lost. */
#include "analysis/values.h"
#include "ir/cfg.h"
#include "opt/passes.h"
#include "targets/hexagon/hexagon.h"

/* `forms` has a bit for each input that is a qfloat. An add has no form for the second alone, since it can swap them. */
typedef struct {
    Opcode conversion, forms[4];
} Sum;

static const Sum sums[] = {
    {FROM_qf32, {V6_vadd_sf, V6_vadd_qf32_mix, 0, V6_vadd_qf32}},
    {FROM_qf16, {V6_vadd_hf, V6_vadd_qf16_mix, 0, V6_vadd_qf16}},
    {FROM_qf32, {V6_vsub_sf, V6_vsub_qf32_mix, V6_vsub_sf_mix, V6_vsub_qf32}},
    {FROM_qf16, {V6_vsub_hf, V6_vsub_qf16_mix, V6_vsub_hf_mix, V6_vsub_qf16}},
};

static const Sum *sum_of(const Insn *insn) {
    for (const Sum *sum = sums; sum < sums + COUNT_OF(sums); sum++)
        if (sum->forms[0] == insn->op) return sum;
    return NULL;
}

static bool is_conversion(const Insn *insn) { return insn->op == FROM_qf32 || insn->op == FROM_qf16; }

static Reg build_vector(Builder *builder, Opcode op, Reg first, Reg second) {
    Operand operands[] = {operand_def(reg_create_in_class(builder->function, CLASS_VECTOR)), operand_use(first),
                          operand_use(second)};
    Insn *insn = target_insn(builder->function, op, operands, 1 + !!first + !!second);
    insn_insert(builder->block, builder->position, insn);
    return operands[0].reg;
}

static void read_qfloats(Function *function, Insn *insn, const Sum *sum) {
    Operand operands[] = {insn->operands[0], insn->operands[1], insn->operands[2]};
    unsigned form = 0;
    for (unsigned at = 0; at < 2; at++) {
        const Insn *conversion = reg_def_if(function, operands[at + 1].reg, sum->conversion);
        if (conversion) operands[at + 1] = conversion->operands[1], form |= 1u << at;
    }
    if (!sum->forms[form]) {
        SWAP(operands[1], operands[2]);
        form = 1;
    }
    if (!form || opcode_info(function, sum->forms[form])->features & ~function->machine->features) return;
    Insn *chained = target_insn(function, sum->forms[form], operands, COUNT_OF(operands));
    chained->location = insn->location;
    insn_insert(insn->block, insn, chained);
    insn_remove(insn);
}

/* The phi gets a twin in qfloat, which starts as its first value plus -0. */
static void carry_as_qfloat(Function *function, Insn *phi, const Block *latch, const Insn *conversion) {
    Insn *twin = phi_create(function, phi->block, reg_create_in_class(function, CLASS_VECTOR));
    bool is_wide = conversion->op == FROM_qf32;
    EACH_PHI_INPUT (input, phi) {
        Builder builder = builder_at_end(function, input[1].block);
        Reg value = reg_create_in_class(function, CLASS_VECTOR), signs = reg_create(function, TYPE_I32);
        build_insn(&builder, OP_COPY,
                   OPERANDS(operand_def(value), input[1].block == latch ? conversion->operands[1] : *input));
        if (input[1].block != latch) {
            insn_insert(
                builder.block, builder.position,
                target_insn(function, A2_tfrsi,
                            OPERANDS(operand_def(signs), operand_immediate(is_wide ? INT32_MIN : INT32_MIN | 0x8000))));
            value = build_vector(&builder, is_wide ? V6_vadd_sf : V6_vadd_hf, value,
                                 build_vector(&builder, V6_lvsplatw, signs, 0));
        }
        phi_add(function, twin, value, input[1].block);
    }
    Builder builder = builder_before(function, block_body(phi->block));
    insn_replace(function, phi, build_vector(&builder, conversion->op, insn_result(twin), 0));
}

/* A sum of the other width wants the very bits. */
static bool suits_phi(const Function *function, const Sum *sum, Reg reg) {
    const Insn *phi = reg_def_if(function, reg, OP_PHI);
    const Block *latch =
        phi && phi->block->loop && phi->block->loop->header == phi->block ? loop_latch(phi->block->loop) : NULL;
    return sum && latch && reg_def_if(function, phi_input(phi, latch)->reg, sum->conversion);
}

static void carry_totals(Function *function, const Loop *loop, const uint32_t *other_readers) {
    const Block *latch = loop_latch(loop);
    InsnVector totals = {0};
    EACH_PHI (phi, loop->header)
        if (latch && !other_readers[insn_result(phi)] && is_conversion(reg_def(function, phi_input(phi, latch)->reg)))
            PUSH(function->scratch, totals, phi);
    EACH (phi, totals) carry_as_qfloat(function, phi, latch, reg_def(function, phi_input(phi, latch)->reg));
}

void hexagon_chain_qfloats(Function *function) {
    bool has_conversions = false;
    if (function->frame.has_vectors && function->machine->rough_features)
        EACH_FUNCTION_INSN (insn, function) has_conversions |= is_conversion(insn);
    if (!has_conversions) return;
    cfg_add_preheaders(function);
    merge_values(function);
    uint32_t *other_readers = count_uses(function);
    EACH_FUNCTION_INSN (insn, function)
        EACH_VIRTUAL_USE (use, insn) other_readers[use->reg] -= suits_phi(function, sum_of(insn), use->reg);
    EACH (loop, function->loops) carry_totals(function, loop, other_readers);
    EACH_FUNCTION_INSN (insn, function) {
        if (!sum_of(insn)) continue;
        read_through_copies(function, insn);
        read_qfloats(function, insn, sum_of(insn));
    }
    merge_values(function);
}
