/* Imports intrinsics: as one generic opcode, as a few, or as a call of the C library. */
#include "ir/importer.h"
#include "targets/target.h"

enum { MAX_INPUTS = 4 };

typedef struct Intrinsic Intrinsic;

typedef struct {
    Importer *importer;
    Builder *builder;
    const Intrinsic *intrinsic;
    LLVMValueRef call;
    Type type; /* of the first result */
    Reg inputs[MAX_INPUTS];
    Reg flag; /* a second result, if there is one */
} Use;

struct Intrinsic {
    const char *name;
    Reg (*import)(Use *use); /* returns the first result, or 0 */
    uint8_t input_count;
    Opcode op;
    Extension extension;
};

static unsigned input_bits(const Use *use) { return type_bits(built_type(use->builder, use->inputs[0])); }

static Reg nothing(Use *use) { return !use->type ? 0 : reg_constant(use->builder->function, use->type, 0); }

static Reg first_input(Use *use) { return use->inputs[0]; }

static Reg operation(Use *use) {
    return build_typed(use->builder, use->intrinsic->op, use->type, use->inputs[0], use->inputs[1], use->inputs[2]);
}

static Reg effect(Use *use) {
    const char *unsupported = use->builder->function->machine->unsupported_variadics;
    if (use->intrinsic->op == OP_VA_START && unsupported) fail(use->importer->diagnostics, "%s", unsupported);
    use->builder->function->frame.is_dynamic |= use->intrinsic->op == OP_STACK_RESTORE;
    build_insn(use->builder, use->intrinsic->op, &(Operand){.reg = use->inputs[0]}, use->intrinsic->input_count);
    return 0;
}

static Reg copy_argument_list(Use *use) {
    const char *unsupported = use->builder->function->machine->unsupported_variadics;
    if (unsupported) fail(use->importer->diagnostics, "%s", unsupported);
    MemoryFacts pointer = {.size = 4, .align = 4};
    build_store(use->builder, OP_STORE, build_load(use->builder, OP_LOAD, TYPE_I32, use->inputs[1], pointer),
                use->inputs[0], pointer);
    return 0;
}

/* The language allows 0 for a caller's. */
static Reg return_address(Use *use) {
    return reg_equals(use->builder->function, use->inputs[0], 0)
               ? build_typed(use->builder, OP_RETURN_ADDRESS, TYPE_I32, 0, 0, 0)
               : nothing(use);
}

static Reg unknown_size(Use *use) {
    bool wants_minimum = reg_equals(use->builder->function, use->inputs[1], -1);
    return reg_constant(use->builder->function, use->type, wants_minimum ? 0 : -1);
}

static Reg library_call(Use *use, const char *name) {
    return insn_result(build_library_call(use->builder, name, use->type, use->inputs, use->intrinsic->input_count,
                                          CONVENTION_DEFAULT));
}

static Reg math_call(Use *use) {
    return library_call(use, arena_format(use->builder->function->scratch, "%s%s", use->intrinsic->name,
                                          input_bits(use) == 32 ? "f" : ""));
}

/* The library takes an int. A greater exponent has the same effect as the greatest of those. */
static void make_exponent_word(Use *use) {
    Builder *builder = use->builder;
    Reg exponent = use->inputs[1];
    if (type_bits(built_type(builder, exponent)) > 32)
        exponent = build_with(builder, OP_SMIN, build_with(builder, OP_SMAX, exponent, INT32_MIN), INT32_MAX);
    use->inputs[1] = build_resize(builder, EXTEND_SIGN, TYPE_I32, exponent);
}

static Reg scale_by_power(Use *use) {
    make_exponent_word(use);
    return math_call(use);
}

/* The result's width, not the intrinsic's name, says whether it is the routine for long or for long long. */
static Reg round_to_integer(Use *use) {
    Type wanted = use->type;
    use->type = type_bits(wanted) > 32 ? TYPE_I64 : TYPE_I32;
    const char *stem = use->intrinsic->name + strspn(use->intrinsic->name, "l");
    const char *name = arena_format(use->builder->function->scratch, "%s%s%s", use->type == TYPE_I64 ? "ll" : "l", stem,
                                    input_bits(use) == 32 ? "f" : "");
    return build_resize(use->builder, EXTEND_SIGN, wanted, library_call(use, name));
}

static Reg integer_power(Use *use) {
    make_exponent_word(use);
    return library_call(use, input_bits(use) == 32 ? "__powisf2" : "__powidf2");
}

static Reg block_operation(Use *use) {
    Function *function = use->builder->function;
    MemoryFacts *facts = NEW_ARRAY(function->arena, MemoryFacts, 2);
    for (unsigned at = 0; at < (use->intrinsic->op == OP_MEMSET ? 1 : 2); at++) {
        LLVMAttributeRef align = import_attribute(use->call, at + 1, "align");
        facts[at] = import_memory_facts(use->importer, use->call, LLVMGetOperand(use->call, at), 0,
                                        align ? LLVMGetEnumAttributeValue(align) : 1);
        facts[at].is_volatile = !reg_equals(function, use->inputs[3], 0);
        facts[at].is_invariant &= at && !facts[at].is_volatile;
    }
    Reg second = build_resize(use->builder, EXTEND_ZERO, TYPE_I32, use->inputs[1]);
    Reg size = build_resize(use->builder, EXTEND_ZERO, TYPE_I32, use->inputs[2]);
    build_insn(use->builder, use->intrinsic->op,
               OPERANDS(operand_use(use->inputs[0]), operand_use(second), operand_use(size)))
        ->memory = facts;
    return 0;
}

/* The opcode says which way. Shifting in two steps gives 0, not any value, when the amount is 0. */
static Reg funnel_shift(Use *use) {
    Builder *builder = use->builder;
    Reg high = use->inputs[0], low = use->inputs[1];
    unsigned bits = input_bits(use);
    bool left = use->intrinsic->op == OP_SHL;
    if (bits == 1) return left ? high : low;
    Reg amount = build_resize(builder, EXTEND_ZERO, TYPE_I32, build_with(builder, OP_UREM, use->inputs[2], bits));
    if (high == low && (bits == 32 || bits == 64)) {
        if (left) amount = build_binary(builder, OP_SUB, build_constant_like(builder, amount, bits), amount);
        return build_binary(builder, OP_ROTATE_RIGHT, high, amount);
    }
    Reg rest = build_binary(builder, OP_SUB, build_constant_like(builder, amount, bits - 1), amount);
    Reg upper = build_binary(builder, OP_SHL, build_with(builder, OP_SHL, high, !left), left ? amount : rest);
    Reg lower = build_binary(builder, OP_LSHR, build_with(builder, OP_LSHR, low, left), left ? rest : amount);
    return build_binary(builder, OP_OR, upper, lower);
}

static Reg checked_sum(Use *use) {
    Builder *builder = use->builder;
    Reg left = use->inputs[0], right = use->inputs[1], result = build_binary(builder, use->intrinsic->op, left, right);
    bool adds = use->intrinsic->op == OP_ADD;
    if (use->intrinsic->extension == EXTEND_ZERO) {
        use->flag = adds ? build_binary(builder, OP_UGT, left, result) : build_binary(builder, OP_UGT, right, left);
        return result;
    }
    Reg changed = build_binary(builder, OP_XOR, left, result),
        unlike = build_binary(builder, OP_XOR, adds ? result : left, right);
    use->flag = build_is_negative(builder, build_binary(builder, OP_AND, changed, unlike));
    return result;
}

static Reg checked_product(Use *use) {
    Builder *builder = use->builder;
    Extension extension = use->intrinsic->extension;
    unsigned bits = input_bits(use);
    Type wide = bits <= 16 ? TYPE_I32 : bits <= 64 ? TYPE_I64 : type_integer(2 * bits);
    Reg left = build_resize(builder, extension, wide, use->inputs[0]),
        right = build_resize(builder, extension, wide, use->inputs[1]);
    Reg product = build_binary(builder, OP_MUL, left, right);
    use->flag = build_binary(builder, OP_NE, product, build_extend_within(builder, extension, product, bits));
    if (bits > 32 && bits <= 64) {
        Reg high = build_binary(builder, extension == EXTEND_SIGN ? OP_SMUL_HIGH : OP_UMUL_HIGH, left, right);
        Reg fill = extension == EXTEND_SIGN ? build_with(builder, OP_ASHR, product, 63)
                                            : build_constant_like(builder, high, 0);
        use->flag = build_binary(builder, OP_OR, use->flag, build_binary(builder, OP_NE, high, fill));
    }
    return build_resize(builder, extension, type_integer(bits), product);
}

static Reg unsigned_saturated(Use *use) {
    Builder *builder = use->builder;
    Reg left = use->inputs[0], right = use->inputs[1];
    Reg clamped = use->intrinsic->op == OP_ADD ? build_binary(builder, OP_UMIN, left, build_not(builder, right))
                                               : build_binary(builder, OP_UMAX, left, right);
    return build_binary(builder, use->intrinsic->op, clamped, right);
}

static Reg three_way_comparison(Use *use) {
    Builder *builder = use->builder;
    Reg greater = build_resize(builder, EXTEND_ZERO, use->type,
                               build_binary(builder, use->intrinsic->op, use->inputs[0], use->inputs[1]));
    Reg less = build_binary(builder, use->intrinsic->op, use->inputs[1], use->inputs[0]);
    return build_select(builder, less, build_constant_like(builder, greater, -1), greater);
}

/* The sign is taken before any conversion, which may change a NaN's. */
static Reg copy_sign(Use *use) {
    Builder *builder = use->builder;
    Reg giver = use->inputs[1];
    for (const Insn *conversion; (conversion = reg_def_if(builder->function, giver, OP_FCONVERT));)
        giver = insn_input(conversion, 0);
    giver = build_bits(builder, giver);
    unsigned bits = input_bits(use);
    Reg sign = build_resize(builder, EXTEND_ZERO, type_integer(bits),
                            build_with(builder, OP_LSHR, giver, type_bits(built_type(builder, giver)) - 1));
    Reg size = build_with(builder, OP_AND, build_bits(builder, use->inputs[0]), (int64_t)low_mask(bits - 1));
    return build_convert(builder, OP_BITCAST, use->type,
                         build_binary(builder, OP_OR, size, build_with(builder, OP_SHL, sign, bits - 1)));
}

/* Each class is a range of bit patterns; a NaN's sign is ignored. They are in the order of the mask. */
static Reg float_class(Use *use) {
    Builder *builder = use->builder;
    unsigned bits = input_bits(use);
    uint64_t sign = sign_bit(bits), normal = UINT64_C(1) << (bits == 32 ? 23 : 52), infinity = sign - normal,
             quiet = infinity + normal / 2;
    const uint64_t ranges[][2] = {{infinity + 1, quiet - 1},
                                  {quiet, sign - 1},
                                  {sign + infinity, sign + infinity},
                                  {sign + normal, sign + infinity - 1},
                                  {sign + 1, sign + normal - 1},
                                  {sign, sign},
                                  {0, 0},
                                  {1, normal - 1},
                                  {normal, infinity - 1},
                                  {infinity, infinity}};
    int64_t mask;
    reg_is_constant(builder->function, use->inputs[1], &mask);
    Reg pattern = build_bits(builder, use->inputs[0]), size = build_with(builder, OP_AND, pattern, (int64_t)(sign - 1));
    Reg result = reg_constant(builder->function, TYPE_I1, 0);
    for (unsigned at = 0; at < COUNT_OF(ranges); at++) {
        if (!(mask >> at & 1)) continue;
        Reg above = build_with(builder, OP_SUB, at < 2 ? size : pattern, (int64_t)ranges[at][0]);
        result = build_binary(builder, OP_OR, result,
                              build_with(builder, OP_ULE, above, (int64_t)(ranges[at][1] - ranges[at][0])));
    }
    return result;
}

// clang-format off
#define ROW(name_, import_, inputs, ...) {.name = (name_), .import = (import_), .input_count = (inputs), __VA_ARGS__}
#define OPERATION(name, inputs, opcode) ROW(name, operation, inputs, .op = OP_##opcode)
#define SPECIAL(name, import, inputs) ROW(name, import, inputs, .op = 0)
#define CHECKED(name, import, opcode, sign) ROW(name ".with.overflow", import, 2, .op = OP_##opcode, .extension = EXTEND_##sign)
#define MATH(name, inputs) SPECIAL(name, math_call, inputs)
static const Intrinsic intrinsics[] = {
    SPECIAL("lifetime.start", nothing, 0), SPECIAL("lifetime.end", nothing, 0), SPECIAL("assume", nothing, 0),
    SPECIAL("experimental.noalias.scope.decl", nothing, 0), SPECIAL("donothing", nothing, 0),
    SPECIAL("sideeffect", nothing, 0), SPECIAL("prefetch", nothing, 0), SPECIAL("var.annotation", nothing, 0),
    SPECIAL("invariant.start", nothing, 0), SPECIAL("invariant.end", nothing, 0), SPECIAL("is.constant", nothing, 0),
    SPECIAL("returnaddress", return_address, 1), SPECIAL("fake.use", nothing, 0), SPECIAL("objectsize", unknown_size, 2),
    SPECIAL("expect", first_input, 1), SPECIAL("expect.with.probability", first_input, 1),
    SPECIAL("annotation", first_input, 1), SPECIAL("ptr.annotation", first_input, 1),
    SPECIAL("launder.invariant.group", first_input, 1), SPECIAL("strip.invariant.group", first_input, 1),

    ROW("memcpy", block_operation, 4, .op = OP_MEMCPY), ROW("memmove", block_operation, 4, .op = OP_MEMMOVE),
    ROW("memset", block_operation, 4, .op = OP_MEMSET),
    ROW("va_start", effect, 1, .op = OP_VA_START), SPECIAL("va_copy", copy_argument_list, 2), SPECIAL("va_end", nothing, 0),
    OPERATION("stacksave", 0, STACK_SAVE), ROW("stackrestore", effect, 1, .op = OP_STACK_RESTORE),
    ROW("trap", effect, 0, .op = OP_TRAP), ROW("ubsantrap", effect, 0, .op = OP_TRAP),

    OPERATION("abs", 1, ABS), OPERATION("smin", 2, SMIN), OPERATION("smax", 2, SMAX), OPERATION("umin", 2, UMIN),
    OPERATION("umax", 2, UMAX), OPERATION("ctlz", 1, CLZ), OPERATION("cttz", 1, CTZ), OPERATION("ctpop", 1, POPCOUNT),
    OPERATION("bswap", 1, BSWAP), OPERATION("bitreverse", 1, BITREVERSE), OPERATION("ptrmask", 2, AND),
    OPERATION("sadd.sat", 2, SADD_SAT), OPERATION("ssub.sat", 2, SSUB_SAT),
    ROW("uadd.sat", unsigned_saturated, 2, .op = OP_ADD), ROW("usub.sat", unsigned_saturated, 2, .op = OP_SUB),
    ROW("fshl", funnel_shift, 3, .op = OP_SHL), ROW("fshr", funnel_shift, 3, .op = OP_LSHR),
    ROW("scmp", three_way_comparison, 2, .op = OP_SGT), ROW("ucmp", three_way_comparison, 2, .op = OP_UGT),
    CHECKED("sadd", checked_sum, ADD, SIGN), CHECKED("uadd", checked_sum, ADD, ZERO),
    CHECKED("ssub", checked_sum, SUB, SIGN), CHECKED("usub", checked_sum, SUB, ZERO),
    CHECKED("smul", checked_product, MUL, SIGN), CHECKED("umul", checked_product, MUL, ZERO),

    OPERATION("fabs", 1, FABS), OPERATION("sqrt", 1, FSQRT), OPERATION("fma", 3, FMA), OPERATION("fmuladd", 3, FMULADD),
    OPERATION("minnum", 2, FMIN), OPERATION("maxnum", 2, FMAX), OPERATION("floor", 1, FFLOOR), OPERATION("ceil", 1, FCEIL),
    OPERATION("trunc", 1, FTRUNC), OPERATION("round", 1, FROUND), OPERATION("roundeven", 1, FROUNDEVEN),
    OPERATION("rint", 1, FRINT), OPERATION("nearbyint", 1, FNEARBYINT),
    SPECIAL("copysign", copy_sign, 2), SPECIAL("is.fpclass", float_class, 2), SPECIAL("powi", integer_power, 2),
    MATH("sin", 1), MATH("cos", 1), MATH("tan", 1), MATH("asin", 1), MATH("acos", 1), MATH("atan", 1), MATH("atan2", 2),
    MATH("sinh", 1), MATH("cosh", 1), MATH("tanh", 1), MATH("exp", 1), MATH("exp2", 1), MATH("exp10", 1), MATH("log", 1),
    MATH("log2", 1), MATH("log10", 1), MATH("pow", 2), SPECIAL("ldexp", scale_by_power, 2),
    SPECIAL("lround", round_to_integer, 1), SPECIAL("llround", round_to_integer, 1),
    SPECIAL("lrint", round_to_integer, 1), SPECIAL("llrint", round_to_integer, 1),
};
// clang-format on

static const Intrinsic *find_intrinsic(const char *name) {
    for (size_t at = 0; at < COUNT_OF(intrinsics); at++)
        if (!strcmp(intrinsics[at].name, name + strlen("llvm."))) return &intrinsics[at];
    return NULL;
}

static Reg import_by_lanes(Use *use) {
    Importer *importer = use->importer;
    RegVector values = {0}, flags = {0};
    for (uint32_t at = 0; at < type_lanes(use->type); at++) {
        Use lane = *use;
        lane.type = type_element(use->type);
        for (unsigned input = 0; input < use->intrinsic->input_count; input++)
            lane.inputs[input] = import_lane(importer, use->inputs[input], at);
        PUSH(importer->function->scratch, values, use->intrinsic->import(&lane));
        if (lane.flag) PUSH(importer->function->scratch, flags, lane.flag);
    }
    use->flag = flags.count ? import_vector_of(importer, flags) : 0;
    return import_vector_of(importer, values);
}

static int by_name(const void *name, const void *row) { return strcmp(name, ((const TargetIntrinsic *)row)->name); }

/* The size of a pointer's element type, where the call gives one, follows that pointer as an input. */
static RegVector import_target_intrinsic(Importer *importer, LLVMValueRef call, const TargetIntrinsic *intrinsic) {
    Function *function = importer->function;
    RegVector results = import_new_registers(importer, LLVMTypeOf(call));
    OperandVector operands = {0};
    EACH (reg, results) PUSH(function->scratch, operands, operand_def(reg));
    for (unsigned at = 0; at < LLVMGetNumArgOperands(call); at++) {
        LLVMAttributeRef element = import_attribute(call, at + 1, "elementtype");
        PUSH(function->scratch, operands, operand_use(import_operand(importer, call, at)));
        int64_t size =
            element ? (int64_t)llvm_allocation_size(importer->source, LLVMGetTypeAttributeValue(element)) : 0;
        if (element) PUSH(function->scratch, operands, operand_use(reg_constant(function, TYPE_I32, size)));
    }
    PUSH(function->scratch, operands,
         operand_use(reg_constant(function, TYPE_I32, intrinsic - target_of(function)->intrinsics->rows)));
    build_insn(&importer->builder, intrinsic->has_effects ? OP_INTRINSIC_EFFECT : OP_INTRINSIC, operands.items,
               operands.count);
    return results;
}

/* The C API gives a name without type suffixes only for an intrinsic that has none. */
static const char *name_without_suffixes(Importer *importer, const char *full_name, unsigned id) {
    char *name = arena_format(importer->function->scratch, "%s", full_name);
    for (char *dot; (dot = strrchr(name, '.')) && LLVMLookupIntrinsicID(name, dot - name) == id;) *dot = '\0';
    return name;
}

RegVector import_intrinsic(Importer *importer, LLVMValueRef call, LLVMValueRef callee) {
    size_t length;
    unsigned id = LLVMGetIntrinsicID(callee);
    const char *full_name = LLVMGetValueName2(callee, &length),
               *name = id ? name_without_suffixes(importer, full_name, id) : "llvm.";
    const IntrinsicTable *table = target_of(importer->function)->intrinsics;
    const TargetIntrinsic *own = bsearch(name, table->rows, table->count, sizeof *own, by_name);
    if (own) return import_target_intrinsic(importer, call, own);
    RegVector results;
    if (import_vector_intrinsic(importer, call, name, &results)) return results;
    Use use = {.importer = importer, .builder = &importer->builder, .call = call, .intrinsic = find_intrinsic(name)};
    if (!use.intrinsic) fail(importer->diagnostics, "unsupported intrinsic '%s'", full_name);
    for (unsigned at = 0; at < use.intrinsic->input_count; at++) use.inputs[at] = import_operand(importer, call, at);
    FieldVector fields = import_fields(importer, LLVMTypeOf(call));
    use.type = fields.count ? fields.items[0].type : TYPE_NONE;
    Reg result = type_lanes(use.type) && use.intrinsic->import != operation ? import_by_lanes(&use)
                                                                            : use.intrinsic->import(&use);
    return import_list(importer, (Reg[]){result, use.flag}, !!result + !!use.flag);
}
