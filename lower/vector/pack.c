/* A vector that fills a word or a pair is kept there as an integer wherever the target can work on it so.
 * Bit casts join it to the rest, which the scalariser turns into lanes only for those that read lanes. */
#include "ir/fold.h"
#include "lower/passes.h"
#include "machine/target.h"

static bool is_packable(Type type) {
    return type_lanes(type) > 1 && !type_is_float(type) && type_bits(type) >= 8 &&
           (type_total_bits(type) == 32 || type_total_bits(type) == 64);
}

static Type packed_type(Type type) { return type_integer(type_total_bits(type)); }
static Reg packed(Builder *builder, Reg value) {
    return build_convert(builder, OP_BITCAST, packed_type(built_type(builder, value)), value);
}

static const TargetIntrinsic *find_operation(const Target *target, Opcode op, Type type) {
    for (const PackedOperation *row = target->selection.packed_operations; row->intrinsic; row++)
        if (row->op == op && (row->type == type || !row->type)) return target_intrinsic(target, row->intrinsic);
    return NULL;
}

static Reg apply(Builder *builder, const TargetIntrinsic *intrinsic, Type type, const Reg *inputs, uint32_t count) {
    OperandVector operands = {0};
    PUSH(builder->function->scratch, operands, operand_def(reg_create(builder->function, type)));
    for (uint32_t at = 0; at < count; at++) PUSH(builder->function->scratch, operands, operand_use(inputs[at]));
    return insn_result(build_target_intrinsic(builder, intrinsic, operands));
}

/* A word's lanes can be worked on as the low half of a pair. */
static Type as_pair(Type type) { return type_vector(type_element(type), 64 / type_bits(type)); }
static Reg in_pair(Builder *builder, Reg value) {
    return build_convert(builder, OP_ZEXT, TYPE_I64, packed(builder, value));
}

/* The amount of a shift that moves all lanes alike, or 0. */
static Reg uniform_amount(const Builder *builder, Reg amount, unsigned bits) {
    int64_t value;
    return reg_is_constant(builder->function, amount, &value) && (uint64_t)value < bits ? amount : 0;
}

static Reg pack_arithmetic(Builder *builder, const Insn *insn, Type type) {
    const Target *target = target_of(builder->function);
    const TargetIntrinsic *exact = find_operation(target, insn->op, type),
                          *doubled = find_operation(target, insn->op, as_pair(type));
    bool shifts = insn->op == OP_SHL || insn->op == OP_LSHR || insn->op == OP_ASHR;
    Reg inputs[2] = {0, shifts ? uniform_amount(builder, insn_input(insn, 1), type_bits(type)) : 0};
    if ((!exact && !doubled) || (shifts && !inputs[1])) return 0;
    for (uint32_t at = 0; at + 1 + shifts < insn->count; at++)
        inputs[at] = (exact ? packed : in_pair)(builder, insn_input(insn, at));
    return build_convert(
        builder, OP_TRUNC, packed_type(type),
        apply(builder, exact ? exact : doubled, exact ? packed_type(type) : TYPE_I64, inputs, insn->count - 1));
}

static Reg pack_conversion(Builder *builder, const Insn *insn, Type type) {
    const TargetIntrinsic *intrinsic = find_operation(target_of(builder->function), insn->op, type);
    if (!intrinsic || !is_packable(built_type(builder, insn_input(insn, 0)))) return 0;
    return apply(builder, intrinsic, packed_type(type), (Reg[]){packed(builder, insn_input(insn, 0))}, 1);
}

static Reg pack_select(Builder *builder, const Insn *select, Type type) {
    const Target *target = target_of(builder->function);
    Reg condition = insn_input(select, 0), if_true = insn_input(select, 1), if_false = insn_input(select, 2);
    if (!type_lanes(built_type(builder, condition))) {
        if_true = packed(builder, if_true);
        return build_select(builder, condition, if_true, packed(builder, if_false));
    }
    const Insn *compare = reg_def(builder->function, condition);
    if (!insn_is(compare, IS_COMPARISON) || built_type(builder, insn_input(compare, 0)) != type) return 0;
    bool is_negated = !find_operation(target, compare->op, as_pair(type));
    const TargetIntrinsic *test =
        find_operation(target, is_negated ? negated_comparison(compare->op) : compare->op, as_pair(type));
    if (!test) return 0;
    Reg compared[2], inputs[3];
    for (unsigned at = 0; at < 2; at++) {
        compared[at] = in_pair(builder, insn_input(compare, at));
        inputs[1 + at] = in_pair(builder, at == is_negated ? if_true : if_false);
    }
    inputs[0] = apply(builder, test, TYPE_I32, compared, 2);
    return build_convert(builder, OP_TRUNC, packed_type(type),
                         apply(builder, find_operation(target, OP_SELECT, type), TYPE_I64, inputs, 3));
}

static Reg pack_phi(Function *function, const Insn *phi, Type type) {
    Insn *whole = phi_create(function, phi->block, reg_create(function, packed_type(type)));
    EACH_PHI_INPUT (input, phi) {
        Builder builder = builder_at_end(function, input[1].block);
        phi_add(function, whole, packed(&builder, input->reg), input[1].block);
    }
    return insn_result(whole);
}

/* The instruction's result as an integer, or 0 if it is left to the scalariser. */
static Reg pack_value(Builder *builder, const Insn *insn, Type type) {
    switch (insn->op) {
    case OP_PHI: return pack_phi(builder->function, insn, type);
    case OP_LOAD:
        return insn->memory->align < insn->memory->size
                   ? 0
                   : build_load(builder, OP_LOAD, packed_type(type), insn_input(insn, 0), *insn->memory);
    case OP_COPY:
    case OP_FREEZE: return build_unary(builder, insn->op, packed(builder, insn_input(insn, 0)));
    case OP_AND:
    case OP_OR:
    case OP_XOR: {
        Reg left = packed(builder, insn_input(insn, 0));
        return build_binary(builder, insn->op, left, packed(builder, insn_input(insn, 1)));
    }
    case OP_SELECT: return pack_select(builder, insn, type);
    case OP_ZEXT:
    case OP_SEXT:
    case OP_TRUNC: return pack_conversion(builder, insn, type);
    default: break;
    }
    /* An address may be a scalar plus a vector. */
    if (insn->count > 2 && !opcode_shifts(insn->op) &&
        !(type_lanes(built_type(builder, insn_input(insn, 0))) && type_lanes(built_type(builder, insn_input(insn, 1)))))
        return 0;
    return pack_arithmetic(builder, insn, type);
}

/* Two words are as quick apart, and a product then takes in its sum. */
static bool multiplies_words(const Function *function, const Block *block) {
    EACH_INSN (insn, block)
        if (insn->op == OP_MUL && reg_type(function, insn_result(insn)) == type_vector(TYPE_I32, 2)) return true;
    return false;
}

void pack_vectors(Function *function) {
    if (!target_of(function)->selection.packed_operations) return;
    bool *spares_words = NEW_ARRAY(function->scratch, bool, function->block_count);
    EACH (block, function->blocks) spares_words[block->id] = multiplies_words(function, block);
    EACH_FUNCTION_INSN (insn, function) {
        if (insn_is(insn, HAS_EFFECTS | IS_TERMINATOR) || insn->count < 2 || insn_mask(insn) || insn->op == OP_VECTOR ||
            insn->op == OP_SCATTER)
            continue;
        Type type = reg_type(function, insn->operands[0].reg);
        if (!is_packable(type) || (type_bits(type) == 32 && spares_words[insn->block->id])) continue;
        Builder builder = builder_before(function, insn);
        if (insn->op == OP_STORE) {
            if (insn->memory->align >= insn->memory->size)
                insn->operands[0].reg = packed(&builder, insn->operands[0].reg);
            continue;
        }
        Reg value = pack_value(&builder, insn, type);
        if (!value) continue;
        insn_replace(function, insn, value);
        insn_set_opcode(function, insn, OP_BITCAST);
    }
}
