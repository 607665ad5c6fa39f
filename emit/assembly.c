/* The text of inline assembly, with its operands filled in, and with what Lindy writes round it. */
#include "emit/passes.h"

const char *assembly_label(const Function *function, const Block *block) {
    return arena_format(function->scratch, ".Lgoto%u_%u", function->symbol, block->id);
}

static const char *unique_text(const Function *function, const Insn *insn) {
    return arena_format(function->scratch, "%u_%u", function->symbol, insn->id);
}

/* Each way out of a statement first gives back what it was lent. */
static const char *exit_label(const Function *function, const Insn *insn, uint32_t index) {
    return arena_format(function->scratch, ".Lexit%s_%u", unique_text(function, insn), index);
}

static const char *label_text(const Function *function, const Insn *insn, uint32_t index) {
    if (insn->assembly->lent.count) return exit_label(function, insn, 1 + index);
    EACH_TARGET (target, insn)
        if (!index--) return assembly_label(function, target->block);
    return NULL;
}

static Operand named_operand(const Insn *insn, AssemblyOperand numbered) {
    if (numbered.untouched) return operand_use(numbered.untouched);
    EACH (lent, insn->assembly->lent)
        if (lent.input == numbered.index + 1 || lent.output == numbered.index + 1) return operand_use(lent.reg);
    return insn->operands[numbered.index];
}

/* `reference` is a number or nothing, and then perhaps a colon and a modifier. */
static const char *referenced_text(const Function *function, const Insn *insn, const char *reference) {
    char *modifier;
    unsigned long number = strtoul(reference, &modifier, 10);
    if (!strcmp(reference, ":uid")) return unique_text(function, insn);
    if (!strcmp(reference, ":comment")) return "//";
    if (!strcmp(reference, ":private")) return ".L";
    if (modifier == reference || number >= insn->assembly->count || strlen(modifier) > 2) return NULL;
    AssemblyOperand numbered = insn->assembly->operands[number];
    if (numbered.is_label) return label_text(function, insn, numbered.index);
    Operand operand = named_operand(insn, numbered);
    return target_of(function)->assembly->operand_text(function, &operand, numbered.is_address,
                                                       modifier[*modifier == ':']);
}

static const char *filled_text(const Function *function, const Insn *insn) {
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
        if (!filled)
            fail_at(function->diagnostics, insn->location, "unsupported operand '${%s}' in inline assembly", reference);
        text_append(function->scratch, &text, filled);
        at += length + (is_braced && at[length]);
    }
    PUSH(function->scratch, text, '\0');
    return text.items;
}

typedef struct {
    const Function *function;
    const AssemblySyntax *syntax;
    Text text;
} Lines;

#define ADD_LINE(lines, ...)                                                                                           \
    (text_append((lines)->function->scratch, &(lines)->text, arena_format((lines)->function->scratch, __VA_ARGS__)),   \
     text_append((lines)->function->scratch, &(lines)->text, "\n"))

static const char *register_text(const Function *function, Reg reg) {
    Operand operand = operand_use(reg);
    return target_of(function)->assembly->operand_text(function, &operand, false, 0);
}

static void add_move(Lines *lines, Reg to, Reg from) {
    ADD_LINE(lines, lines->syntax->move, register_text(lines->function, to), register_text(lines->function, from));
}

static void give_back(Lines *lines, const Insn *insn) {
    EACH_REVERSED (lent, insn->assembly->lent) {
        if (lent.output) add_move(lines, insn->operands[lent.output - 1].reg, lent.reg);
        ADD_LINE(lines, lines->syntax->pop, register_text(lines->function, lent.reg));
    }
}

static void add_exits(Lines *lines, const Insn *insn) {
    const Function *function = lines->function;
    uint32_t count = 0;
    ADD_LINE(lines, lines->syntax->jump, exit_label(function, insn, 0));
    EACH_TARGET (target, insn) {
        ADD_LINE(lines, "%s:", exit_label(function, insn, ++count));
        give_back(lines, insn);
        ADD_LINE(lines, lines->syntax->jump, assembly_label(function, target->block));
    }
    ADD_LINE(lines, "%s:", exit_label(function, insn, 0));
}

const char *assembly_text(const Function *function, const Insn *insn) {
    if (!insn->assembly->lent.count) return filled_text(function, insn);
    Lines lines = {.function = function, .syntax = target_of(function)->assembly};
    EACH (lent, insn->assembly->lent) {
        ADD_LINE(&lines, lines.syntax->push, register_text(function, lent.reg));
        if (lent.input) add_move(&lines, lent.reg, insn->operands[lent.input - 1].reg);
    }
    ADD_LINE(&lines, "%s", filled_text(function, insn));
    if (insn->assembly->has_labels) add_exits(&lines, insn);
    give_back(&lines, insn);
    PUSH(function->scratch, lines.text, '\0');
    return lines.text.items;
}

const char *assembly_pool_text(const Function *function, const Insn *insn) {
    Lines lines = {.function = function, .syntax = target_of(function)->assembly};
    const char *after = arena_format(function->scratch, ".Lpool%s", unique_text(function, insn));
    ADD_LINE(&lines, lines.syntax->jump, after);
    return arena_format(function->scratch, "%.*s%s\n%s:", (int)lines.text.count, lines.text.items, lines.syntax->pool,
                        after);
}
