/* Complex arithmetic. Source code takes real and imaginary parts out of their pairs, works on them apart and weaves
 * them together again; `vcadd`, `vcmul` and `vcmla` work on the pairs. Each lane keeps its own operations and their
 * order, and a product fuses with a sum only where the IR allows that. */
#include "lower/vector/lane_sources.h"
#include "targets/thumb/thumb.h"

enum { REAL, IMAGINARY, STEP_BUDGET = 256, VECTOR_BITS = 128 };

typedef struct {
    Reg reg;
    bool is_negated;
} Signed;

/* A product, added to `rest` unless that has no register. */
typedef struct {
    Reg factors[2];
    bool is_negated;
    Signed rest;
} Product;

typedef struct {
    Builder builder;
    Type type;      /* of one register */
    uint32_t first; /* the first pair in that register */
    uint32_t steps_left, complex_count;
} Matcher;

static Reg build_pairs(Matcher *matcher, Signed real, Signed imaginary);

static Signed signed_value(const Function *function, Reg reg, bool is_negated) {
    for (const Insn *def; (def = reg_def_if(function, reg, OP_FNEG)); reg = insn_input(def, 0))
        is_negated = !is_negated;
    return (Signed){reg, is_negated};
}

static Reg build_plain_pairs(Matcher *matcher, Reg real, Reg imaginary) {
    const Function *function = matcher->builder.function;
    return build_pairs(matcher, signed_value(function, real, false), signed_value(function, imaginary, false));
}

/* The pairs that these are one part of, if they lie in order in one vector; else a Source without a value. */
static Source pairs_around(const Matcher *matcher, Reg reg, unsigned part) {
    const Function *function = matcher->builder.function;
    Source start = source_of_lane(function, reg, matcher->first);
    uint32_t lanes = type_lanes(matcher->type);
    if (!start.value || start.lane % lanes != part ||
        start.lane - part + lanes > type_lanes(reg_type(function, start.value)))
        return (Source){0};
    for (uint32_t pair = 1; pair < lanes / 2; pair++) {
        Source next = source_of_lane(function, reg, matcher->first + pair);
        if (next.value != start.value || next.lane != start.lane + 2 * pair) return (Source){0};
    }
    return (Source){start.value, start.lane - part};
}

static Operand lane_operand(Reg vector, uint32_t lane) {
    return (Operand){.kind = OPERAND_REG, .reg = vector, .value = lane};
}

static Reg build_slice(Matcher *matcher, Source pairs) {
    if (!pairs.value || built_type(&matcher->builder, pairs.value) == matcher->type) return pairs.value;
    Operand operands[1 + VECTOR_BITS / 8] = {operand_def(reg_create(matcher->builder.function, matcher->type))};
    for (uint32_t lane = 0; lane < type_lanes(matcher->type); lane++)
        operands[1 + lane] = lane_operand(pairs.value, pairs.lane + lane);
    return insn_result(build_insn(&matcher->builder, OP_VECTOR, operands, 1 + type_lanes(matcher->type)));
}

static Reg build_complex(Matcher *matcher, const char *name, Reg first, Reg second, Reg third, Reg fourth) {
    Operand operands[] = {operand_def(reg_create(matcher->builder.function, matcher->type)), operand_use(first),
                          operand_use(second), operand_use(third), operand_use(fourth)};
    matcher->complex_count++;
    return insn_result(build_named_intrinsic(&matcher->builder, name, operands, 4 + !!fourth));
}

/* ---- Products ---- */

static Product product_of(const Function *function, const Insn *insn, bool is_negated, Signed rest) {
    Signed first = signed_value(function, insn_input(insn, 0), is_negated),
           second = signed_value(function, insn_input(insn, 1), first.is_negated);
    return (Product){{first.reg, second.reg}, second.is_negated, rest};
}

/* The ways in which a value is a product and a rest. Negating a sum is not negating its terms, if they cancel. */
static uint32_t find_products(const Function *function, Signed value, Product found[2]) {
    const Insn *def = reg_def(function, value.reg);
    uint32_t count = 0;
    if (def->op == OP_FMUL) found[count++] = product_of(function, def, value.is_negated, (Signed){0});
    if (value.is_negated) return count;
    if (def->op == OP_FMA || def->op == OP_FMULADD)
        found[count++] = product_of(function, def, false, signed_value(function, insn_input(def, 2), false));
    if ((def->op != OP_FADD && def->op != OP_FSUB) || !(def->flags & INSN_CONTRACTS)) return count;
    Signed terms[] = {signed_value(function, insn_input(def, 0), false),
                      signed_value(function, insn_input(def, 1), def->op == OP_FSUB)};
    for (unsigned side = 0; side < 2; side++) {
        const Insn *product = reg_def_if(function, terms[side].reg, OP_FMUL);
        if (product && product->flags & INSN_CONTRACTS)
            found[count++] = product_of(function, product, terms[side].is_negated, terms[!side]);
    }
    return count;
}

/* Half of a complex multiplication: one part of the first number, times both parts of the second. */
typedef struct {
    Reg shared, others[2];
    unsigned quarter_turns;
    Signed rests[2];
} HalfProduct;

static bool find_half(const Product *real, const Product *imaginary, HalfProduct *half) {
    unsigned is_crossed = real->is_negated != imaginary->is_negated;
    if (!real->rest.reg != !imaginary->rest.reg) return false;
    for (unsigned one = 0; one < 2; one++)
        for (unsigned other = 0; other < 2; other++) {
            if (real->factors[one] != imaginary->factors[other]) continue;
            *half = (HalfProduct){
                real->factors[one], {0}, 2 * imaginary->is_negated + is_crossed, {real->rest, imaginary->rest}};
            half->others[is_crossed] = real->factors[!one];
            half->others[!is_crossed] = imaginary->factors[!other];
            return true;
        }
    return false;
}

static uint32_t find_halves(const Function *function, Signed real, Signed imaginary, HalfProduct found[4]) {
    Product reals[2], imaginaries[2];
    uint32_t real_count = find_products(function, real, reals),
             imaginary_count = find_products(function, imaginary, imaginaries), count = 0;
    for (uint32_t one = 0; one < real_count; one++)
        for (uint32_t other = 0; other < imaginary_count; other++)
            count += find_half(&reals[one], &imaginaries[other], &found[count]);
    return count;
}

/* A number that was computed has its other part in the other half of the multiplication. */
static Reg build_first_factor(Matcher *matcher, const HalfProduct *half, const HalfProduct *other) {
    unsigned part = half->quarter_turns % 2;
    Reg loaded = build_slice(matcher, pairs_around(matcher, half->shared, part));
    if (loaded || !other || other->quarter_turns % 2 == part) return loaded;
    return build_plain_pairs(matcher, (part ? other : half)->shared, (part ? half : other)->shared);
}

static Reg build_half_product(Matcher *matcher, const HalfProduct *half, const HalfProduct *other, Reg sum) {
    Reg first = build_first_factor(matcher, half, other),
        second = first ? build_plain_pairs(matcher, half->others[REAL], half->others[IMAGINARY]) : 0,
        turns = build_word(&matcher->builder, half->quarter_turns);
    if (!second) return 0;
    return sum ? build_complex(matcher, "llvm.arm.mve.vcmlaq", turns, sum, first, second)
               : build_complex(matcher, "llvm.arm.mve.vcmulq", turns, first, second, 0);
}

static Reg build_onto_rest(Matcher *matcher, const HalfProduct *half, const HalfProduct *other) {
    if (!half->rests[REAL].reg) return build_half_product(matcher, half, other, 0);
    Reg sum = build_pairs(matcher, half->rests[REAL], half->rests[IMAGINARY]);
    return sum ? build_half_product(matcher, half, other, sum) : 0;
}

static Reg build_product(Matcher *matcher, const HalfProduct *last) {
    HalfProduct earlier[4];
    uint32_t count = last->rests[REAL].reg
                         ? find_halves(matcher->builder.function, last->rests[REAL], last->rests[IMAGINARY], earlier)
                         : 0;
    for (uint32_t at = 0; at < count; at++) {
        Reg sum = build_onto_rest(matcher, &earlier[at], last),
            whole = sum ? build_half_product(matcher, last, &earlier[at], sum) : 0;
        if (whole) return whole;
    }
    return build_onto_rest(matcher, last, NULL);
}

/* ---- Sums ---- */

static bool is_sum(const Insn *insn) { return insn->op == OP_ADD || insn->op == OP_FADD; }
static bool is_difference(const Insn *insn) { return insn->op == OP_SUB || insn->op == OP_FSUB; }

/* Both parts do the same, or the second number is turned by a quarter before it is added. */
static Reg build_sum(Matcher *matcher, const Insn *real, const Insn *imaginary) {
    if (!(is_sum(real) || is_difference(real)) || !(is_sum(imaginary) || is_difference(imaginary))) return 0;
    bool is_turned = real->op != imaginary->op;
    for (unsigned order = 0; order < (is_sum(real) || is_sum(imaginary) ? 2u : 1u); order++) {
        unsigned one = order && is_sum(real), other = order && !one;
        Reg parts[] = {insn_input(real, !one), insn_input(imaginary, !other)};
        Reg first = build_plain_pairs(matcher, insn_input(real, one), insn_input(imaginary, other)),
            second = first ? build_plain_pairs(matcher, parts[is_turned], parts[!is_turned]) : 0;
        if (!second) continue;
        if (!is_turned) return build_binary(&matcher->builder, real->op, first, second);
        return build_complex(matcher, "llvm.arm.mve.vcaddq", build_word(&matcher->builder, 1),
                             build_word(&matcher->builder, is_sum(real)), first, second);
    }
    return 0;
}

/* One register of pairs, or 0. What a failed attempt has built is dead. */
static Reg build_pairs(Matcher *matcher, Signed real, Signed imaginary) {
    const Function *function = matcher->builder.function;
    if (!matcher->steps_left) return 0;
    matcher->steps_left--;
    uint32_t complex_count = matcher->complex_count;
    HalfProduct halves[4];
    for (uint32_t at = 0, count = find_halves(function, real, imaginary, halves); at < count; at++) {
        Reg product = build_product(matcher, &halves[at]);
        if (product) return product;
        matcher->complex_count = complex_count;
    }
    if (real.is_negated != imaginary.is_negated) return 0;
    Source one = pairs_around(matcher, real.reg, REAL), other = pairs_around(matcher, imaginary.reg, IMAGINARY);
    Reg pairs = one.value && one.value == other.value && one.lane == other.lane
                    ? build_slice(matcher, one)
                    : build_sum(matcher, reg_def(function, real.reg), reg_def(function, imaginary.reg));
    return pairs && real.is_negated ? build_unary(&matcher->builder, OP_FNEG, pairs) : pairs;
}

/* ---- Weavings ---- */

static bool find_woven(const Function *function, Reg woven, Reg parts[2]) {
    for (uint32_t lane = 0; lane < type_lanes(reg_type(function, woven)); lane++) {
        Source source = source_of_lane(function, woven, lane);
        if (lane < 2) parts[lane] = source.value;
        if (!source.value || source.value != parts[lane % 2] || source.lane != lane / 2) return false;
    }
    return type_lanes(reg_type(function, parts[REAL])) && type_lanes(reg_type(function, parts[IMAGINARY]));
}

static bool has_complex_forms(const Function *function, Type type) {
    Type element = type_element(type);
    if (type_total_bits(type) % VECTOR_BITS) return false;
    if (element == TYPE_F16 || element == TYPE_F32) return function->machine->features & FEATURE_MVE_FLOAT;
    return element == TYPE_I8 || element == TYPE_I16 || element == TYPE_I32;
}

static void combine_weaving(Function *function, Insn *insn) {
    Type type = reg_type(function, insn_result(insn));
    Reg parts[2];
    if (!has_complex_forms(function, type) || !find_woven(function, insn_result(insn), parts)) return;
    Matcher matcher = {builder_before(function, insn), type_vector(type_element(type), VECTOR_BITS / type_bits(type)),
                       0, 0, 0};
    Operand *operands = arena_copy(function->scratch, insn->operands, insn->count * sizeof *operands);
    uint32_t lanes = type_lanes(matcher.type);
    for (uint32_t start = 0; start < type_lanes(type); start += lanes) {
        matcher.first = start / 2;
        matcher.steps_left = STEP_BUDGET;
        Reg slice = build_plain_pairs(&matcher, parts[REAL], parts[IMAGINARY]);
        if (!slice || !matcher.complex_count) return;
        for (uint32_t lane = 0; lane < lanes; lane++) operands[1 + start + lane] = lane_operand(slice, lane);
    }
    insn_rewrite(function, insn, OP_VECTOR, operands, insn->count);
}

void thumb_combine_complex(Function *function) {
    if (!function->names_vectors) return;
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == OP_VECTOR) combine_weaving(function, insn);
}
