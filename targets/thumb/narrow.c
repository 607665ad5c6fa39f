/* The 16-bit forms. */
#include "targets/thumb/thumb.h"

enum {
    ANY_REGISTERS = 1 << 0,
    IN_PLACE = 1 << 1,    /* the result is the first input */
    COMMUTES = 1 << 2,    /* or the second */
    ON_STACK = 1 << 3,    /* the first input is SP */
    KEEPS_FLAGS = 1 << 4, /* the 32-bit form sets the flags too, so they may be live */
};

typedef struct {
    const char *opcode, *layout;
    unsigned needs;
    int16_t least, greatest; /* of the immediate */
    uint8_t shift;
} Narrow;

enum { MOST_FORMS = 3 };

// clang-format off
#define PLAIN(opcode, layout, needs) {opcode, layout, needs, 0, 0, 0}
#define TWO_ADDRESS(opcode, needs) PLAIN(opcode, "0F12P", IN_PLACE | (needs))
#define ACCESS(opcode, shift) {opcode, "012P", 0, 0, 31 << (shift), shift}
#define INDEXED(opcode) {PLAIN(opcode, "012P", 0)}
#define SHIFT(opcode) {{opcode, "0F12P", 0, 1, 31, 0}}


static const Narrow forms[THUMB_OPCODE_END][MOST_FORMS] = {
    [t2MOVr] = {PLAIN("tMOVr", "01P", ANY_REGISTERS)},
    [t2MOVi] = {{"tMOVi8", "0F1P", 0, 0, 255, 0}},
    [t2MVNr] = {PLAIN("tMVN", "0F1P", 0)},
    [ADD_IMMEDIATE] = {{"tADDspi", "012P", ANY_REGISTERS | IN_PLACE | ON_STACK, 0, 508, 2},
                       {"tSUBspi", "01nP", ANY_REGISTERS | IN_PLACE | ON_STACK, -508, 0, 2},
                       {"tADDrSPi", "012P", ON_STACK, 0, 1020, 2}},
    [t2ADDri] = {{"tADDi8", "0F12P", IN_PLACE, 0, 255, 0}, {"tADDi3", "0F12P", 0, 0, 7, 0}},
    [t2SUBri] = {{"tSUBi8", "0F12P", IN_PLACE, 0, 255, 0}, {"tSUBi3", "0F12P", 0, 0, 7, 0}},
    [t2ADDrr] = {PLAIN("tADDrr", "0F12P", 0), PLAIN("tADDhirr", "012P", ANY_REGISTERS | IN_PLACE | COMMUTES)},
    [t2SUBrr] = {PLAIN("tSUBrr", "0F12P", 0)},
    [ADDS] = {PLAIN("tADDrr", "0F12P", KEEPS_FLAGS)},
    [SUBS] = {PLAIN("tSUBrr", "0F12P", KEEPS_FLAGS)},
    [ADDS_CONSTANT] = {{"tADDi8", "0F12P", IN_PLACE | KEEPS_FLAGS, 0, 255, 0}, {"tADDi3", "0F12P", KEEPS_FLAGS, 0, 7, 0}},
    [SUBS_CONSTANT] = {{"tSUBi8", "0F12P", IN_PLACE | KEEPS_FLAGS, 0, 255, 0}, {"tSUBi3", "0F12P", KEEPS_FLAGS, 0, 7, 0}},
    [ANDS] = {TWO_ADDRESS("tAND", COMMUTES | KEEPS_FLAGS)}, [ORRS] = {TWO_ADDRESS("tORR", COMMUTES | KEEPS_FLAGS)},
    [LSLS] = {{"tLSLri", "0F12P", KEEPS_FLAGS, 1, 31, 0}},
    [t2RSBri] = {PLAIN("tRSB", "0F1P", 0)},
    [t2ANDrr] = {TWO_ADDRESS("tAND", COMMUTES)}, [t2ORRrr] = {TWO_ADDRESS("tORR", COMMUTES)},
    [t2EORrr] = {TWO_ADDRESS("tEOR", COMMUTES)}, [t2BICrr] = {TWO_ADDRESS("tBIC", 0)},
    [t2ADCrr] = {TWO_ADDRESS("tADC", COMMUTES)}, [t2SBCrr] = {TWO_ADDRESS("tSBC", 0)},
    [t2LSLrr] = {TWO_ADDRESS("tLSLrr", 0)}, [t2LSRrr] = {TWO_ADDRESS("tLSRrr", 0)},
    [t2ASRrr] = {TWO_ADDRESS("tASRrr", 0)}, [t2RORrr] = {TWO_ADDRESS("tROR", 0)},
    [t2MUL] = {PLAIN("tMUL", "0F21P", IN_PLACE | COMMUTES)},
    [t2LSLri] = SHIFT("tLSLri"), [t2LSRri] = SHIFT("tLSRri"), [t2ASRri] = SHIFT("tASRri"),
    [t2SXTB] = {PLAIN("tSXTB", "01P", 0)}, [t2SXTH] = {PLAIN("tSXTH", "01P", 0)},
    [t2UXTB] = {PLAIN("tUXTB", "01P", 0)}, [t2UXTH] = {PLAIN("tUXTH", "01P", 0)},
    [t2REV] = {PLAIN("tREV", "01P", 0)},
    [t2CMPri] = {{"tCMPi8", "01P", 0, 0, 255, 0}},
    [t2CMPrr] = {PLAIN("tCMPr", "01P", 0), PLAIN("tCMPhir", "01P", ANY_REGISTERS)},
    [t2TSTrr] = {PLAIN("tTST", "01P", 0)},
    [t2LDRi12] = {ACCESS("tLDRi", 2), {"tLDRspi", "012P", ON_STACK, 0, 1020, 2}},
    [t2STRi12] = {ACCESS("tSTRi", 2), {"tSTRspi", "012P", ON_STACK, 0, 1020, 2}},
    [t2LDRHi12] = {ACCESS("tLDRHi", 1)}, [t2STRHi12] = {ACCESS("tSTRHi", 1)},
    [t2LDRBi12] = {ACCESS("tLDRBi", 0)}, [t2STRBi12] = {ACCESS("tSTRBi", 0)},
    [t2LDRs] = INDEXED("tLDRr"), [t2LDRHs] = INDEXED("tLDRHr"), [t2LDRBs] = INDEXED("tLDRBr"),
    [t2LDRSHs] = INDEXED("tLDRSH"), [t2LDRSBs] = INDEXED("tLDRSB"),
    [t2STRs] = INDEXED("tSTRr"), [t2STRHs] = INDEXED("tSTRHr"), [t2STRBs] = INDEXED("tSTRBr"),
    [tUDF] = {{"tUDF", "0", 0, 0, 255, 0}},
    [t2IT] = {{"t2IT", "01", 0, 0, 15, 0}},
};
// clang-format on

static bool fits(const Form *form, const Narrow *narrow) {
    const Operand *operands = form->operands;
    if (!form->flags_are_dead && !(narrow->needs & KEEPS_FLAGS) && form->condition == IF_ALWAYS &&
        strchr(narrow->layout, 'F'))
        return false;
    if ((narrow->needs & IN_PLACE && operands[0].reg != operands[1].reg) ||
        (narrow->needs & ON_STACK && operands[1].reg != SP))
        return false;
    for (uint32_t at = 0; at < thumb_opcodes[form->op - OP_FIRST_TARGET].operand_count; at++) {
        const Operand *operand = &operands[at];
        bool takes_any = narrow->needs & ANY_REGISTERS || (at == 1 && narrow->needs & ON_STACK);
        if (operand->kind == OPERAND_REG ? !takes_any && !is_low_register(operand->reg)
                                         : operand->value < narrow->least || operand->value > narrow->greatest ||
                                               operand->value & low_mask(narrow->shift))
            return false;
    }
    return true;
}

bool thumb_encode_narrow(const Form *form, Encoding *out) {
    for (const Narrow *narrow = forms[form->op]; narrow < forms[form->op] + MOST_FORMS && narrow->opcode; narrow++) {
        Form swapped;
        bool swaps = narrow->needs & COMMUTES && form->operands[0].reg == form->operands[2].reg;
        if (swaps) swapped = *form, swapped.operands[1] = form->operands[2], swapped.operands[2] = form->operands[1];
        if (!fits(swaps ? &swapped : form, narrow)) continue;
        thumb_encode_as(swaps ? &swapped : form, narrow->opcode, narrow->layout, narrow->shift, 2, out);
        return true;
    }
    return false;
}

/* Whether it has a 16-bit form that only high registers could keep it from. */
static bool wants_low_registers(const Insn *insn) {
    if (insn->op == OP_COPY || !forms[insn->op][0].opcode) return false;
    Form form = {.op = insn->op, .condition = IF_ALWAYS, .flags_are_dead = true};
    memcpy(form.operands, insn->operands, insn->info->operand_count * sizeof(Operand));
    if (form.op == ADD_IMMEDIATE)
        form.op = t2ADDri, form.operands[2].value = (int64_t)magnitude(form.operands[2].value);
    for (uint32_t at = 0; at < insn->info->operand_count; at++)
        if (form.operands[at].kind == OPERAND_REG && form.operands[at].reg != SP) form.operands[at].reg = R0;
    if (form.operands[1].kind == OPERAND_SLOT) form.operands[1] = operand_use(SP);
    return fits(&form, &forms[form.op][0]) || (forms[form.op][1].opcode && fits(&form, &forms[form.op][1]));
}

/* Short forms may issue in pairs, and `cbz` needs no comparison. */
float thumb_low_register_gain(const Insn *insn) {
    if (insn->op == MOVE_WORD) return 0.125f; /* it may load a literal */
    if (!wants_low_registers(insn)) return 0;
    const Operand *guard = insn->op == t2CMPri && insn->next->op == OP_JUMP ? insn_guard(insn->next) : NULL;
    if (guard && guard->condition <= IF_NE && !insn->operands[1].value) return 1.5f;
    return guard || insn->op == t2MOVi || insn->op == ADD_IMMEDIATE || insn->op == t2MUL ? 0.5f : 0.25f;
}
