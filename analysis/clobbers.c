#include "analysis/clobbers.h"

#include "analysis/unit_liveness.h"

UnitSet veneer_units(const Function *function) {
    UnitSet units = {0};
    for (const uint8_t *reg = target_of(function)->calls.convention->veneer_registers; *reg; reg++)
        units_add(&units, target_of(function), *reg);
    return units;
}

/* A routine of the frame's is a call or a jump that has no signature. */
static UnitSet written_by(const Target *target, const Insn *insn, const UnitSet *usual) {
    bool goes_elsewhere = insn_is(insn, IS_CALL) || insn->op == OP_TAIL_CALL || insn_is_assembly(insn);
    EACH_OPERAND (operand, insn) goes_elsewhere |= operand->kind == OPERAND_SYMBOL && insn_is(insn, LEAVES_FUNCTION);
    UnitSet written = goes_elsewhere ? call_clobbers(insn, *usual) : (UnitSet){0};
    EACH_DEF (def, insn) units_add(&written, target, def->reg);
    return written;
}

UnitSet find_spared_units(const Function *function) {
    if (has_safeguards(function)) return (UnitSet){0}; /* their steps do not say what they write */
    const Target *target = target_of(function);
    UnitSet usual = target_call_clobbers(target), written = veneer_units(function), spared = {0};
    units_add(&written, target, target->calls.convention->link_register);
    EACH_FUNCTION_INSN (insn, function) {
        UnitSet more = written_by(target, insn, &usual);
        units_merge(&written, &more);
    }
    for (Reg reg = 1; reg < target->register_count; reg++) {
        unsigned class = target->registers[reg].register_class;
        if (class && (class == target->word_class || class == target->single_class) &&
            units_touch(&usual, target, reg) && !units_touch(&written, target, reg))
            units_add(&spared, target, reg);
    }
    return spared;
}
