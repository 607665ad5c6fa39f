/* Imports the intrinsics that work across lanes: reductions, rearrangements and masked accesses. */
#include "ir/intrinsics.h"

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
        return import_vector_of((use)->importer, lanes);                                                               \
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

static Reg reduce(Use *use) { return reduce_with(use, build_binary); }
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
    Reg left =
        build_binary(builder, OP_SUB, build_binary(builder, OP_UMAX, use->inputs[1], use->inputs[0]), use->inputs[0]);
    RETURN_LANES(use, at, build_with(builder, OP_UGT, left, at));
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

/* ---- Masked accesses. A lane that is off accesses a spare stack slot, so no branch is needed. ---- */

typedef struct {
    Reg data, pointers, mask; /* `pointers` is one pointer or a vector of them */
    uint32_t align;
    bool stores, skips_gaps;
} MaskedAccess;

static Reg build_masked(Use *use, MaskedAccess access) {
    Importer *importer = use->importer;
    Builder *builder = use->builder;
    Type type = built_type(builder, access.data), element = type_element(type);
    uint32_t size = type_bytes(element);
    bool is_gather = type_lanes(built_type(builder, access.pointers));
    if (type_bits(type) % 8 && !is_gather)
        fail(importer->diagnostics, "unsupported masked access to lanes of %u bits", type_bits(type));
    Reg spare = build_slot(builder, size, 8), next = access.pointers;
    RegVector lanes = {0};
    for (uint32_t at = 0; at < type_lanes(type); at++) {
        uint32_t offset = is_gather || access.skips_gaps ? 0 : at * size;
        Reg is_on = import_lane(importer, access.mask, at), value = import_lane(importer, access.data, at);
        Reg address =
            build_select(builder, is_on, build_with(builder, OP_ADD, import_lane(importer, next, at), offset), spare);
        MemoryFacts facts = {.size = size, .align = align_at(MIN(access.align, 8), access.skips_gaps ? size : offset)};
        if (access.stores) build_store(builder, OP_STORE, value, address, facts);
        else
            PUSH(builder->function->scratch, lanes,
                 build_select(builder, is_on, build_load(builder, OP_LOAD, element, address, facts), value));
        if (access.skips_gaps) next = build_select(builder, is_on, build_with(builder, OP_ADD, next, size), next);
    }
    return access.stores ? 0 : import_vector_of(importer, lanes);
}

static Reg masked_access_with(Use *use, bool skips_gaps) {
    bool stores = use->intrinsic->op == OP_STORE;
    LLVMAttributeRef align = import_attribute(use->call, 1 + stores, "align");
    return build_masked(use, (MaskedAccess){use->inputs[stores ? 0 : 2], use->inputs[stores], use->inputs[1 + stores],
                                            align ? LLVMGetEnumAttributeValue(align) : 1, stores, skips_gaps});
}

static Reg masked_access(Use *use) { return masked_access_with(use, false); }
static Reg packed_access(Use *use) { return masked_access_with(use, true); }

static Reg compressed(Use *use) {
    MemoryFacts facts = {.size = type_bytes(use->type), .align = 8};
    Reg buffer = build_slot(use->builder, facts.size, facts.align);
    build_store(use->builder, OP_STORE, use->inputs[2], buffer, facts);
    build_masked(use, (MaskedAccess){use->inputs[0], buffer, use->inputs[1], facts.align, true, true});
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
