/* Describes Hexagon's packets. */
#include "inspect/instruction.h"
#include "support/bits.h"
#include "support/words.h"

enum { SP = 29, FP = 30, LR = 31, RECORD_BYTES = 8, KEPT = 0x6fff0000 };

// clang-format off
static const EffectRow effects[] = {
    {"A2_tfrsi|SA1_seti", EFFECT_SET, 1, false},
    {"A2_tfr|SA1_tfr|A2_addi|SA1_addi|A2_add|SA1_addrx", EFFECT_ADD, 1, false},
    {"A2_sub", EFFECT_SUBTRACT, 1, false},
    {"A2_andir", EFFECT_AND, 1, false},
    {0}};

/* The disassembler gives a plain return the opcode of its short spelling. */
static const char unconditional[] = "J2_jump|J2_jumpr|J2_jumprh|J4_jumpseti|J4_jumpsetr|J2_call|J2_callr|J2_callrh|"
                                    "L4_return|L6_return_map_to_raw|SL2_return|SL2_jumpr31";
// clang-format on

static bool is(const Operation *operation, const char *opcodes) { return word_index(opcodes, operation->opcode) >= 0; }
static bool has(const Operation *operation, const char *part) { return strstr(operation->opcode, part); }
static int32_t last_operand(const Operation *operation) {
    return operation->operands[MAX(operation->operand_count, 1) - 1].value;
}

/* The effects that the table cannot give. */
static uint32_t describe_special(Arena *arena, const Operation *operation, Instruction *out) {
    int32_t first = operation->operands[0].value, last = last_operand(operation);
    if (has(operation, "J2_loop") || has(operation, "J2_ploop"))
        add_sum(arena, operation, LOOP_START_REGISTER + has(operation, "J2_loop1"), NO_REGISTER, first, out);
    if (is(operation, "SA1_addsp")) return add_sum(arena, operation, first, SP, last, out), 1u << first;
    if (is(operation, "C4_addipc"))
        return add_sum(arena, operation, first, NO_REGISTER, (int32_t)(out->address + (uint32_t)last), out),
               1u << first;
    if (has(operation, "_allocframe")) {
        add_sum(arena, operation, FP, SP, -RECORD_BYTES, out),
            add_sum(arena, operation, SP, SP, -RECORD_BYTES - last, out);
        return 1u << SP | 1u << FP;
    }
    if (!has(operation, "_deallocframe") && !has(operation, "_return")) return 0;
    add_sum(arena, operation, SP, FP, RECORD_BYTES, out);
    return 1u << SP;
}

/* LLVM gives no target for the jumps that test a register, such as "if (r0!=#0) jump", though it is their last operand. */
static void describe_flow(Arena *arena, const Operation *operation, uint32_t first_effect, Instruction *out) {
    bool is_indirect = !operation->has_target && operation->operands[MAX(operation->operand_count, 1) - 1].is_register,
         returns = has(operation, "_return") || has(operation, "_jumpr31") ||
                   (has(operation, "J2_jumpr") && is_indirect && last_operand(operation) == LR);
    if (!returns && !operation->is_call && !operation->is_branch) return;
    Flow flow = {.kind = returns              ? FLOW_RETURN
                         : operation->is_call ? FLOW_CALL
                                              : FLOW_JUMP,
                 .through = NO_REGISTER,
                 .target = operation->has_target ? operation->target : (uint32_t)last_operand(operation),
                 .is_conditional = !is(operation, unconditional)};
    if (!returns && is_indirect)
        add_sum(arena, operation, flow.through = TARGET_REGISTER, last_operand(operation), 0, out);
    for (uint32_t at = first_effect; at < out->effects.count; at++)
        out->effects.items[at].goes_with_flow = flow.is_conditional;
    PUSH(arena, out->flows, flow);
}

static void describe(Arena *arena, const Decoded *decoded, Instruction *out) {
    out->traits = IS_PADDING;
    for (const Operation *operation = decoded->operations; operation < decoded->operations + decoded->count;
         operation++) {
        uint32_t first_effect = out->effects.count;
        add_other_effects(arena, operation,
                          describe_special(arena, operation, out) | add_listed_effect(arena, effects, operation, out),
                          out);
        describe_flow(arena, operation, first_effect, out);
        if (!is(operation, "A2_nop")) out->traits = is(operation, "J2_trap0") ? CALLS_SYSTEM : 0;
    }
    for (unsigned level = 0; level < 2; level++)
        if (decoded->loop_ends >> level & 1)
            PUSH(arena, out->flows, (Flow){FLOW_JUMP, true, LOOP_START_REGISTER + level, 0});
}

const InstructionSet hexagon_set = {SP, FP, KEPT, describe};
