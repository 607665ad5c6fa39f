/* Replaces each integer of more than 64 bits by its limbs. */
#include "ir/cfg.h"
#include "ir/print.h"
#include "lower/limbs.h"
#include "lower/passes.h"
#include "lower/transfer.h"
#include "machine/target.h"

typedef struct {
    Function *function;
    Builder builder;
    Limbs *limbs; /* by register; made on first mention, and given their values by copies */
    uint32_t register_count;
} Splitter;

static bool is_wide(const Function *function, Reg reg) { return type_is_wide(reg_type(function, reg)); }

static bool names_wide(const Function *function, const Insn *insn) {
    EACH_REGISTER (operand, insn)
        if (is_wide(function, operand->reg)) return true;
    return false;
}

/* A narrow integer counts as one limb. */
static Limbs limbs_of(Splitter *splitter, Reg reg) {
    Function *function = splitter->function;
    if (is_wide(function, reg) && reg < splitter->register_count && splitter->limbs[reg].at)
        return splitter->limbs[reg];
    Limbs limbs = limbs_create(function, type_bits(reg_type(function, reg)));
    int64_t value;
    bool is_constant = reg_is_constant(function, reg, &value);
    if (!is_wide(function, reg)) {
        limbs.at[0] = build_convert(&splitter->builder, OP_ZEXT, TYPE_I64, reg);
        return limbs;
    }
    for (uint32_t at = 0; at < limbs.count; at++)
        limbs.at[at] =
            is_constant ? reg_constant(function, TYPE_I64, at ? -(value < 0) : value) : reg_create(function, TYPE_I64);
    return splitter->limbs[reg] = limbs;
}

static Limbs input(Splitter *splitter, const Insn *insn, uint32_t index) {
    return limbs_of(splitter, insn_input(insn, index));
}

static void define(Splitter *splitter, Reg reg, Limbs value) {
    if (!is_wide(splitter->function, reg)) {
        build_copy(&splitter->builder, reg,
                   build_convert(&splitter->builder, OP_TRUNC, reg_type(splitter->function, reg), value.at[0]));
        return;
    }
    Limbs limbs = limbs_of(splitter, reg);
    for (uint32_t at = 0; at < limbs.count; at++) build_copy(&splitter->builder, limbs.at[at], value.at[at]);
}

static unsigned limb_bits(Limbs value, uint32_t at) { return MIN(value.bits - at * LIMB_BITS, LIMB_BITS); }

static void split_access(Splitter *splitter, const Insn *insn) {
    Builder *builder = &splitter->builder;
    Limbs value = limbs_of(splitter, insn->operands[0].reg);
    for (uint32_t at = 0; at < value.count; at++) {
        Type type = type_integer(limb_bits(value, at));
        MemoryFacts facts = memory_piece(insn->memory, 8 * at, type_bytes(type));
        Reg address = build_with(builder, OP_ADD, insn->operands[1].reg, 8 * at);
        if (insn->op == OP_STORE)
            build_store(builder, OP_STORE, build_convert(builder, OP_TRUNC, type, value.at[at]), address, facts);
        else
            build_copy(builder, value.at[at],
                       build_convert(builder, OP_ZEXT, TYPE_I64, build_load(builder, OP_LOAD, type, address, facts)));
    }
}

static void split_wide_phi(Splitter *splitter, const Insn *phi) {
    Limbs result = limbs_of(splitter, insn_result(phi));
    for (uint32_t at = 0; at < result.count; at++) {
        Insn *part = phi_create(splitter->function, phi->block, result.at[at]);
        EACH_PHI_INPUT (from, phi)
            phi_add(splitter->function, part, limbs_of(splitter, from->reg).at[at], from[1].block);
    }
}

/* A value travels in whole registers, which are pairs if the target has them. */
static Type travelling_type(const Function *function, Limbs value, uint32_t at) {
    return limb_bits(value, at) > 32 || target_of(function)->double_word_class ? TYPE_I64 : TYPE_I32;
}

static void pass_limbs(void *context, Transfer *transfer, Operand operand, ArgumentFacts facts) {
    Splitter *splitter = context;
    Function *function = splitter->function;
    if (!is_wide(function, operand.reg)) {
        transfer_add(transfer, operand, facts);
        return;
    }
    Limbs value = limbs_of(splitter, operand.reg);
    bool receives = operand_is_def(&operand);
    if (!receives) value = limbs_resize(&transfer->before, value, value.bits, facts.extension);
    for (uint32_t at = 0; at < value.count; at++) {
        Type type = travelling_type(function, value, at);
        operand.reg =
            receives ? reg_create(function, type) : build_convert(&transfer->before, OP_TRUNC, type, value.at[at]);
        transfer_add(transfer, operand, facts);
        if (receives)
            build_copy(&transfer->after, value.at[at], build_convert(&transfer->after, OP_ZEXT, TYPE_I64, operand.reg));
    }
}

static Limbs freeze(Builder *builder, Limbs value) {
    Limbs frozen = limbs_create(builder->function, value.bits);
    for (uint32_t at = 0; at < value.count; at++) frozen.at[at] = build_unary(builder, OP_FREEZE, value.at[at]);
    return frozen;
}

static Limbs split_value(Splitter *splitter, const Insn *insn) {
    Builder *builder = &splitter->builder;
    unsigned bits = type_bits(built_type(builder, insn_result(insn)));
    switch (insn->op) {
    case OP_BITCAST:
    case OP_COPY:
    case OP_TRUNC: return input(splitter, insn, 0);
    case OP_FREEZE: return freeze(builder, input(splitter, insn, 0));
    case OP_ZEXT:
    case OP_SEXT:
        return limbs_resize(builder, input(splitter, insn, 0), bits, insn->op == OP_SEXT ? EXTEND_SIGN : EXTEND_ZERO);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return limbs_shift(builder, insn->op, input(splitter, insn, 0), insn_input(insn, 1));
    case OP_CLZ:
    case OP_CTZ:
    case OP_POPCOUNT:
    case OP_BSWAP:
    case OP_BITREVERSE: return limbs_rearrange(builder, insn->op, input(splitter, insn, 0));
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_ADD:
    case OP_SUB:
    case OP_MUL: break;
    default:
        if (insn->op != OP_SELECT && !insn_is(insn, IS_COMPARISON))
            fail(splitter->function->diagnostics, "unsupported wide operation '%s'",
                 insn_text(splitter->function, insn));
    }
    Limbs left = input(splitter, insn, insn->op == OP_SELECT),
          right = input(splitter, insn, 1 + (insn->op == OP_SELECT));
    if (insn->op == OP_SELECT) return limbs_select(builder, insn_input(insn, 0), left, right);
    return insn_is(insn, IS_COMPARISON) ? limbs_of(splitter, limbs_compare(builder, insn->op, left, right))
                                        : limbs_combine(builder, insn->op, left, right);
}

static void split_insn(Splitter *splitter, Insn *insn) {
    Function *function = splitter->function;
    splitter->builder = builder_before(function, insn);
    if (is_transfer(insn)) {
        split_transfer(function, insn, pass_limbs, splitter);
        return;
    }
    if (insn->op == OP_PHI) split_wide_phi(splitter, insn);
    else if (insn_accesses_memory(insn)) split_access(splitter, insn);
    else define(splitter, insn_result(insn), split_value(splitter, insn));
    insn_remove(insn);
}

static InsnVector find_wide(const Function *function) {
    InsnVector found = {0};
    EACH_FUNCTION_INSN (insn, function)
        if (names_wide(function, insn)) PUSH(function->scratch, found, insn);
    return found;
}

/* An expansion may use operations that need expanding in turn. Returns whether there was any. */
static bool expand_all(Function *function, InsnVector wide) {
    bool expanded = false;
    EACH (insn, wide) {
        Builder builder = builder_before(function, insn);
        Reg value = insn_is_pure(insn) ? expand_wide_operation(&builder, insn) : 0;
        if (value) insn_replace(function, insn, value);
        expanded |= value != 0;
    }
    return expanded;
}

void split_wide_integers(Function *function) {
    InsnVector wide = find_wide(function);
    if (!wide.count) return;
    while (expand_all(function, wide)) wide = find_wide(function);
    cfg_analyse(function);
    Splitter splitter = {.function = function,
                         .limbs = NEW_ARRAY(function->scratch, Limbs, function->registers.count),
                         .register_count = function->registers.count};
    EACH (insn, wide) split_insn(&splitter, insn);
}
