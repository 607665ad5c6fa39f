/* Imports the intrinsics that work across lanes: reductions, rearrangements and masked accesses. */
#include "import/intrinsics.h"

static uint32_t input_lanes(const Use *use, unsigned index) {
    return type_lanes(built_type(use->builder, use->inputs[index]));
}
static Reg input_lane(const Use *use, unsigned index, uint32_t lane) {
    return import_lane(use->importer, use->inputs[index], lane);
}

/* A vector of the result's type, whose lane `at` is the expression. */
#define RETURN_LANES(use, at, ...)                                                                                     \
    do {                                                                                                               \
        RegVector lanes = {0};                                                                                         \
        for (uint32_t at = 0; at < type_lanes((use)->type); at++)                                                      \
            PUSH((use)->builder->function->scratch, lanes, __VA_ARGS__);                                               \
        return import_vector_of((use)->importer, type_element((use)->type), lanes);                                    \
    } while (0)

/* In order, which a floating reduction may demand. Such a one starts from its first input. */
static Reg reduce_with(Use *use, Reg (*combine)(Builder *, Opcode, Reg, Reg)) {
    unsigned last = use->intrinsic->input_count - 1;
    Reg result = last ? use->inputs[0] : 0;
    for (uint32_t at = 0; at < input_lanes(use, last); at++) {
        Reg lane = input_lane(use, last, at);
        result = result ? combine(use->builder, use->intrinsic->op, result, lane) : lane;
    }
    return result;
}

static Reg reduce(Use *use) {
    Builder *builder = use->builder;
    bool has_start = use->intrinsic->input_count > 1;
    if (has_start && !(LLVMGetFastMathFlags(use->call) & LLVMFastMathAllowReassoc))
        return reduce_with(use, build_binary);
    Reg result = reg_create(builder->function, use->type);
    build_insn(builder, OP_REDUCE,
               OPERANDS(operand_def(result), operand_use(use->inputs[has_start]),
                        operand_use(build_word(builder, use->intrinsic->op))));
    if (!has_start) return result;
    int64_t start, sign = sign_extend(sign_bit(type_bits(use->type)), type_bits(use->type));
    bool adds_nothing = use->intrinsic->op == OP_FADD && type_bits(use->type) <= 64 &&
                        reg_is_constant(builder->function, use->inputs[0], &start) &&
                        (start == sign || (!start && LLVMGetFastMathFlags(use->call) & LLVMFastMathNoSignedZeros));
    return adds_nothing ? result : build_binary(builder, use->intrinsic->op, use->inputs[0], result);
}
static Reg reduce_extreme(Use *use) { return reduce_with(use, build_float_extreme); }

static Reg partial_sum(Use *use, uint32_t lane) {
    Reg sum = input_lane(use, 0, lane);
    for (; lane < input_lanes(use, 1); lane += input_lanes(use, 0))
        sum = build_binary(use->builder, use->intrinsic->op, sum, input_lane(use, 1, lane));
    return sum;
}

static Reg partial_sums(Use *use) { RETURN_LANES(use, at, partial_sum(use, at)); }

static Reg first_set_lane(Use *use) {
    Builder *builder = use->builder;
    Reg index = reg_constant(builder->function, use->type, input_lanes(use, 0));
    for (uint32_t at = input_lanes(use, 0); at-- > 0;)
        index = build_select(builder, build_with(builder, OP_NE, input_lane(use, 0, at), 0),
                             build_constant_like(builder, index, at), index);
    return index;
}

static Reg last_active_lane(Use *use) {
    Reg value = use->inputs[2];
    for (uint32_t at = 0; at < input_lanes(use, 0); at++) {
        Reg is_on = input_lane(use, 1, at);
        value = build_select(use->builder, is_on, input_lane(use, 0, at), value);
    }
    return value;
}

static Reg active_lanes(Use *use) {
    Builder *builder = use->builder;
    Reg base = use->inputs[0], count = use->inputs[1];
    if (input_bits(use) > 32) {
        count = build_with(builder, OP_UMIN, build_unsigned_saturated(builder, OP_USUB_SAT, count, base),
                           type_lanes(use->type));
        base = build_word(builder, 0);
    }
    base = build_resize(builder, EXTEND_ZERO, TYPE_I32, base);
    return build_typed(builder, OP_LANE_MASK, use->type, base, build_resize(builder, EXTEND_ZERO, TYPE_I32, count), 0);
}

/* ---- Rearrangements ---- */

static Reg steps(Use *use) { RETURN_LANES(use, at, reg_constant(use->builder->function, type_element(use->type), at)); }
static Reg reversed(Use *use) { RETURN_LANES(use, at, input_lane(use, 0, input_lanes(use, 0) - 1 - at)); }
static Reg subvector(Use *use) { RETURN_LANES(use, at, input_lane(use, 0, at + constant_input(use, 1))); }

static Reg with_subvector(Use *use) {
    uint32_t first = constant_input(use, 2);
    RETURN_LANES(use, at, at - first < input_lanes(use, 1) ? input_lane(use, 1, at - first) : input_lane(use, 0, at));
}

/* The opcode says from which end of the first vector the offset counts. */
static Reg spliced(Use *use) {
    int64_t offset, count = type_lanes(use->type);
    if (!reg_is_constant(use->builder->function, use->inputs[2], &offset) || (uint64_t)offset > (uint64_t)count)
        fail(use->importer->diagnostics, "unsupported offset of a vector splice");
    if (use->intrinsic->op == OP_SUB) offset = count - offset;
    RETURN_LANES(use, at, input_lane(use, (at + offset) / count, (at + offset) % count));
}

static Reg interleaved(Use *use) {
    RETURN_LANES(use, at, input_lane(use, at % use->intrinsic->input_count, at / use->intrinsic->input_count));
}

static Reg alternate_lanes(Use *use, unsigned first) { RETURN_LANES(use, at, input_lane(use, 0, 2 * at + first)); }

static Reg deinterleaved(Use *use) {
    use->flag = alternate_lanes(use, 1);
    return alternate_lanes(use, 0);
}

/* ---- Masked accesses ---- */

/* `data` is what is stored, or what a load gives where the mask is off. `pointers` is one pointer or a vector. */
static Reg build_masked(Builder *builder, bool stores, Reg data, Reg pointers, Reg mask, MemoryFacts facts) {
    Function *function = builder->function;
    Type type = built_type(builder, data);
    bool is_scattered = type_lanes(built_type(builder, pointers));
    if (type_bits(type) % 8 && !is_scattered)
        fail(function->diagnostics, "unsupported masked access to lanes of %u bits", type_bits(type));
    Operand value = stores ? operand_use(data) : operand_def(reg_create(function, type)),
            zero = operand_use(build_word(builder, 0));
    Operand scattered[] = {value, zero, operand_use(pointers), operand_use(build_word(builder, type_bits(type))),
                           zero,  zero};
    Insn *access = is_scattered
                       ? build_insn(builder, stores ? OP_SCATTER : OP_GATHER, scattered, COUNT_OF(scattered) - stores)
                       : build_insn(builder, stores ? OP_STORE : OP_LOAD, OPERANDS(value, operand_use(pointers)));
    access->memory = arena_copy(function->arena, &facts, sizeof facts);
    if (!reg_equals(function, mask, -1)) insn_add_operand(function, access, operand_mask(mask));
    if (stores) return 0;
    return !insn_mask(access) || reg_equals(function, data, 0) || reg_def_if(function, data, OP_UNDEFINED)
               ? value.reg
               : build_select(builder, mask, value.reg, data);
}

/* The addresses of the lanes that are on, if those lie next to each other. */
static Reg packed_addresses(Use *use, Reg next, Reg mask, uint32_t size) {
    RegVector lanes = {0};
    for (uint32_t at = 0; at < type_lanes(built_type(use->builder, mask)); at++) {
        PUSH(use->builder->function->scratch, lanes, next);
        Reg is_on = import_lane(use->importer, mask, at);
        next = build_select(use->builder, is_on, build_with(use->builder, OP_ADD, next, size), next);
    }
    return import_vector_of(use->importer, TYPE_I32, lanes);
}

static Reg masked_access_with(Use *use, bool skips_gaps) {
    bool stores = use->intrinsic->op == OP_STORE;
    Reg data = use->inputs[stores ? 0 : 2], pointers = use->inputs[stores], mask = use->inputs[1 + stores];
    Type type = built_type(use->builder, data);
    uint32_t align = import_attribute_value(use->importer, use->call, 1 + stores, ATTRIBUTE_ALIGN);
    MemoryFacts facts =
        import_call_facts(use->importer, use->call, LLVMGetOperand(use->call, stores), type_bytes(type), align);
    if (skips_gaps && type_bits(type) % 8 == 0) {
        pointers = packed_addresses(use, pointers, mask, type_bits(type) / 8);
        facts.align = align_at(facts.align, type_bits(type) / 8);
    }
    return build_masked(use->builder, stores, data, pointers, mask, facts);
}

static Reg masked_access(Use *use) { return masked_access_with(use, false); }
static Reg packed_access(Use *use) { return masked_access_with(use, true); }

static Reg compressed(Use *use) {
    MemoryFacts facts = {.size = type_bytes(use->type), .align = 8}, lane = facts;
    Reg buffer = build_slot(use->builder, facts.size, facts.align);
    uint32_t size = type_bits(use->type) / 8;
    lane.align = align_at(facts.align, size);
    build_store(use->builder, OP_STORE, use->inputs[2], buffer, facts);
    build_masked(use->builder, true, use->inputs[0],
                 type_bits(use->type) % 8 ? buffer : packed_addresses(use, buffer, use->inputs[1], size),
                 use->inputs[1], lane);
    return build_load(use->builder, OP_LOAD, use->type, buffer, facts);
}

// clang-format off
#define ACROSS(name, import, inputs, opcode) ROW(name, import, inputs, .op = OP_##opcode, .spans_lanes = true)
#define MOVE(name, import, inputs) ACROSS(name, import, inputs, COPY)
#define REDUCE(name, opcode) ACROSS("vector.reduce." name, reduce, 1, opcode)
const Intrinsic vector_intrinsics[] = {
    REDUCE("add", ADD), REDUCE("mul", MUL), REDUCE("and", AND), REDUCE("or", OR), REDUCE("xor", XOR), REDUCE("smin", SMIN),
    REDUCE("smax", SMAX), REDUCE("umin", UMIN), REDUCE("umax", UMAX), REDUCE("fmin", FMIN), REDUCE("fmax", FMAX),
    ACROSS("vector.reduce.fadd", reduce, 2, FADD), ACROSS("vector.reduce.fminimum", reduce_extreme, 1, FMIN),
    ACROSS("vector.reduce.fmul", reduce, 2, FMUL), ACROSS("vector.reduce.fmaximum", reduce_extreme, 1, FMAX),
    ACROSS("vector.partial.reduce.add", partial_sums, 2, ADD), ACROSS("vector.partial.reduce.fadd", partial_sums, 2, FADD),
    MOVE("experimental.cttz.elts", first_set_lane, 1), MOVE("experimental.vector.extract.last.active", last_active_lane, 3),
    MOVE("get.active.lane.mask", active_lanes, 2), MOVE("stepvector", steps, 0), MOVE("vector.reverse", reversed, 1),
    MOVE("vector.extract", subvector, 2), MOVE("vector.insert", with_subvector, 3),
    ACROSS("vector.splice.left", spliced, 3, ADD), ACROSS("vector.splice.right", spliced, 3, SUB),
    MOVE("vector.interleave2", interleaved, 2), MOVE("vector.interleave3", interleaved, 3),
    MOVE("vector.interleave4", interleaved, 4), MOVE("vector.deinterleave2", deinterleaved, 1),
    ACROSS("masked.load", masked_access, 3, LOAD), ACROSS("masked.store", masked_access, 3, STORE),
    ACROSS("masked.gather", masked_access, 3, LOAD), ACROSS("masked.scatter", masked_access, 3, STORE),
    ACROSS("masked.expandload", packed_access, 3, LOAD), ACROSS("masked.compressstore", packed_access, 3, STORE),
    MOVE("experimental.vector.compress", compressed, 3), {.name = NULL},
};
// clang-format on
