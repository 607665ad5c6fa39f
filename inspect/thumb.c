/* Describes Thumb's instructions. */
#include "inspect/instruction.h"
#include "support/bits.h"
#include "support/words.h"

enum { FRAME = 7, SP = 13, LR = 14, PC = 15, PROCESS_STACK = 9, KEPT = 0x2ff0 };

// clang-format off
static const EffectRow effects[] = {
    {"tMOVi8|t2MOVi|t2MOVi16", EFFECT_SET, 1, false},
    {"t2MVNi", EFFECT_SET, 1, true},
    {"t2MOVTi16", EFFECT_SET_TOP, 1, false},
    {"tMOVr|tMOVSr|t2MOVr|tADDi3|tADDi8|t2ADDri|t2ADDri12|t2ADDspImm|t2ADDspImm12", EFFECT_ADD, 1, false},
    {"tADDrr|tADDhirr|tADDrSP|tADDspr|t2ADDrr", EFFECT_ADD, 1, false},
    {"tSUBi3|tSUBi8|t2SUBri|t2SUBri12|t2SUBspImm|t2SUBspImm12", EFFECT_ADD, -1, false},
    {"tADDspi|tADDrSPi", EFFECT_ADD, 4, false},
    {"tSUBspi", EFFECT_ADD, -4, false},
    {"tSUBrr|t2SUBrr", EFFECT_SUBTRACT, 1, false},
    {"t2ANDri|t2BFC", EFFECT_AND, 1, false},
    {"t2BICri", EFFECT_AND, 1, true},
    {"t2STRi12|t2STRi8|t2STRHi12|t2STRBi12", EFFECT_STORE, 1, false},
    {"tSTRi", EFFECT_STORE, 4, false},
    {0}};
// clang-format on

static bool is(const Operation *operation, const char *opcodes) { return word_index(opcodes, operation->opcode) >= 0; }
static bool starts(const Operation *operation, const char *prefix) {
    return !strncmp(operation->opcode, prefix, strlen(prefix));
}

static bool ends(const Operation *operation, const char *endings) {
    const char *last = strrchr(operation->opcode, '_');
    return last && word_index(endings, last + 1) >= 0;
}

/* Lists of registers, and accesses that step their base. */
static uint32_t describe_stack_step(Arena *arena, const Operation *operation, Instruction *out) {
    int32_t step = 4 * (int32_t)operation->listed_words;
    if (!(operation->written >> SP & 1)) return 0;
    if (is(operation, "tPUSH|t2STMDB_UPD|VSTMDDB_UPD|VSTMSDB_UPD")) step = -step;
    else if (ends(operation, "PRE|POST|pre|post") && operation->read >> SP & 1)
        step = operation->operands[operation->operand_count - 1].value;
    else if (!is(operation, "tPOP|t2LDMIA_UPD|VLDMDIA_UPD|VLDMSIA_UPD") ||
             (!starts(operation, "tPOP") && operation->operands[0].value != SP))
        return 0;
    add_sum(arena, operation, SP, SP, step == INT32_MIN ? 0 : step, out);
    return 1u << SP;
}

static uint32_t describe_relative(Arena *arena, const Operation *operation, Instruction *out) {
    if (!is(operation, "tADR|t2ADR|tLDRpci|t2LDRpci")) return 0;
    uint32_t offset = (uint32_t)operation->operands[1].value * (is(operation, "tADR") ? 4 : 1),
             to = operation->operands[0].value;
    add_sum(arena, operation, to, NO_REGISTER,
            (int32_t)(((out->address + 4) & ~3u) + (offset == 1u << 31 ? 0 : offset)), out);
    if (!is(operation, "tADR|t2ADR")) LAST(out->effects).kind = EFFECT_LOAD_LITERAL;
    return 1u << to;
}

/* The PC reads as a constant, and what is written to it is a target. */
static void replace_counter(Instruction *out) {
    EACH_POINTER (effect, out->effects) {
        if (effect->to == PC && effect->kind != EFFECT_STORE) effect->to = TARGET_REGISTER;
        if (effect->from == PC) SWAP(effect->from, effect->other);
        if (effect->other != PC || effect->kind != EFFECT_ADD) continue;
        effect->value += (int32_t)(effect->value ? (out->address + 4) & ~3u : out->address + 4),
            effect->other = NO_REGISTER;
        if (effect->from == NO_REGISTER) effect->kind = EFFECT_SET;
    }
}

static bool returns(const Operation *operation) {
    if (is(operation, "tBX|tBXNS|tMOVr")) return operation->read == 1u << LR;
    return is(operation, "t2BXAUT") || (operation->written >> SP & 1);
}

static void describe_flow(Arena *arena, const Operation *operation, Instruction *out) {
    Flow flow = {.kind = operation->is_call ? FLOW_CALL : FLOW_JUMP,
                 .through = operation->has_target ? NO_REGISTER : TARGET_REGISTER,
                 .target = operation->target,
                 .is_conditional = operation->is_guarded || is(operation, "tCBZ|tCBNZ|t2WLS|t2LEUpdate|MVE_LETP") ||
                                   starts(operation, "MVE_WLSTP")};
    if (is(operation, "tUDF|t2UDF|tTRAP|TRAP")) flow.kind = FLOW_STOP;
    else if (is(operation, "t2TBB|t2TBH")) flow.kind = FLOW_TABLE;
    else if (is(operation, "tBX|tBXNS|tBLXr|tBLXNSr"))
        add_sum(arena, operation, TARGET_REGISTER, operation->operands[0].value, 0, out);
    else if (!operation->has_target && !is(operation, "t2BXAUT") && !(operation->written >> PC & 1)) return;
    if (flow.kind == FLOW_JUMP && !operation->has_target && returns(operation)) flow.kind = FLOW_RETURN;
    EACH_POINTER (effect, out->effects) effect->goes_with_flow = operation->is_guarded, effect->is_conditional = false;
    PUSH(arena, out->flows, flow);
}

/* Zeros, which assemblers pad with too, are a move of r0 to itself. */
static uint32_t traits_of(const Operation *operation) {
    uint32_t traits = 0;
    bool is_long_shift = starts(operation, "MVE_") && !starts(operation, "MVE_V") && !strstr(operation->opcode, "TP");
    if (is(operation, "tHINT|t2HINT|tMOVSr") && !operation->operands[0].value && operation->read <= 1)
        traits |= IS_PADDING;
    if (starts(operation, "MVE_") || is(operation, "t2LE|t2LEUpdate|t2DLS|t2WLS|t2CSEL|t2CSINC|t2CSINV|t2CSNEG|t2CLRM"))
        traits |= NEEDS_ARMV8_1;
    if ((starts(operation, "V") || starts(operation, "F") || starts(operation, "MVE_")) && !is_long_shift &&
        !starts(operation, "VLSTM") && !starts(operation, "VLLDM") && !starts(operation, "VSCCLRM") &&
        !strstr(operation->opcode, "FPCXTNS"))
        traits |= USES_UNIT;
    if (is(operation, "tSVC")) traits |= CALLS_SYSTEM;
    if (is(operation, "t2MSR_M") && (operation->operands[0].value & 0xff) == PROCESS_STACK) traits |= SETS_TASK_STACK;
    return traits | (is(operation, "tBXNS|tBLXNSr") ? LEAVES_SECURITY : 0);
}

static void describe(Arena *arena, const Decoded *decoded, Instruction *out) {
    const Operation *operation = decoded->operations;
    uint32_t described = describe_stack_step(arena, operation, out) | describe_relative(arena, operation, out) |
                         add_listed_effect(arena, effects, operation, out);
    add_other_effects(arena, operation, described, out);
    describe_flow(arena, operation, out);
    replace_counter(out);
    out->traits = traits_of(operation);
}

const InstructionSet thumb_set = {SP, FRAME, KEPT, describe};
