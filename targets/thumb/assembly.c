/* Thumb's spelling of registers and operands in inline assembly. */
#include "targets/thumb/thumb.h"

#include <ctype.h>

static const ConstraintCode constraint_codes[] = {
    {.letters = "rgX", .kind = CONSTRAINT_INTEGER},
    {.letters = "l",
     .kind = CONSTRAINT_INTEGER,
     .registers = (const uint8_t[]){R0, R0 + 1, R0 + 2, R0 + 3, R0 + 4, R0 + 5, R0 + 6, R7, 0}},
    {.letters = "^Te",
     .kind = CONSTRAINT_INTEGER,
     .registers = (const uint8_t[]){R0, R0 + 2, R12, R0 + 4, R0 + 8, R0 + 10, R0 + 6, LR, 0}},
    {.letters = "^To",
     .kind = CONSTRAINT_INTEGER,
     .registers = (const uint8_t[]){R0 + 1, R0 + 3, R0 + 5, R0 + 9, R0 + 11, R7, 0}},
    {.letters = "h",
     .kind = CONSTRAINT_INTEGER,
     .registers = (const uint8_t[]){R12, R0 + 8, R0 + 9, R0 + 10, R0 + 11, 0}},
    {.letters = "twxX", .kind = CONSTRAINT_FLOAT},
    {.letters = "tw", .kind = CONSTRAINT_VECTOR},
    {.letters = "x", .kind = CONSTRAINT_VECTOR, .registers = (const uint8_t[]){Q0, Q0 + 1, Q0 + 2, Q0 + 3, 0}},
    {.letters = "insgX", .kind = CONSTRAINT_IMMEDIATE},
    {.letters = "jIJKLMNO", .kind = CONSTRAINT_RANGED},
    {.letters = "moQgX", .kind = CONSTRAINT_MEMORY},
    {.letters = "^U", .kind = CONSTRAINT_MEMORY},
    {.letters = NULL}};

static RegisterRun register_alias(const char *name) {
    static const char *const from_r9[] = {"sb", "sl", "fp", "ip", "r13", "r14", "r15"};
    for (uint32_t at = 0; at < COUNT_OF(from_r9); at++)
        if (!strcmp(name, from_r9[at])) return (RegisterRun){R0 + 9 + at, 1};
    return strcmp(name, "p0") ? (RegisterRun){0} : (RegisterRun){P0, 1};
}

static const char *register_access(Arena *arena, const char *name, bool writes) {
    bool is_floating = !strncmp(name, "fpscr", strlen("fpscr")) || !strcmp(name, "vpr") || !strcmp(name, "p0");
    const char *mnemonic = target_registers_named(&thumb_target, name).count && !is_floating ? "mov"
                           : is_floating ? (writes ? "vmsr" : "vmrs")
                                         : (writes ? "msr" : "mrs");
    return writes ? arena_format(arena, "%s %s, $0", mnemonic, name) : arena_format(arena, "%s $0, %s", mnemonic, name);
}

// clang-format off
#define WRITTEN(name_, text_, constraints_, ...) {.name = (name_), .text = (text_), .constraints = (constraints_), __VA_ARGS__}
#define PLAIN(name, text, constraints) WRITTEN(name, text, constraints, .features = 0)
#define FLOATING(name, text, constraints) WRITTEN(name, text, constraints, .features = FEATURE_FLOAT_REGISTERS)
#define COPROCESSOR(name, operands, constraints) \
    PLAIN("arm." name, name " " operands, constraints), PLAIN("arm." name "2", name "2 " operands, constraints)
#define COPROCESSOR_ACCESS(name) PLAIN("arm." name, name " p${0:c}, c${1:c}, [$2]", "i,i,r")

#define TARGET_TEST(name) WRITTEN("arm.cmse." name, name " $0, $1", "=r,r", .features = FEATURE_SECURE_STATE)

/* A custom instruction with one, two or three operands. The arguments are its coprocessor, its inputs and a constant. */
#define CUSTOM(stem, tail, text, results, first, one, two, three, input, last) \
    PLAIN("arm.cde." stem "1" tail, text("1") one, results ",i" first ",i" last), \
    PLAIN("arm.cde." stem "2" tail, text("2") two, results ",i" first "," input ",i" last), \
    PLAIN("arm.cde." stem "3" tail, text("3") three, results ",i" first "," input "," input ",i" last)
#define CX(count) "cx" count " p${1:c}, $0, "
#define CXA(count) "cx" count "a p${1:c}, $0, "
#define CXD(count) "cx" count "d p${2:c}, $0, $1, "
#define CXDA(count) "cx" count "da p${2:c}, $0, $1, "
#define VCX(count) "v" CX(count)
#define VCXA(count) "v" CXA(count)
#define MASKED_VCX(count) "vpst\nvcx" count "t p${1:c}, $0, "
#define MASKED_VCXA(count) "vpst\nvcx" count "at p${1:c}, $0, "
#define FROM_2 "$2", "$2, $3", "$2, $3, $4"
#define FROM_3 "$3", "$3, $4", "$3, $4, $5"
#define FROM_5 "$5", "$5, $6", "$5, $6, $7"
#define CUSTOMS(...) CUSTOM(__VA_ARGS__)

/* A jump buffer holds r7, the address to go on at, SP, r6 and r11, which counts only as a frame pointer. The other
 * registers count as lost. The jump is a move, which needs no BTI, and SP is not loaded, for erratum 752770. */
#define SET_JUMP "adr r0, 1f\nadds r0, #1\nstrd r7, r0, [$1]\nstr sp, [$1, #8]\nstrd r6, r11, [$1, #12]\n" \
                 "movs r0, #0\nb 2f\n.p2align 2\n1: movs r0, #1\n2:"
#define LONG_JUMP "ldrd r7, r1, [r0]\nldrd r6, r11, [r0, #12]\nldr r0, [r0, #8]\nmov sp, r0\nmov pc, r1"
#define JUMP_OPERANDS "=&{r0},{r1},~{r1},~{r2},~{r3},~{r4},~{r5},~{r8},~{r9},~{r10},~{r12},~{lr}"
#define VECTOR_LOSSES ",~{q0},~{q1},~{q2},~{q3},~{q4},~{q5},~{q6},~{q7}"
#define SETS_JUMP(losses, needs) WRITTEN("eh.sjlj.setjmp", SET_JUMP, JUMP_OPERANDS losses, .features = (needs), .returns_twice = true)

static const AssemblyIntrinsic assembly_intrinsics[] = {
    PLAIN("debugtrap", "bkpt #0", ""), PLAIN("arm.space", ".space ${1:c}", "=r,i"),
    FLOATING("arm.get.fpscr", "vmrs $0, fpscr", "=r"), FLOATING("arm.set.fpscr", "vmsr fpscr, $0", "r"),
    FLOATING("get.fpenv", "vmrs $0, fpscr", "=r"), FLOATING("set.fpenv", "vmsr fpscr, $0", "r"),
    /* LTPSIZE must stay 4, or LR would mask every vector instruction. */
    FLOATING("reset.fpenv", "mov r12, #4 << 16\nvmsr fpscr, r12", "~{r12}"),
    FLOATING("get.rounding", "vmrs $0, fpscr\nadd $0, $0, #1 << 22\nubfx $0, $0, #22, #2", "=r"),
    FLOATING("set.rounding", "vmrs r12, fpscr\nsub r0, $0, #1\nbfi r12, r0, #22, #2\nvmsr fpscr, r12", "r,~{r0},~{r12}"),
    COPROCESSOR("mcr", "p${0:c}, $1, $2, c${3:c}, c${4:c}, $5", "i,i,r,i,i,i"),
    COPROCESSOR("mrc", "p${1:c}, $2, $0, c${3:c}, c${4:c}, $5", "=r,i,i,i,i,i"),
    COPROCESSOR("mcrr", "p${0:c}, $1, $2, $3, c${4:c}", "i,i,r,r,i"),
    COPROCESSOR("mrrc", "p${2:c}, $3, $0, $1, c${4:c}", "=r,=r,i,i,i"),
    COPROCESSOR("cdp", "p${0:c}, $1, c${2:c}, c${3:c}, c${4:c}, $5", "i,i,i,i,i,i"),
    COPROCESSOR_ACCESS("ldc"), COPROCESSOR_ACCESS("ldcl"), COPROCESSOR_ACCESS("ldc2"), COPROCESSOR_ACCESS("ldc2l"),
    COPROCESSOR_ACCESS("stc"), COPROCESSOR_ACCESS("stcl"), COPROCESSOR_ACCESS("stc2"), COPROCESSOR_ACCESS("stc2l"),
    TARGET_TEST("tt"), TARGET_TEST("ttt"), TARGET_TEST("tta"), TARGET_TEST("ttat"),
    CUSTOMS("cx", "", CX, "=r", "", FROM_2, "r", ""), CUSTOMS("cx", "a", CXA, "=r", ",0", FROM_3, "r", ""),
    CUSTOMS("cx", "d", CXD, "={r0},={r1}", "", FROM_3, "r", ""), CUSTOMS("cx", "da", CXDA, "={r0},={r1}", ",0,1", FROM_5, "r", ""),
    CUSTOMS("vcx", "", VCX, "=w", "", FROM_2, "w", ""), CUSTOMS("vcx", "a", VCXA, "=w", ",0", FROM_3, "w", ""),
    CUSTOMS("vcx", "q", VCX, "=w", "", FROM_2, "w", ""), CUSTOMS("vcx", "qa", VCXA, "=w", ",0", FROM_3, "w", ""),
    CUSTOMS("vcx", "q.predicated", MASKED_VCX, "=w", ",0", FROM_3, "w", ",{p0}"),
    CUSTOMS("vcx", "qa.predicated", MASKED_VCXA, "=w", ",0", FROM_3, "w", ",{p0}"),
    SETS_JUMP(VECTOR_LOSSES, FEATURE_STANDARD_CHAIN | FEATURE_FLOAT_REGISTERS), SETS_JUMP("", FEATURE_STANDARD_CHAIN),
    SETS_JUMP(",~{r11}" VECTOR_LOSSES, FEATURE_FLOAT_REGISTERS), SETS_JUMP(",~{r11}", 0),
    PLAIN("eh.sjlj.longjmp", LONG_JUMP, "{r0}"),
    {.name = NULL},
};
// clang-format on

static const char *spelling_of(Arena *arena, Reg reg) {
    char *name = arena_format(arena, "%s", thumb_registers[reg].name);
    for (char *letter = name; *letter; letter++) *letter = (char)tolower(*letter);
    return name;
}

static const char *register_text(Arena *arena, Reg reg, bool is_address, char modifier) {
    const RegisterInfo *info = &thumb_registers[reg];
    switch (modifier ? modifier : is_address ? 'a' : 'P') {
    case 'a': return arena_format(arena, "[%s]", spelling_of(arena, reg));
    case 'm': return is_address ? spelling_of(arena, reg) : NULL;
    case 'P':
    case 'q':
    case 'Q': return spelling_of(arena, reg); /* a pair goes by its low register */
    case 'R':
    case 'H': return reg < R12 ? spelling_of(arena, reg + 1) : NULL;
    case 'e':
    case 'f': return info->register_class == CLASS_VECTOR ? spelling_of(arena, info->halves[modifier == 'f']) : NULL;
    case 'y': /* a single, as a lane of its double */
        return info->register_class == CLASS_SINGLE ? arena_format(arena, "d%u[%u]", (reg - S0) / 2, (reg - S0) % 2)
                                                    : NULL;
    default: return NULL;
    }
}

static const char *assembly_operand(const Function *function, const Operand *operand, bool is_address, char modifier) {
    if (operand->kind == OPERAND_REG) return register_text(function->scratch, operand->reg, is_address, modifier);
    if (operand->kind != OPERAND_IMMEDIATE) return target_constant_text(function, operand, "", modifier);
    if (modifier == 'B') return arena_format(function->scratch, "%d", (int)~operand->value);
    if (modifier == 'L') return arena_format(function->scratch, "%d", (int)(operand->value & 0xffff));
    return target_constant_text(function, operand, "#", modifier);
}

const AssemblySyntax thumb_assembly = {
    .constraint_codes = constraint_codes,
    .intrinsics = assembly_intrinsics,
    .register_alias = register_alias,
    .register_access = register_access,
    .operand_text = assembly_operand,
    .register_pairs = (const uint8_t[]){R0, R0 + 2, R0 + 4, R0 + 8, R0 + 10, 0},
    .favour_words = (const char *const[]){"vld", "vst", "cbz", "cbnz", "muls", ".n ", ".n\t", ".inst", NULL},
    .loop_words = (const char *const[]){"lr", "r14", "bl", "dls", "wls", "le", "svc", NULL},
    .push = "str %s, [sp, #-8]!",
    .pop = "ldr %s, [sp], #8",
    .move = "mov %s, %s",
    .jump = "b %s",
    .pool = ".ltorg",
};
