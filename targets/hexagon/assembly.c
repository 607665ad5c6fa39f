/* Hexagon's spelling of registers and operands in inline assembly. */
#include "targets/hexagon/hexagon.h"

static const ConstraintCode constraint_codes[] = {
    {.letters = "rgX", .kind = CONSTRAINT_INTEGER},
    {.letters = "a", .kind = CONSTRAINT_INTEGER, .registers = (const uint8_t[]){M0, M1, 0}},
    {.letters = "v", .kind = CONSTRAINT_VECTOR},
    {.letters = "q", .kind = CONSTRAINT_MASK},
    {.letters = "insgX", .kind = CONSTRAINT_IMMEDIATE},
    {.letters = "mogX", .kind = CONSTRAINT_MEMORY},
    {.letters = NULL}};

static RegisterRun register_alias(const char *name) {
    static const char *const special[] = {"sp", "fp", "lr"};
    for (uint32_t at = 0; at < COUNT_OF(special); at++)
        if (!strcmp(name, special[at])) return (RegisterRun){R29 + at, 1};
    if (!strcmp(name, "p3:0") || !strcmp(name, "c4")) return (RegisterRun){P0, 4};
    /* A loop's start address goes with its count. */
    static const char *const of_loops[] = {"sa0", "c0", "c1", "c1:0", "sa1", "c2", "c3", "c3:2"};
    for (uint32_t at = 0; at < COUNT_OF(of_loops); at++)
        if (!strcmp(name, of_loops[at])) return (RegisterRun){LC0 + at / 4, 1};
    const char *colon = strchr(name, ':');
    unsigned long low = colon && (name[0] == 'r' || name[0] == 'v') ? strtoul(colon + 1, NULL, 10) : 1;
    return low % 2 || low > 30 ? (RegisterRun){0} : (RegisterRun){(name[0] == 'r' ? D0 : W0) + low / 2, 1};
}

static const char *register_access(Arena *arena, const char *name, bool writes) {
    return writes ? arena_format(arena, "%s = $0", name) : arena_format(arena, "$0 = %s", name);
}

// clang-format off
#define WRITTEN(name_, text_, constraints_) {.name = (name_), .text = (text_), .constraints = (constraints_)}
static const AssemblyIntrinsic assembly_intrinsics[] = {
    WRITTEN("debugtrap", "brkpt", ""), WRITTEN("readcyclecounter", "$0 = c15:14", "=r"),
    {.name = "readsteadycounter", .text = "$0 = c31:30", .constraints = "=r", .features = FEATURE_V62},
    WRITTEN("get.rounding", "$0 = usr\n$0 = extractu($0, #2, #22)\n$0 = togglebit($0, #0)", "=r"),
    WRITTEN("set.rounding", "r0 = togglebit($0, #0)\nr1 = usr\nr1 = insert(r0, #2, #22)\nusr = r1", "r,~{r0},~{r1}"),
    {.name = NULL},
};
// clang-format on

static const char *assembly_operand(const Function *function, const Operand *operand, bool is_address, char modifier) {
    (void)is_address;
    if (modifier == 'I') return operand->kind == OPERAND_IMMEDIATE ? "i" : "";
    if (operand->kind != OPERAND_REG) return target_constant_text(function, operand, "", modifier);
    const RegisterInfo *reg = &hexagon_registers[operand->reg];
    if (!reg->register_class) return operand->reg == M0 ? "m0" : "m1";
    if (modifier && modifier != 'L' && modifier != 'H') return NULL;
    if (reg->register_class == CLASS_MASK) return arena_format(function->scratch, "q%u", operand->reg - Q0);
    bool is_vector = reg->register_class >= CLASS_VECTOR;
    unsigned number = reg->first_unit - (is_vector ? hexagon_registers[V0].first_unit : 0);
    if (reg->unit_count == 2 && !modifier)
        return arena_format(function->scratch, "%c%u:%u", is_vector ? 'v' : 'r', number + 1, number);
    return arena_format(function->scratch, "%c%u", is_vector ? 'v' : 'r',
                        number + (reg->unit_count == 2 && modifier == 'H'));
}

const AssemblySyntax hexagon_assembly = {
    .constraint_codes = constraint_codes,
    .intrinsics = assembly_intrinsics,
    .register_alias = register_alias,
    .register_access = register_access,
    .operand_text = assembly_operand,
    .register_pairs = (const uint8_t[]){R0, R0 + 2, R0 + 4, R0 + 6, R0 + 8, R0 + 10, R0 + 12, R0 + 14, 0},
    .loop_words = (const char *const[]){"loop", "endloop", "sp1loop", "sp2loop", "sp3loop", "call", "lc", "sa0", "sa1",
                                        "c0", "c1", "c2", "c3", "usr", "trap", NULL},
    .push = "r29 = add(r29, #-8)\nmemw(r29+#0) = %s",
    .pop = "%s = memw(r29+#0)\nr29 = add(r29, #8)",
    .move = "%s = %s",
    .jump = "jump %s",
};
