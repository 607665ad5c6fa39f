/* The immediates that MVE's instructions can hold, and the other tests that its rules make. */
#include "isel/selector.h"
#include "targets/thumb/thumb.h"

/* MC packs a vector immediate as a mode above eight bits. */
enum { MODE_WORD = 0x0, MODE_HALF = 0x8, MODE_ONES_BELOW = 0xc, MODE_BYTE = 0xe, MODE_BYTE_MASK = 0x1e };

static uint64_t repeated(uint64_t value, unsigned bits) {
    for (value &= low_mask(bits); bits < 64; bits *= 2) value |= value << bits;
    return value;
}

int64_t byte_in_lane(int64_t value, unsigned bits) {
    uint64_t lane = zero_extend(value, bits);
    for (unsigned byte = 0; byte < bits / 8; byte++)
        if (!(lane & ~(UINT64_C(0xff) << 8 * byte)))
            return (int64_t)(((bits == 16 ? MODE_HALF : MODE_WORD) + 2 * byte) << 8 | lane >> 8 * byte);
    return -1;
}

static int64_t byte_mask(uint64_t value) {
    int64_t mask = 0;
    for (unsigned at = 0; at < 8; at++, value >>= 8) {
        if ((value & 0xff) % 0xff) return -1;
        mask |= (int64_t)(value & 1) << at;
    }
    return MODE_BYTE_MASK << 8 | mask;
}

int64_t vector_immediate(const Function *function, const Insn *constant, unsigned bits, bool is_inverted) {
    uint64_t all = repeated_bits(function, constant) ^ -(uint64_t)is_inverted, lane = all & low_mask(bits);
    if (all != repeated(all, bits)) return -1;
    if (bits == 8) return (int64_t)(MODE_BYTE << 8 | lane);
    if (bits == 64) return byte_mask(all);
    /* Of two encodings, this is the one that an assembler takes. */
    if (byte_in_lane((int64_t)lane, bits) >= 0) return byte_in_lane((int64_t)lane, bits);
    for (unsigned ones = 8; bits == 32 && ones <= 16; ones += 8)
        if ((lane & ~(UINT64_C(0xff) << ones)) == low_mask(ones))
            return (int64_t)((MODE_ONES_BELOW + ones / 16) << 8 | lane >> ones);
    return -1;
}

int64_t exact_exponent(int64_t bits) {
    unsigned fraction = type_fraction_bits(TYPE_F32);
    return bits < 0 || bits & low_mask(fraction) ? 0 : (bits >> fraction) - type_exponent_bias(TYPE_F32);
}

bool is_vector_step(int64_t step) { return step > 0 && step <= 8 && is_power_of_two(step); }

unsigned access_unit(const Function *function, const Insn *access) {
    return MIN(MIN(lane_bits(function, access->operands[0].reg) / 8, access->memory->align), 4);
}

static bool is_one_test(const Insn *insn) { return insn->op >= OP_EQ && insn->op <= OP_FGE; }

bool is_maskable_test(const Selector *selector, Reg mask) {
    const Insn *def = reg_def(selector->function, mask);
    if (!match_operation(selector, mask, def->op, false)) return false;
    if (def->op != OP_XOR) return is_one_test(def) || def->op == OP_LANE_MASK;
    const Insn *negated = reg_def(selector->function, insn_input(def, 0));
    return reg_equals(selector->function, insn_input(def, 1), -1) && negated->op >= OP_FEQ && negated->op <= OP_FGE &&
           match_operation(selector, insn_input(def, 0), negated->op, false);
}

/* Lanes that rise or fall evenly by a short step need no table. */
Reg thumb_build_vector_constant(Builder *builder, const uint8_t *bytes) {
    for (unsigned size = 1; size <= 4; size *= 2) {
        uint32_t lanes[16] = {0}, count = 16 / size, evenly = 1;
        for (unsigned at = 0; at < 16; at++) lanes[at / size] |= (uint32_t)bytes[at] << 8 * (at % size);
        int64_t step = sign_extend(lanes[1] - lanes[0], 8 * size);
        while (evenly < count && sign_extend(lanes[evenly] - lanes[evenly - 1], 8 * size) == step) evenly++;
        if (evenly < count || !is_vector_step((int64_t)magnitude(step))) continue;
        Reg result = reg_create(builder->function, type_vector(type_integer(8 * size), count));
        build_named_intrinsic(builder, step > 0 ? "llvm.arm.mve.vidup" : "llvm.arm.mve.vddup",
                              OPERANDS(operand_def(result), operand_def(reg_create(builder->function, TYPE_I32)),
                                       operand_use(build_word(builder, lanes[0])),
                                       operand_use(build_word(builder, (int64_t)magnitude(step)))));
        return result;
    }
    return 0;
}
