/* Arithmetic, comparisons and conversions in vector registers. */
#include "ir/cfg.h"
#include "ir/opcode_kinds.h"
#include "lower/lowering.h"
#include "lower/vector/float_lanes.h"
#include "lower/vector/vectors.h"

/* These give the right low bits in a container of any width, once their inputs are extended as the table says. */
static bool suits_any_container(Opcode op) {
    return op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_AND || op == OP_OR || op == OP_XOR ||
           op == OP_SHL || op == OP_EQ || op == OP_NE || op == OP_SELECT || op == OP_FREEZE || container_extension(op);
}

Extension container_extension(Opcode op) {
    if (op == OP_SSUM || op == OP_SDOT) return EXTEND_SIGN;
    if (op == OP_USUM || op == OP_UDOT) return EXTEND_ZERO;
    return op == OP_SADD_SAT || op == OP_SSUB_SAT || op == OP_CLZ || op == OP_POPCOUNT ? EXTEND_NONE
                                                                                       : input_extensions[op];
}

static bool gives_mask(Opcode op) { return op >= OP_EQ && op <= OP_FUNORDERED; }

static Reg build_supported(Builder *builder, Operation operation, Type type, const Reg inputs[3]) {
    Type input = built_type(builder, inputs[0]);
    if (operation.op == OP_FREEZE || target_may_do(builder->function, operation.op, operation.flags, type, input)) {
        Reg result = build_typed(builder, operation.op, type, inputs[0], inputs[1], inputs[2]);
        reg_def(builder->function, result)->flags = operation.flags & INSN_APPROXIMATES;
        return result;
    }
    if (operation.op == OP_FGE && target_may_do(builder->function, OP_FGT, operation.flags, type, input))
        return build_not(builder, build_supported(builder, (Operation){OP_FGT, operation.flags}, type,
                                                  (Reg[]){inputs[1], inputs[0], 0}));
    bool can_emulate = builder->function->machine->vectors->emulates_floats &&
                       float_emulation_length(operation.op, TYPE_FLOATING | type_bits(input));
    return can_emulate ? emulate_float(builder, operation.op, type, inputs) : 0;
}

static Reg build_product_and_sum(Builder *builder, uint32_t flags, Type type, const Reg inputs[3]) {
    const Insn *negation = reg_def_if(builder->function, inputs[0], OP_FNEG);
    bool adds_only = builder->function->machine->vectors->emulates_floats; /* such a unit has no fused difference */
    if (target_supports(builder->function, OP_FMA, type, type) && !(negation && adds_only))
        return build_typed(builder, OP_FMA, type, inputs[0], inputs[1], inputs[2]);
    Reg product = build_supported(builder, (Operation){OP_FMUL, flags}, type,
                                  (Reg[]){negation ? insn_input(negation, 0) : inputs[0], inputs[1], 0});
    return product ? build_supported(builder, (Operation){negation ? OP_FSUB : OP_FADD, flags}, type,
                                     (Reg[]){inputs[2], product, 0})
                   : 0;
}

static Reg divide_by_constant(Builder *builder, Opcode op, const Reg *inputs) {
    Function *function = builder->function;
    Type type = built_type(builder, inputs[0]);
    if (!target_supports(function, OP_UMUL_HIGH, type, type) || !target_supports(function, OP_LSHR, type, type))
        return 0;
    return expand_division_by_constant(builder, insn_create(function, op,
                                                            OPERANDS(operand_def(reg_create(function, type)),
                                                                     operand_use(inputs[0]), operand_use(inputs[1]))));
}

/* Converts between the halves in the low bits of words, and floats. */
static Reg change_format(Builder *builder, uint32_t flags, Type to, Reg value) {
    Type type = native_type(builder->function->machine->vectors, to == TYPE_F16 ? TYPE_I32 : TYPE_F32);
    return value ? build_supported(builder, (Operation){OP_FCONVERT, flags}, type, (Reg[3]){value}) : 0;
}

/* The rest of each container is worked on too, as lanes that nothing reads. */
static Reg at_own_width(Builder *builder, Operation operation, Type element, const Reg *inputs) {
    Opcode op = operation.op;
    Type container = built_type(builder, inputs[0]), own = native_type(builder->function->machine->vectors, element);
    Reg cast[3] = {0};
    if (type_bits(element) != container_bits(element)) return 0;
    for (unsigned at = 0; at < 3 && inputs[at]; at++)
        cast[at] = gives_mask(op) ? change_format(builder, operation.flags, TYPE_F32, inputs[at])
                                  : build_convert(builder, OP_BITCAST, own, inputs[at]);
    if (gives_mask(op)) return cast[0] ? build_in_containers(builder, operation, TYPE_F32, cast) : 0;
    Reg result = build_in_containers(builder, operation, element, cast);
    return result ? build_convert(builder, OP_BITCAST, container, result) : 0;
}

Reg build_in_containers(Builder *builder, Operation operation, Type element, const Reg inputs[3]) {
    Opcode op = operation.op;
    Type type = built_type(builder, inputs[op == OP_SELECT]);
    if (type_bits(type) != type_bits(element) && !suits_any_container(op))
        return at_own_width(builder, operation, element, inputs);
    if (op == OP_SDIV || op == OP_UDIV || op == OP_SREM || op == OP_UREM)
        return divide_by_constant(builder, op, inputs);
    if (op == OP_FMULADD) return build_product_and_sum(builder, operation.flags, type, inputs);
    return build_supported(builder, operation, gives_mask(op) ? type_vector(TYPE_I1, type_lanes(type)) : type, inputs);
}

static Reg on_masks(Builder *builder, Opcode op, const Reg *inputs) {
    switch (op) {
    case OP_AND:
    case OP_OR:
    case OP_XOR: return build_binary(builder, op, inputs[0], inputs[1]);
    case OP_FREEZE: return build_unary(builder, op, inputs[0]);
    case OP_SELECT: {
        Reg taken = build_binary(builder, OP_AND, inputs[0], inputs[1]);
        return build_binary(builder, OP_OR, taken,
                            build_binary(builder, OP_AND, build_not(builder, inputs[0]), inputs[2]));
    }
    default: return 0;
    }
}

/* The input is extended already. A half in a word goes by way of a float, which rounds it no differently. */
static Reg convert(Builder *builder, Operation operation, Type to, Type from, Reg value, unsigned bits) {
    const VectorUnit *unit = builder->function->machine->vectors;
    Type integers = native_type(unit, type_integer(bits)), floats = native_type(unit, TYPE_FLOATING | bits);
    if (from == TYPE_I1)
        value = build_select(
            builder, value,
            reg_constant(builder->function, integers, container_extension(operation.op) == EXTEND_SIGN ? -1 : 1),
            reg_constant(builder->function, integers, 0));
    if (type_is_float(from) && type_bits(from) < bits) value = change_format(builder, operation.flags, TYPE_F32, value);
    if (value && type_is_float(to) != type_is_float(from))
        value = build_supported(builder, operation, type_is_float(to) ? floats : integers, (Reg[3]){value});
    if (type_is_float(to) && type_bits(to) < bits) value = change_format(builder, operation.flags, TYPE_F16, value);
    return value && to == TYPE_I1 ? build_with(builder, OP_NE, build_with(builder, OP_AND, value, 1), 0) : value;
}

static bool converts(Opcode op) {
    return op == OP_SEXT || op == OP_ZEXT || op == OP_TRUNC || op == OP_COPY ||
           (op >= OP_FCONVERT && op <= OP_FLOAT_TO_UNSIGNED);
}

static Reg lower_part(Builder *builder, const Insn *insn, const Reg *inputs, unsigned bits) {
    Type to = type_element(built_type(builder, insn_result(insn))),
         from = type_element(built_type(builder, insn_input(insn, insn->op == OP_SELECT)));
    if (insn->op == OP_COPY) return inputs[0];
    if (converts(insn->op)) return convert(builder, operation_of(insn), to, from, inputs[0], bits);
    if (from == TYPE_I1) return on_masks(builder, insn->op, inputs);
    Reg result = build_in_containers(builder, operation_of(insn), from, inputs);
    Insn *def = result ? reg_def_if(builder->function, result, insn->op) : NULL;
    if (def && type_bits(from) == bits) def->flags = insn->flags;
    return result;
}

static Extension input_extension(const Lowerer *lowerer, const Insn *insn, uint32_t input) {
    if (insn->op == OP_EQ || insn->op == OP_NE)
        return lowerer->values[insn_input(insn, 0)].sign_votes > 0 ? EXTEND_SIGN : EXTEND_ZERO;
    return input && opcode_shifts(insn->op) ? EXTEND_ZERO : container_extension(insn->op);
}

static bool lower_in(Lowerer *lowerer, const Insn *insn, Layout layout) {
    Type type = reg_type(lowerer->function, insn_result(insn));
    uint32_t count = parts_in(lowerer, type, layout);
    bool has_amount = opcode_shifts(insn->op) && !type_lanes(reg_type(lowerer->function, insn_input(insn, 1)));
    const Reg *parts[3] = {0};
    Reg *results = new_registers(lowerer, count);
    for (uint32_t at = 0; at + 1 + has_amount < insn->count; at++)
        parts[at] =
            parts_of(lowerer, insn_input(insn, at), type_lanes(type), layout, input_extension(lowerer, insn, at));
    for (uint32_t part = 0; part < count; part++) {
        Reg inputs[3] = {0, has_amount ? insn_input(insn, 1) : 0};
        for (uint32_t at = 0; at < 3 && parts[at]; at++) inputs[at] = parts[at][part];
        results[part] = lower_part(&lowerer->builder, insn, inputs, layout.bits);
        if (!results[part]) return false;
    }
    set_home(lowerer, insn_result(insn), layout, results);
    if (record_around(insn)) advise_on_floats(lowerer->function, insn, record_around(insn));
    return true;
}

/* What the unit cannot do in narrow lanes it may do in wider ones. */
bool lower_arithmetic(Lowerer *lowerer, const Insn *insn, Layout layout) {
    bool may_widen = suits_any_container(insn->op) && insn->op != OP_SDIV && insn->op != OP_UDIV &&
                     insn->op != OP_SREM && insn->op != OP_UREM;
    for (; !lower_in(lowerer, insn, layout); layout = (Layout){2 * layout.bits, 2 * layout.ways})
        if (!may_widen || layout.bits >= 32) return false;
    return true;
}
