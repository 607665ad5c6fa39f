#include "ir/print.h"

#include <ctype.h>
#include <inttypes.h>

const char *type_text(const Function *function, Type type) {
    const char *kind = type & TYPE_BRAIN ? "bf" : type_is_float(type) ? "f" : "i";
    const char *element = arena_format(function->scratch, "%s%u", kind, type_bits(type));
    return type_lanes(type) ? arena_format(function->scratch, "%ux%s", type_lanes(type), element) : element;
}

static const char *operand_text(const Function *function, const Operand *operand);

static const char *register_text(const Function *function, const Operand *operand) {
    static const char *const parts[] = {"", ".low", ".high", ".0", ".1", ".2", ".3"};
    Reg reg = operand->reg;
    if (!reg_is_virtual(reg))
        return reg < function->target_register_count && reg ? function->target_registers[reg].name : "none";
    const Insn *def = reg < function->registers.count ? reg_def(function, reg) : NULL;
    if (def && (def->op == OP_CONSTANT || def->op == OP_ADDRESS)) return operand_text(function, &def->operands[1]);
    if (operand_is_def(operand))
        return arena_format(function->scratch, "%%%u:%s", reg, type_text(function, reg_type(function, reg)));
    return arena_format(function->scratch, "%%%u%s", reg, parts[operand->part]);
}

static const char *operand_text(const Function *function, const Operand *operand) {
    Arena *arena = function->scratch;
    switch (operand->kind) {
    case OPERAND_REG: return register_text(function, operand);
    case OPERAND_IMMEDIATE: return arena_format(arena, "%" PRId64, operand->value);
    case OPERAND_BLOCK: return arena_format(arena, "b%u", operand->block->id);
    case OPERAND_SLOT: return arena_format(arena, "slot%u", operand->index);
    case OPERAND_TABLE: return arena_format(arena, "table%u", operand->index);
    default: break;
    }
    const char *name = module_symbol(function->module, operand->index)->name;
    return operand->value ? arena_format(arena, "@%s%+" PRId64, name, operand->value)
                          : arena_format(arena, "@%s", name);
}

const char *insn_text(const Function *function, const Insn *insn) {
    Arena *arena = function->scratch;
    Text text = {0};
    for (uint32_t at = 0; at < insn->result_count; at++) {
        text_append(arena, &text, operand_text(function, &insn->operands[at]));
        text_append(arena, &text, at + 1 < insn->result_count ? ", " : " = ");
    }
    for (const char *name = insn->info->name; *name; name++)
        PUSH(arena, text, insn_is_generic(insn) ? (char)tolower(*name) : *name);
    for (uint32_t at = insn->result_count; at < insn->count; at++) {
        const Operand *operand = &insn->operands[at];
        text_append(arena, &text, operand->flags & OPERAND_GUARD ? " if " : at == insn->result_count ? " " : ", ");
        if (operand_is_def(operand)) text_append(arena, &text, "sets ");
        text_append(arena, &text, operand_text(function, operand));
        if (operand->flags & OPERAND_NEW) text_append(arena, &text, ".new");
        if (operand->condition) text_append(arena, &text, arena_format(arena, "?%u", operand->condition));
    }
    PUSH(arena, text, '\0');
    return text.items;
}

void print_function(FILE *out, const Function *function) {
    fprintf(out, "function %s\n", module_symbol(function->module, function->symbol)->name);
    EACH (block, function->blocks) {
        fprintf(out, "b%u: ; frequency %.3g\n", block->id, (double)block->frequency);
        EACH_INSN (insn, block)
            fprintf(out, "  %c %s\n", insn->flags & INSN_JOINS ? '|' : ' ', insn_text(function, insn));
    }
}
