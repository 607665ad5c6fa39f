/* Thumb's spelling of registers and operands in inline assembly. */
#include "targets/thumb/thumb.h"

#include <ctype.h>

const ConstraintCode thumb_constraint_codes[] = {
    {.letters = "rgX", .kind = CONSTRAINT_INTEGER},
    {.letters = "l",
     .kind = CONSTRAINT_INTEGER,
     .registers = (const uint8_t[]){R0, R0 + 1, R0 + 2, R0 + 3, R0 + 4, R0 + 5, R0 + 6, 0}},
    {.letters = "h",
     .kind = CONSTRAINT_INTEGER,
     .registers = (const uint8_t[]){R12, R0 + 8, R0 + 9, R0 + 10, R0 + 11, 0}},
    {.letters = "tw", .kind = CONSTRAINT_FLOAT},
    {.letters = "insgX", .kind = CONSTRAINT_IMMEDIATE},
    {.letters = "jIJKLMNO", .kind = CONSTRAINT_RANGED},
    {.letters = "moQUgX", .kind = CONSTRAINT_MEMORY},
    {.letters = NULL}};

RegisterRun thumb_register_alias(const char *name) {
    static const char *const from_r9[] = {"sb", "sl", "fp", "ip", "r13", "r14", "r15"};
    for (uint32_t at = 0; at < COUNT_OF(from_r9); at++)
        if (!strcmp(name, from_r9[at])) return (RegisterRun){R0 + 9 + at, 1};
    bool is_quad = name[0] == 'q' && name[1] >= '0' && name[1] <= '7' && !name[2];
    return is_quad ? (RegisterRun){D0 + 2 * (name[1] - '0'), 2} : (RegisterRun){0};
}

const char *thumb_assembly_operand(const Function *function, const Operand *operand, bool is_address, char modifier) {
    if (operand->kind == OPERAND_IMMEDIATE && (modifier == 'B' || modifier == 'L'))
        return arena_format(function->scratch, "%d",
                            (int)(modifier == 'B' ? ~operand->value : operand->value & 0xffff));
    if (operand->kind != OPERAND_REG)
        return target_constant_text(function, operand, operand->kind == OPERAND_IMMEDIATE ? "#" : "", modifier);
    char *name = arena_format(function->scratch, "%s", thumb_registers[operand->reg].name);
    for (char *letter = name; *letter; letter++) *letter = (char)tolower(*letter);
    if (modifier == 'a' || (is_address && !modifier)) return arena_format(function->scratch, "[%s]", name);
    return !modifier || modifier == 'P' || (is_address && modifier == 'm') ? name : NULL;
}
