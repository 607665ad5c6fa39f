/* A vector instruction takes a float from a word register. So floats that are mostly loaded, stored, passed through
 * phis and read for their bits are kept as words. */
#include "ir/builder.h"
#include "machine/target.h"
#include "opt/passes.h"

/* The values that phis connect. */
typedef struct {
    Reg leader;
    float gain; /* moves between the two kinds of register that words would save */
    Reg word;   /* what stands for this one value */
} Web;

static bool is_small_float(Type type) { return type == TYPE_F32 || type == TYPE_F16; }

static Web *web_of(Web *webs, Reg reg) {
    while (webs[reg].leader) {
        Reg leader = webs[reg].leader;
        if (webs[leader].leader) webs[reg].leader = webs[leader].leader;
        reg = leader;
    }
    return &webs[reg];
}

static bool is_plain_access(const Insn *insn, Opcode op) {
    return insn->op == op && !insn_guard(insn) && !insn->memory->is_volatile;
}

static bool takes_bits(const Function *function, const Insn *insn) {
    return insn->op == OP_BITCAST && reg_type(function, insn_result(insn)) == TYPE_I32;
}

static bool is_member(const Function *function, Reg reg) {
    return is_small_float(reg_type(function, reg)) && reg_def(function, reg)->block;
}

static void join_webs(const Function *function, Web *webs, const Insn *phi) {
    EACH_PHI_INPUT (input, phi) {
        Web *own = web_of(webs, insn_result(phi)), *other = web_of(webs, input->reg);
        if (own != other && is_member(function, input->reg)) other->leader = own - webs;
    }
}

static void weigh(const Function *function, Web *webs, const Insn *insn) {
    float frequency = insn->block->frequency;
    if (insn->op == OP_PHI || is_plain_access(insn, OP_LOAD) || is_plain_access(insn, OP_STORE)) return;
    EACH_WHERE (operand, insn, operand_is_virtual(operand) && is_member(function, operand->reg)) {
        bool is_bits = operand_is_def(operand)
                           ? insn->op == OP_BITCAST && reg_type(function, insn_input(insn, 0)) == TYPE_I32
                           : takes_bits(function, insn);
        web_of(webs, operand->reg)->gain += is_bits ? frequency : -frequency;
    }
}

static Reg build_word_of(Function *function, Insn *def, Reg reg) {
    if (def->op == OP_PHI) return insn_result(phi_create(function, def->block, reg_create(function, TYPE_I32)));
    Builder builder = builder_before(function, def->next);
    if (!is_plain_access(def, OP_LOAD)) return build_convert(&builder, OP_BITCAST, TYPE_I32, reg);
    return build_load(&builder, def->memory->size == 2 ? OP_LOAD_U16 : OP_LOAD, TYPE_I32, insn_input(def, 0),
                      *def->memory);
}

static void feed_phi(Function *function, const Web *webs, const Insn *phi) {
    Insn *twin = reg_def(function, webs[insn_result(phi)].word);
    EACH_PHI_INPUT (input, phi) {
        Builder builder = builder_at_end(function, input[1].block);
        Reg word = webs[input->reg].word;
        phi_add(function, twin, word ? word : build_convert(&builder, OP_BITCAST, TYPE_I32, input->reg),
                input[1].block);
    }
}

/* The float itself is made from the word, for the readers that are left. */
static void retire(Function *function, Insn *def, Reg word) {
    Insn *position = def->op == OP_PHI ? block_body(def->block) : reg_def(function, word)->next;
    Builder builder = builder_before(function, position);
    Reg reg = insn_result(def);
    insn_remove(def);
    build_insn(&builder, OP_BITCAST, OPERANDS(operand_def(reg), operand_use(word)));
}

static void convert(Function *function, Web *webs, IndexVector chosen) {
    EACH (reg, chosen) webs[reg].word = build_word_of(function, reg_def(function, reg), reg);
    EACH_FUNCTION_INSN (insn, function) {
        if (!is_plain_access(insn, OP_STORE) || !webs[insn_input(insn, 0)].word) continue;
        insn->operands[0].reg = webs[insn_input(insn, 0)].word;
        if (insn->memory->size == 2) insn_set_opcode(function, insn, OP_STORE_16);
    }
    EACH (reg, chosen)
        if (reg_def_if(function, reg, OP_PHI)) feed_phi(function, webs, reg_def(function, reg));
    EACH (reg, chosen) {
        Insn *def = reg_def(function, reg);
        if (def->op == OP_PHI || is_plain_access(def, OP_LOAD)) retire(function, def, webs[reg].word);
    }
    simplify(function);
}

void keep_floats_as_words(Function *function) {
    if (!function->machine->vectors || !function->machine->has_float_registers) return;
    Web *webs = NEW_ARRAY(function->scratch, Web, function->registers.count);
    EACH (block, function->blocks)
        EACH_PHI (phi, block)
            if (is_member(function, insn_result(phi))) join_webs(function, webs, phi);
    EACH_FUNCTION_INSN (insn, function) weigh(function, webs, insn);
    IndexVector chosen = {0};
    EACH_FUNCTION_INSN (insn, function)
        EACH_VIRTUAL_DEF (def, insn)
            if (is_member(function, def->reg) && web_of(webs, def->reg)->gain > 0)
                PUSH(function->scratch, chosen, def->reg);
    if (chosen.count) convert(function, webs, chosen);
}
