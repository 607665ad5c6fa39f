/* The registers of inline assembly, as far as they depend on the function's frame. */
#include "analysis/unit_liveness.h"
#include "isel/selector.h"

#include <ctype.h>
#include <strings.h>

/* An operand that is bound to the register becomes a free one, which the text moves there or back. */
static void lend(Function *function, Insn *insn, Assembly *assembly, Reg reg) {
    const Target *target = target_of(function);
    LentRegister lent = {.reg = reg};
    EACH_WHERE (operand, insn, operand->kind == OPERAND_REG && registers_overlap(target, operand->fixed, reg)) {
        if (operand->fixed != reg || (operand_is_def(operand) && assembly->has_labels))
            fail_at(function->diagnostics, insn->location,
                    "inline assembly has an operand in %s, which this function's frame needs",
                    target->registers[reg].name);
        *(operand_is_def(operand) ? &lent.output : &lent.input) = 1 + (operand - insn->operands);
        operand->fixed = 0;
    }
    if (!lent.input && !lent.output && !units_touch(&assembly->clobbers, target, reg)) return;
    units_remove(&assembly->clobbers, target, reg);
    PUSH(function->arena, assembly->lent, lent);
    function->frame.lent_bytes = MAX(function->frame.lent_bytes, LENT_REGISTER_BYTES * assembly->lent.count);
}

/* ---- Favoured registers ---- */

typedef struct {
    const Function *function;
    const Insn *insn;
    uint32_t *barred;
    int left; /* of the favoured registers, at least */
} Favours;

static int favoured_registers_left(const Function *function, const Insn *insn) {
    const Target *target = target_of(function);
    const Frame *frame = &function->frame;
    UnitSet taken = insn->assembly->clobbers;
    int left = 0;
    if (frame->is_dynamic) units_add(&taken, target, target->frame_base);
    if (frame->has_record || frame->spares_frame_pointer) units_add(&taken, target, function->machine->frame_pointer);
    EACH_REGISTER (operand, insn) {
        units_add(&taken, target, operand->fixed);
        left -= !operand->tied && operand_barred(insn, operand);
    }
    for (Reg reg = 1; reg < 32; reg++)
        left += target->favours.registers >> reg & 1 && !units_touch(&taken, target, reg);
    return left;
}

static void favour(Favours *favours, unsigned long number) {
    const Insn *insn = favours->insn;
    const Target *target = target_of(favours->function);
    if (number >= insn->assembly->count || favours->left <= 0) return;
    AssemblyOperand numbered = insn->assembly->operands[number];
    if (numbered.is_label || numbered.untouched) return;
    const Operand *operand = &insn->operands[numbered.index];
    uint32_t index = operand->tied ? operand->tied - 1u : numbered.index;
    if (!operand_is_virtual(operand) || operand->fixed || favours->barred[index] ||
        reg_class(favours->function, operand->reg) != target->word_class)
        return;
    favours->left--;
    for (uint32_t at = 0; at < insn->count; at++)
        if (at == index || insn->operands[at].tied == index + 1) favours->barred[at] = ~target->favours.registers;
}

static void favour_named(Favours *favours, const char *text, const char *end) {
    for (; text < end; text++) {
        const char *number = text + 1 + (text[1] == '{');
        if (*text == '$' && isdigit((unsigned char)*number)) favour(favours, strtoul(number, NULL, 10));
    }
}

static bool may_need_favour(const Target *target, const char *line, const char *end) {
    for (; line < end; line++)
        for (const char *const *word = target->assembly->favour_words; *word; word++)
            if (!strncasecmp(line, *word, strlen(*word))) return true;
    return false;
}

/* Real code relies on getting low registers first, though it does not ask for them. A lone instruction that can take any
 * is left free, since such statements stand for intrinsics in hot loops. */
static void favour_operands(Function *function, Insn *insn, Assembly *assembly) {
    Favours favours = {function, insn, NEW_ARRAY(function->arena, uint32_t, insn->count),
                       favoured_registers_left(function, insn)};
    for (uint32_t at = 0; at < insn->count; at++) favours.barred[at] = operand_barred(insn, &insn->operands[at]);
    unsigned lines = 0;
    const char *line = assembly->text;
    for (const char *end; *(line += strspn(line, " \t\n;")); line = end, lines++) {
        end = line + strcspn(line, "\n;");
        if (may_need_favour(target_of(function), line, end)) favour_named(&favours, line, end);
    }
    if (lines > 1 || function->module->has_assembly_macros) favour_named(&favours, assembly->text, line);
    assembly->barred = favours.barred;
    assembly->barred_count = insn->count;
}

void settle_assembly_registers(Function *function, Insn *insn) {
    const Target *target = target_of(function);
    const Frame *frame = &function->frame;
    Assembly *assembly = arena_copy(function->arena, insn->assembly, sizeof *assembly);
    insn->assembly = assembly;
    if (frame->is_naked) return;
    if (frame->is_dynamic) lend(function, insn, assembly, target->frame_base);
    if (frame->has_record || target->registers[function->machine->frame_pointer].is_reserved)
        lend(function, insn, assembly, function->machine->frame_pointer);
    if (target->favours.registers) favour_operands(function, insn, assembly);
}
