#include "analysis/known_bits.h"

#include "machine/target.h"

/* After a few rounds a phi that still changes is given up. That may take a round to reach each next phi of a chain, so
 * in the last round all are given up. */
enum { PATIENT_ROUNDS = 2, LAST_ROUND = 64, LOOK_BACK = 8 };

static KnownBits make(unsigned width, uint64_t zeros, int signs) {
    zeros &= low_mask(width);
    int leading = (int)width - (int)bit_length(~zeros & low_mask(width));
    return (KnownBits){zeros, MIN(MAX(MAX(signs, leading), 1), (int)width)};
}

static KnownBits extended(unsigned width, Extension extension, unsigned from) {
    if (extension == EXTEND_NONE) return make(width, 0, 1);
    return extension == EXTEND_ZERO ? make(width, ~low_mask(from), 1) : make(width, 0, (int)(width - from) + 1);
}

static KnownBits either(KnownBits first, KnownBits second) {
    return (KnownBits){first.zeros & second.zeros, MIN(first.signs, second.signs)};
}
static bool are_same(KnownBits first, KnownBits second) {
    return first.zeros == second.zeros && first.signs == second.signs;
}
static unsigned low_zeros(KnownBits bits) { return trailing_zeros(~bits.zeros); }
static unsigned length(KnownBits bits, unsigned width) { return bit_length(~bits.zeros & low_mask(width)); }

static KnownBits product(unsigned width, KnownBits left, KnownBits right, unsigned input_width, bool is_signed) {
    uint64_t zeros = low_mask(low_zeros(left) + low_zeros(right));
    bool is_natural = !is_signed || (left.zeros & right.zeros & sign_bit(input_width));
    if (is_natural) zeros |= ~low_mask(length(left, input_width) + length(right, input_width));
    int needed = 2 * ((int)input_width + 1) - left.signs - right.signs;
    return make(width, zeros, is_signed ? (int)width + 1 - needed : 1);
}

static KnownBits shifted(const Function *function, const Insn *insn, unsigned width, KnownBits value) {
    int64_t by;
    if (!reg_is_constant(function, insn_input(insn, 1), &by) || (uint64_t)by >= width) {
        if (insn->op == OP_SHL) return make(width, low_mask(low_zeros(value)), 1);
        return make(width, ~low_mask(length(value, width)), insn->op == OP_ASHR ? value.signs : 1);
    }
    if (insn->op == OP_SHL) return make(width, value.zeros << by | low_mask(by), value.signs - (int)by);
    if (insn->op == OP_LSHR) return make(width, value.zeros >> by | ~low_mask(width - by), 1);
    return make(width, sign_extend(value.zeros, width) >> by, value.signs + (int)by);
}

static KnownBits gathered(const Function *function, const Insn *gather, unsigned width) {
    int64_t bits, is_unsigned;
    if (!reg_is_constant(function, insn_input(gather, 2), &bits) || (uint64_t)bits >= width ||
        !reg_is_constant(function, insn_input(gather, 4), &is_unsigned))
        return make(width, 0, 1);
    return extended(width, is_unsigned ? EXTEND_ZERO : EXTEND_SIGN, bits);
}

/* The opcodes that bring bits from another type, or from memory. The first input has `from` bits. */
static KnownBits converted(const Function *function, const Insn *insn, unsigned width, unsigned from,
                           const KnownBits *in) {
    switch (insn->op) {
    case OP_MASK_BITS: return extended(width, EXTEND_ZERO, function->machine->vectors->bits / 8);
    case OP_EXTRACT:
    case OP_REDUCE_UMIN:
    case OP_REDUCE_UMAX: return extended(width, EXTEND_ZERO, from);
    case OP_REDUCE_SMIN:
    case OP_REDUCE_SMAX: return extended(width, EXTEND_SIGN, from);
    case OP_SPLAT: return make(width, in[0].zeros, in[0].signs - (int)(from - width));
    case OP_ZEXT: return make(width, in[0].zeros | ~low_mask(from), 1);
    case OP_SEXT: return make(width, sign_extend(in[0].zeros, from), in[0].signs + (int)(width - from));
    case OP_PAIR: return make(width, in[0].zeros | in[1].zeros << from, in[1].signs);
    case OP_TRUNC: return from > 64 ? make(width, 0, 1) : make(width, in[0].zeros, in[0].signs - (int)(from - width));
    case OP_LOW: return make(width, in[0].zeros, in[0].signs - (int)width);
    case OP_HIGH: return make(width, in[0].zeros >> width, in[0].signs);
    case OP_GATHER: return gathered(function, insn, width);
    case OP_LOAD_U8: return extended(width, EXTEND_ZERO, 8);
    case OP_LOAD_S8: return extended(width, EXTEND_SIGN, 8);
    case OP_LOAD_U16: return extended(width, EXTEND_ZERO, 16);
    case OP_LOAD_S16: return extended(width, EXTEND_SIGN, 16);
    default: return make(width, 0, 1);
    }
}

/* Of `min(max(value, least), greatest)` with two constants, or the same the other way round. */
static bool is_clamped(const Function *function, const Insn *insn, unsigned width, KnownBits *out) {
    const Insn *inner = reg_def_if(function, insn_input(insn, 0), insn->op == OP_SMIN ? OP_SMAX : OP_SMIN);
    int64_t first, second;
    if (!inner || !reg_is_constant(function, insn_input(insn, 1), &first) ||
        !reg_is_constant(function, insn_input(inner, 1), &second))
        return false;
    unsigned needed = bit_length((first < 0 ? ~first : first) | (second < 0 ? ~second : second));
    *out = make(width, (first | second) < 0 ? 0 : ~low_mask(needed), (int)(width - needed));
    return true;
}

/* What is known of a result, from what is known of the inputs. */
static KnownBits transfer(const Function *function, const Insn *insn, unsigned width, const KnownBits *in) {
    unsigned from = type_bits(reg_type(function, insn_input(insn, 0)));
    int signs = MIN(in[0].signs, in[1].signs);
    uint64_t low = low_mask(MIN(low_zeros(in[0]), low_zeros(in[1])));
    KnownBits range;
    if ((insn->op == OP_SMIN || insn->op == OP_SMAX) && is_clamped(function, insn, width, &range))
        return (KnownBits){range.zeros | (in[0].zeros & in[1].zeros), MAX(range.signs, signs)};
    switch (insn->op) {
    case OP_COPY: return in[0];
    case OP_AND: return make(width, in[0].zeros | in[1].zeros, signs);
    case OP_OR:
    case OP_XOR:
    case OP_SMIN:
    case OP_UMAX: return either(in[0], in[1]);
    case OP_SMAX: {
        bool is_natural = (in[0].zeros | in[1].zeros) & sign_bit(width);
        return make(width, (in[0].zeros & in[1].zeros) | (is_natural ? ~low_mask(width - signs) : 0), signs);
    }
    case OP_UMIN: return make(width, ~low_mask(MIN(length(in[0], width), length(in[1], width))), signs);
    case OP_SELECT: /* a mask may take some bytes of a lane from each side */
        return type_lanes(reg_type(function, insn_result(insn))) ? make(width, in[1].zeros & in[2].zeros, 1)
                                                                 : either(in[1], in[2]);
    case OP_ADD: return make(width, low | ~low_mask(MAX(length(in[0], width), length(in[1], width)) + 1), signs - 1);
    case OP_SUB: return make(width, low, signs - 1);
    case OP_MUL:
    case OP_SMUL_WIDE: return product(width, in[0], in[1], from, true);
    case OP_UMUL_WIDE: return product(width, in[0], in[1], from, false);
    case OP_UDIV: return make(width, ~low_mask(length(in[0], width)), 1);
    case OP_UREM: return make(width, ~low_mask(MIN(length(in[0], width), length(in[1], width))), 1);
    case OP_ABS: return make(width, in[0].signs > 1 ? ~low_mask(width + 1 - in[0].signs) : 0, 1);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return shifted(function, insn, width, in[0]);
    case OP_CLZ:
    case OP_CTZ:
    case OP_POPCOUNT: return extended(width, EXTEND_ZERO, bit_length(width));
    default: return converted(function, insn, width, from, in);
    }
}

static KnownBits compute(KnownBitsTable *table, Reg reg, unsigned depth);

static KnownBits fill_in(KnownBitsTable *table, Reg reg, unsigned depth) {
    RESERVE(table->function->scratch, table->of, table->function->registers.count);
    KnownBits bits = compute(table, reg, depth);
    return table->of.items[reg] = bits;
}

static inline KnownBits look_up(KnownBitsTable *table, Reg reg, unsigned depth) {
    return reg < table->of.capacity && table->of.items[reg].signs ? table->of.items[reg] : fill_in(table, reg, depth);
}

static KnownBits compute(KnownBitsTable *table, Reg reg, unsigned depth) {
    const Function *function = table->function;
    const VirtualRegister *info = reg_info(function, reg);
    const Insn *def = info->def;
    unsigned width = type_bits(info->type);
    if (def->op == OP_CONSTANT) {
        int64_t value = def->operands[1].value;
        return make(width, ~(uint64_t)value, (int)(width - bit_length(value < 0 ? ~value : value)));
    }
    if (!depth || def->op == OP_PHI || def->op == OP_ADDRESS || def->op == OP_UNDEFINED || def->result_count > 1 ||
        insn_is(def, HAS_EFFECTS) || insn_is_assembly(def))
        return extended(width, info->extension, info->extended_from);
    KnownBits inputs[3] = {0};
    for (uint32_t at = 1; at < MIN(def->count, 4); at++)
        if (def->operands[at].kind == OPERAND_REG) inputs[at - 1] = look_up(table, def->operands[at].reg, depth - 1);
    return transfer(function, def, width, inputs);
}

KnownBits known_bits(KnownBitsTable *table, Reg reg) { return look_up(table, reg, LOOK_BACK); }

uint64_t known_maximum(KnownBitsTable *table, Reg reg) {
    return ~known_bits(table, reg).zeros & low_mask(type_bits(reg_type(table->function, reg)));
}

/* The first round hopes for the best of inputs that it has not reached. Returns whether the phi changed. */
static bool update_phi(KnownBitsTable *table, const Insn *phi, unsigned round) {
    unsigned width = type_bits(reg_type(table->function, insn_result(phi)));
    KnownBits old = table->of.items[insn_result(phi)], merged = round ? old : make(width, UINT64_MAX, 1);
    EACH_PHI_INPUT (input, phi)
        if (round || input[1].block->order < phi->block->order) merged = either(merged, known_bits(table, input->reg));
    if (round == LAST_ROUND) merged = make(width, 0, 1);
    bool changed = !are_same(merged, old);
    if (changed && round >= PATIENT_ROUNDS)
        merged = make(width, round == PATIENT_ROUNDS ? low_mask(low_zeros(merged) % width) : 0, 1);
    table->of.items[insn_result(phi)] = merged;
    return changed;
}

static bool reads_any(const Insn *insn, const uint32_t *changed_in, uint32_t round) {
    EACH_USE (use, insn)
        if (changed_in[use->reg] == round) return true;
    return false;
}

/* Returns whether a value that comes round a loop may have changed. */
static bool run_round(KnownBitsTable *table, uint32_t *changed_in, uint32_t round) {
    bool repeats = false;
    EACH (block, table->function->blocks) {
        EACH_PHI (phi, block)
            if (update_phi(table, phi, round)) changed_in[insn_result(phi)] = round, repeats = true;
        if (round && !repeats) continue;
        EACH_INSN_FROM(insn, block_body(block), next) {
            if (round && !reads_any(insn, changed_in, round)) continue;
            for (uint32_t at = 0; at < insn->result_count; at++) {
                Reg reg = insn->operands[at].reg;
                if (!reg_is_virtual(reg)) continue;
                KnownBits now = compute(table, reg, 1);
                if (!are_same(now, table->of.items[reg])) changed_in[reg] = round;
                table->of.items[reg] = now;
            }
        }
    }
    return repeats;
}

KnownBitsTable known_bits_analyse(const Function *function) {
    KnownBitsTable table = {.function = function};
    RESERVE(function->scratch, table.of, function->registers.count);
    uint32_t *changed_in = NEW_ARRAY(function->scratch, uint32_t, function->registers.count);
    for (uint32_t round = 0; run_round(&table, changed_in, round);) round++;
    return table;
}
