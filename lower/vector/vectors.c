/* Lowers each instruction that names a vector: in vector registers if it can, and else lane by lane. */
#include "lower/vector/vectors.h"

#include "ir/print.h"
#include "lower/passes.h"
#include "lower/transfer.h"

static bool fills_registers(const Lowerer *lowerer, Type type) {
    return type_lanes(type) > 1 && type_bits(type) == container_bits(type) && type_bits(type) <= 64 &&
           !(type & TYPE_BRAIN) && type_total_bits(type) % lowerer->unit->bits == 0;
}

/* 1 or 2; or 0 if no register or pair holds just this type. */
static unsigned registers_for(const Lowerer *lowerer, Type type) {
    if (!lowerer->unit) return 0;
    if (!type_is_mask(type))
        return fills_registers(lowerer, type) && type_total_bits(type) <= 2 * lowerer->unit->bits
                   ? type_total_bits(type) / lowerer->unit->bits
                   : 0;
    return is_power_of_two(type_lanes(type)) && type_lanes(type) >= lowerer->unit->bits / 64 &&
           type_lanes(type) <= lowerer->unit->bits / 8;
}

/* An intrinsic or a statement of assembly stays, and takes its vectors as they lie in a register or a pair. */
static void keep(Lowerer *lowerer, Insn *insn) {
    Builder after = builder_before(lowerer->function, insn->next);
    EACH_REGISTER (operand, insn) {
        Type type = reg_type(lowerer->function, operand->reg);
        if (!type_lanes(type)) continue;
        unsigned count = registers_for(lowerer, type);
        if (!count)
            fail(lowerer->function->diagnostics,
                 "the CPU has no register for a '%s' operand of inline assembly or of a target's intrinsic",
                 type_text(lowerer->function, type));
        Layout layout = natural_layout(lowerer, type);
        if (operand_is_use(operand)) {
            operand->reg =
                build_join(&lowerer->builder, type, parts_of(lowerer, operand->reg, 0, layout, EXTEND_NONE), count);
            continue;
        }
        Reg *parts = new_registers(lowerer, count);
        build_split(&after, operand->reg, part_type(lowerer, type, layout), parts, count);
        set_home(lowerer, operand->reg, layout, parts);
    }
}

static bool is_in_registers(const Lowerer *lowerer, Reg reg) {
    return lowerer->values[reg].home ? lowerer->values[reg].home->layout.bits : !lowerer->values[reg].is_scalar;
}

static bool lower_bitcast(Lowerer *lowerer, const Insn *insn) {
    Builder *builder = &lowerer->builder;
    Reg result = insn_result(insn), input = insn_input(insn, 0);
    Type to = built_type(builder, result), from = built_type(builder, input),
         bytes = type_vector(TYPE_I1, lowerer->unit->bits / 8);
    bool has_mask_bits = target_supports(lowerer->function, OP_MASK_BITS, TYPE_I32, bytes);
    if (!is_in_registers(lowerer, input)) return false;
    if (from == bytes && !type_lanes(to) && !type_is_float(to) && has_mask_bits) {
        Reg bits = reg_create(lowerer->function, TYPE_I32);
        build_insn(builder, OP_MASK_BITS,
                   OPERANDS(operand_def(bits),
                            operand_use(parts_of(lowerer, input, 0, natural_layout(lowerer, from), EXTEND_NONE)[0])));
        build_copy(builder, result, build_convert(builder, OP_TRUNC, to, bits));
        return true;
    }
    if (!fills_registers(lowerer, to) || !fills_registers(lowerer, from)) return false;
    const Reg *parts = parts_of(lowerer, input, 0, natural_layout(lowerer, from), EXTEND_NONE);
    Reg *cast = new_registers(lowerer, type_total_bits(to) / lowerer->unit->bits);
    for (uint32_t at = 0; at < type_total_bits(to) / lowerer->unit->bits; at++)
        cast[at] = build_convert(builder, OP_BITCAST, native_type(lowerer->unit, to), parts[at]);
    set_home(lowerer, result, natural_layout(lowerer, to), cast);
    return true;
}

static bool lower_in_registers(Lowerer *lowerer, const Insn *insn) {
    if (insn->op == OP_BITCAST) return lower_bitcast(lowerer, insn);
    if (insn->op == OP_EXTRACT || insn->op == OP_INSERT) return false;
    Layout layout = planned_layout(lowerer, insn);
    if (!layout.bits) return false;
    if (insn_accesses_memory(insn)) return lower_access(lowerer, insn, layout);
    return (type_lanes(reg_type(lowerer->function, insn_result(insn))) ? lower_arithmetic
                                                                       : lower_reduction)(lowerer, insn, layout);
}

static uint32_t register_count(const Lowerer *lowerer, Type type, Layout layout) {
    return layout.bits ? parts_in(lowerer, type, layout) : type_lanes(type);
}

static void begin_phi(Lowerer *lowerer, const Insn *phi) {
    Type type = reg_type(lowerer->function, insn_result(phi));
    Layout layout = lowerer->unit ? planned_layout(lowerer, phi) : (Layout){0};
    Reg *regs = new_registers(lowerer, register_count(lowerer, type, layout));
    for (uint32_t at = 0; at < register_count(lowerer, type, layout); at++)
        phi_create(lowerer->function, phi->block,
                   regs[at] = reg_create(lowerer->function,
                                         layout.bits ? part_type(lowerer, type, layout) : type_element(type)));
    set_home(lowerer, insn_result(phi), layout, regs);
}

static void finish_phi(Lowerer *lowerer, const Insn *phi) {
    const Form *home = lowerer->values[insn_result(phi)].home;
    Type type = reg_type(lowerer->function, insn_result(phi));
    EACH_PHI_INPUT (input, phi) {
        lowerer->builder = builder_at_end(lowerer->function, input[1].block);
        const Reg *regs = home->layout.bits ? parts_of(lowerer, input->reg, 0, home->layout, EXTEND_NONE)
                                            : lanes_of(lowerer, input->reg);
        for (uint32_t at = 0; at < register_count(lowerer, type, home->layout); at++)
            phi_add(lowerer->function, reg_def(lowerer->function, home->regs[at]), regs[at], input[1].block);
    }
}

static bool stays(const Insn *insn) {
    return is_transfer(insn) || insn_is(insn, HAS_EFFECTS) || insn->op == OP_INTRINSIC || insn->op == OP_MASK_BITS ||
           insn->op == OP_BITS_MASK;
}

static void lower_operation(Lowerer *lowerer, const Insn *insn) {
    if (insn->result_count && is_made_on_demand(lowerer->function, insn_result(insn))) return;
    if (!lowerer->unit || !lower_in_registers(lowerer, insn)) lower_by_lanes(lowerer, insn);
}

static void lower(Lowerer *lowerer, Insn *insn) {
    Insn *next = insn->next;
    OperandVector results = {
        arena_copy(lowerer->function->scratch, insn->operands, insn->result_count * sizeof(Operand)),
        insn->result_count, 0};
    lowerer->builder = builder_before(lowerer->function, insn);
    if (insn->op == OP_PHI) begin_phi(lowerer, insn);
    else if (is_transfer(insn)) lower_transfer(lowerer, insn);
    else if (stays(insn)) keep(lowerer, insn);
    else lower_operation(lowerer, insn);
    EACH (result, results) lowerer->values[result.reg].anchor = next->previous;
}

void lower_vectors(Function *function) {
    function->has_lowered_vectors = true;
    InsnVector found = {0};
    EACH_FUNCTION_INSN (insn, function)
        if (insn_names_vector(function, insn)) PUSH(function->scratch, found, insn);
    if (!found.count) return;
    Lowerer lowerer = {.function = function,
                       .unit = function->machine->vectors,
                       .values = NEW_ARRAY(function->scratch, VectorValue, function->registers.count)};

    if (lowerer.unit) plan_vectors(&lowerer);
    /* Until an EXTRACT is lowered, a vector that is made of its result can take the lane from where it lies. */
    EACH (insn, found)
        if (insn->op != OP_EXTRACT) lower(&lowerer, insn);
    EACH (insn, found)
        if (insn->op == OP_PHI) finish_phi(&lowerer, insn);
    EACH (insn, found)
        if (insn->op == OP_EXTRACT) lower(&lowerer, insn);
    EACH (insn, found)
        if (!stays(insn)) insn_remove(insn);
    if (lowerer.unit)
        EACH_FUNCTION_INSN (insn, function)
            function->frame.has_vectors = function->frame.has_vectors || insn_names_vector(function, insn);
}
