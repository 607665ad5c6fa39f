/* The text of inline assembly, with its operands filled in, and a bound on its size. */
#include "emit/passes.h"
#include "targets/target.h"

/* An instruction with its extender; and more than any short branch reaches. */
enum { BYTES_PER_STATEMENT = 8, UNKNOWN_BYTES = 1 << 17 };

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
    return target_of(function)->assembly_operand(function, &insn->operands[numbered.index], numbered.is_address,
                                                 modifier[*modifier == ':']);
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

/* A directive may repeat or pad without limit, or define a macro, so any at all counts as very long. */
uint32_t assembly_size_bound(const Insn *insn) {
    uint32_t bytes = 0;
    for (const char *statement = insn->assembly->text; *statement; statement += !!*statement) {
        statement += strspn(statement, " \t{}");
        size_t word = strcspn(statement, " \t\n;:"), length = statement[word] == ':' ? word : strcspn(statement, "\n;");
        if (*statement == '.' && statement[word] != ':') return UNKNOWN_BYTES;
        bytes += length && statement[word] != ':' ? BYTES_PER_STATEMENT : 0;
        statement += length;
    }
    return bytes + BYTES_PER_STATEMENT;
}
