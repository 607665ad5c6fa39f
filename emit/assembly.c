/* The text of inline assembly, with its operands filled in. */
#include "emit/passes.h"

const char *assembly_label(const Function *function, const Block *block) {
    return arena_format(function->scratch, ".Lgoto%u_%u", function->symbol, block->id);
}

static const char *label_text(const Function *function, const Insn *insn, uint32_t index) {
    EACH_TARGET (target, insn)
        if (!index--) return assembly_label(function, target->block);
    return NULL;
}

/* `reference` is a number or nothing, and then perhaps a colon and a modifier. */
static const char *referenced_text(const Function *function, const Insn *insn, const char *reference) {
    char *modifier;
    unsigned long number = strtoul(reference, &modifier, 10);
    if (!strcmp(reference, ":uid"))
        return arena_format(function->scratch, "%u_%u_%u", function->symbol, insn->block->id, insn->mark);
    if (!strcmp(reference, ":comment")) return "//";
    if (!strcmp(reference, ":private")) return ".L";
    if (modifier == reference || number >= insn->assembly->count || strlen(modifier) > 2) return NULL;
    AssemblyOperand numbered = insn->assembly->operands[number];
    if (numbered.is_label) return label_text(function, insn, numbered.index);
    Operand operand = numbered.untouched ? operand_use(numbered.untouched) : insn->operands[numbered.index];
    return target_of(function)->assembly_operand(function, &operand, numbered.is_address, modifier[*modifier == ':']);
}

const char *assembly_text(const Function *function, const Insn *insn) {
    Text text = {0};
    for (const char *at = insn->assembly->text; *at;) {
        /* $$ is a dollar, and $(first$|other$) lists dialects, of which these targets have one. */
        if (*at != '$' || (at[1] && strchr("$()|", at[1]))) {
            if (*at != '$' || at[1] == '$') PUSH(function->scratch, text, *at);
            const char *end_of_dialects = *at == '$' && at[1] == '|' ? strstr(at, "$)") : NULL;
            at = end_of_dialects ? end_of_dialects : at + 1 + (*at == '$');
            continue;
        }
        bool is_braced = *++at == '{';
        size_t length = is_braced ? strcspn(++at, "}") : strspn(at, "0123456789");
        const char *reference = arena_format(function->scratch, "%.*s", (int)length, at),
                   *filled = referenced_text(function, insn, reference);
        if (!filled) fail(function->diagnostics, "unsupported operand '${%s}' in inline assembly", reference);
        text_append(function->scratch, &text, filled);
        at += length + (is_braced && at[length]);
    }
    PUSH(function->scratch, text, '\0');
    return text.items;
}
