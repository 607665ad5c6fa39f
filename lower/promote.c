/* Widens integers to 32 or 64 bits. The added bits hold anything, and are set only for an
 * instruction that reads them; the simplifier then drops the extensions that change nothing. */
#include "lower/lowering.h"
#include "lower/passes.h"
#include "lower/transfer.h"
#include "machine/target.h"

typedef struct {
    Function *function;
    Builder builder;
    uint16_t *bits;      /* each register's width in the input */
    int32_t *sign_votes; /* above 0 if more of its readers want it sign-extended than zero-extended */
} Promoter;

const uint8_t input_extensions[OP_FIRST_TARGET] = {
    [OP_SDIV] = EXTEND_SIGN,
    [OP_SREM] = EXTEND_SIGN,
    [OP_ASHR] = EXTEND_SIGN,
    [OP_SMIN] = EXTEND_SIGN,
    [OP_SMAX] = EXTEND_SIGN,
    [OP_ABS] = EXTEND_SIGN,
    [OP_SGT] = EXTEND_SIGN,
    [OP_SLE] = EXTEND_SIGN,
    [OP_SEXT] = EXTEND_SIGN,
    [OP_SADD_SAT] = EXTEND_SIGN,
    [OP_SSUB_SAT] = EXTEND_SIGN,
    [OP_SIGNED_TO_FLOAT] = EXTEND_SIGN,
    [OP_UDIV] = EXTEND_ZERO,
    [OP_UREM] = EXTEND_ZERO,
    [OP_LSHR] = EXTEND_ZERO,
    [OP_UMIN] = EXTEND_ZERO,
    [OP_UMAX] = EXTEND_ZERO,
    [OP_UGT] = EXTEND_ZERO,
    [OP_ULE] = EXTEND_ZERO,
    [OP_ZEXT] = EXTEND_ZERO,
    [OP_CLZ] = EXTEND_ZERO,
    [OP_POPCOUNT] = EXTEND_ZERO,
    [OP_UNSIGNED_TO_FLOAT] = EXTEND_ZERO,
    [OP_SWITCH] = EXTEND_ZERO,
};

static Type promoted_type(const Function *function, Type type) {
    if (type == TYPE_I1 || type_lanes(type) || (type_is_float(type) && function->machine->has_float_registers))
        return type;
    return type_bits(type) > 32 ? TYPE_I64 : TYPE_I32;
}

static bool takes_booleans(const Insn *insn) {
    switch (insn->op) {
    case OP_PHI:
    case OP_COPY:
    case OP_FREEZE:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_SELECT:
    case OP_JUMP: return true;
    default: return false;
    }
}

static bool gives_boolean(const Insn *insn) {
    return takes_booleans(insn) || (insn->op >= OP_EQ && insn->op <= OP_FUNORDERED);
}

static void count_votes(Promoter *promoter) {
    EACH_REVERSED (block, promoter->function->blocks)
        EACH_INSN_REVERSED (insn, block) {
            Extension wanted = input_extensions[insn->op];
            int32_t vote = (wanted == EXTEND_SIGN) - (wanted == EXTEND_ZERO);
            if (insn->op == OP_PHI || insn->op == OP_SELECT || insn->op == OP_COPY)
                vote = COMPARE(promoter->sign_votes[insn_result(insn)], 0);
            EACH_USE (use, insn) promoter->sign_votes[use->reg] += vote;
        }
}

static Extension preferred_extension(const Promoter *promoter, Reg reg) {
    return promoter->sign_votes[reg] > 0 ? EXTEND_SIGN : EXTEND_ZERO;
}

static Extension input_extension(const Promoter *promoter, const Insn *insn, uint32_t input) {
    if (insn->op == OP_CALL) return input ? insn->signature->arguments[input - 1].extension : EXTEND_NONE;
    if (insn_is_assembly(insn)) return EXTEND_ZERO;
    if (insn->op == OP_RETURN) return promoter->function->signature.result_extension;
    /* The spare bits of a stored byte are zero, as in llc's code. */
    if (insn->op == OP_STORE) return promoter->bits[insn_input(insn, input)] % 8 ? EXTEND_ZERO : EXTEND_NONE;
    return input_extensions[insn->op];
}

static Reg promote_input(Promoter *promoter, const Insn *insn, Reg reg, Extension extension) {
    Function *function = promoter->function;
    unsigned bits = promoter->bits[reg];
    int64_t value;
    if (type_lanes(reg_type(function, reg))) return reg;
    if (reg_is_constant(function, reg, &value)) {
        Type type = bits == 1 && !takes_booleans(insn) ? TYPE_I32 : promoted_type(function, reg_type(function, reg));
        return reg_constant(function, type, extension == EXTEND_ZERO ? (int64_t)zero_extend(value, bits) : value);
    }
    if (type_is_float(reg_type(function, reg))) return reg;
    if (bits == 1) return takes_booleans(insn) ? reg : build_resize(&promoter->builder, extension, TYPE_I32, reg);
    return build_extend_within(&promoter->builder, extension, reg, bits);
}

static void promote_inputs(Promoter *promoter, Insn *insn) {
    bool takes_either = insn->op == OP_EQ || insn->op == OP_NE;
    Extension either = takes_either ? preferred_extension(promoter, insn_input(insn, 0)) : EXTEND_NONE;
    EACH_USE (use, insn) {
        Extension extension =
            takes_either ? either : input_extension(promoter, insn, use - insn->operands - insn->result_count);
        use->reg = promote_input(promoter, insn, use->reg, extension);
    }
}

static Extension promised_extension(const Function *function, const Insn *insn, uint32_t result) {
    if (insn->op == OP_ENTRY) return function->signature.arguments[result].extension;
    return insn->op == OP_CALL ? insn->signature->result_extension : EXTEND_NONE;
}

/* An i1 that is not a comparison's becomes a word and a test of its low bit. */
static void promote_results(Promoter *promoter, Insn *insn) {
    Function *function = promoter->function;
    for (uint32_t at = 0; at < insn->result_count; at++) {
        Reg original = insn->operands[at].reg;
        if (promoter->bits[original] == 1 && !type_lanes(reg_type(function, original)) && !gives_boolean(insn)) {
            Builder after = builder_before(function, insn->next);
            Reg word = reg_create(function, TYPE_I32);
            insn_set_result(function, insn, at, word);
            Reg bit = build_with(&after, OP_AND, word, 1);
            build_insn(
                &after, OP_NE,
                OPERANDS(operand_def(original), operand_use(bit), operand_use(reg_constant(function, TYPE_I32, 0))));
        }
        VirtualRegister *result = reg_info(function, insn->operands[at].reg);
        result->extension = promised_extension(function, insn, at);
        result->extended_from = promoter->bits[original];
    }
}

static Reg saturate(Builder *builder, const Insn *insn, unsigned bits) {
    Reg exact =
        build_binary(builder, insn->op == OP_SADD_SAT ? OP_ADD : OP_SUB, insn_input(insn, 0), insn_input(insn, 1));
    int64_t greatest = (int64_t)low_mask(bits - 1);
    return build_with(builder, OP_SMIN, build_with(builder, OP_SMAX, exact, -greatest - 1), greatest);
}

/* For the opcodes whose meaning depends on the width. */
static Reg at_narrow_width(Builder *builder, const Insn *insn, unsigned bits, unsigned spare) {
    Type type = built_type(builder, insn_result(insn));
    Reg value = insn_input(insn, 0);
    switch (insn->op) {
    case OP_CLZ: return build_with(builder, OP_SUB, build_unary(builder, OP_CLZ, value), spare);
    case OP_CTZ: return build_unary(builder, OP_CTZ, build_with(builder, OP_OR, value, (int64_t)sign_bit(bits + 1)));
    case OP_BSWAP:
    case OP_BITREVERSE: return build_with(builder, OP_LSHR, build_unary(builder, insn->op, value), spare);
    case OP_SADD_SAT:
    case OP_SSUB_SAT: return saturate(builder, insn, bits);
    case OP_FLOAT_TO_UNSIGNED: return build_typed(builder, OP_FLOAT_TO_SIGNED, type, value, 0, 0);
    default: return 0;
    }
}

static Reg promoted_value(Promoter *promoter, const Insn *insn, Reg original) {
    Builder *builder = &promoter->builder;
    Type type = built_type(builder, insn_result(insn));
    Reg input = insn_input(insn, 0);
    switch (insn->op) {
    case OP_LOAD: return build_any_load(builder, type, input, *insn->memory, preferred_extension(promoter, original));
    case OP_SEXT:
    case OP_ZEXT:
    case OP_BITCAST: return build_convert(builder, insn->op, type, input);
    case OP_TRUNC: return build_convert(builder, OP_LOW, type, input);
    default: break;
    }
    unsigned bits = promoter->bits[original];
    return bits < type_bits(type) ? at_narrow_width(builder, insn, bits, type_bits(type) - bits) : 0;
}

static void promote_insn(Promoter *promoter, Insn *insn) {
    Function *function = promoter->function;
    bool is_lowered = !is_transfer(insn) && !insn_is_assembly(insn) && insn_names_vector(function, insn);
    if (is_lowered) return;
    Reg original = insn->result_count ? insn_result(insn) : 0;
    promoter->builder = builder_before(function, insn);
    promote_inputs(promoter, insn);
    promote_results(promoter, insn);
    if (insn->op == OP_STORE) {
        build_any_store(&promoter->builder, insn_input(insn, 0), insn_input(insn, 1), *insn->memory);
        insn_remove(insn);
    }
    if (!original || insn_is(insn, HAS_EFFECTS) || insn_is_assembly(insn) || insn->op == OP_PHI) return;
    if (promoter->bits[original] % 32) insn->flags = 0;
    Reg value = promoted_value(promoter, insn, original);
    if (value) insn_replace(function, insn, value);
}

void promote_types(Function *function) {
    uint32_t count = function->registers.count;
    Promoter promoter = {.function = function,
                         .bits = NEW_ARRAY(function->scratch, uint16_t, count),
                         .sign_votes = NEW_ARRAY(function->scratch, int32_t, count)};
    for (Reg reg = FIRST_VIRTUAL; reg < count; reg++) {
        VirtualRegister *info = reg_info(function, reg);
        promoter.bits[reg] = type_bits(info->type);
        if (!reg_def_if(function, reg, OP_CONSTANT)) info->type = promoted_type(function, info->type);
    }
    count_votes(&promoter);
    EACH_FUNCTION_INSN (insn, function) promote_insn(&promoter, insn);
}
