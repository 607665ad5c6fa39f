/* Adds up runs of terms over neighbouring bytes, a word at a time, plain totals of halfwords, and dual products. */
#include "opt/pack/rules.h"
#include "targets/thumb/thumb.h"

enum { WORD_BYTES = 4, BOTH_HALVES = 0x10001 };

static Reg build_packed(Builder *builder, const char *name, Reg first, Reg second, Reg third) {
    Reg result = reg_create(builder->function, TYPE_I32);
    Operand operands[] = {operand_def(result), operand_use(first), operand_use(second), operand_use(third)};
    build_named_intrinsic(builder, name, operands, 2 + !!second + !!third);
    return result;
}

/* The word that lies so many above an element. Twins are loaded once. */
static Reg fetch(RunSite *site, const Element *lowest, unsigned index) {
    uint64_t *known =
        map_at(site->builder.function->scratch, &site->fetched, key_of_pair(index, insn_result(lowest->load)));
    const MemoryFacts *wanted = lowest->load->memory;
    MemoryFacts facts = facts_around(wanted, WORD_BYTES, MIN(wanted->align, WORD_BYTES));
    if (!*known)
        *known = build_load(&site->builder, OP_LOAD, TYPE_I32,
                            build_with(&site->builder, OP_ADD, insn_input(lowest->load, 0), index * WORD_BYTES), facts);
    return *known;
}

/* The even or the odd bytes of a word, as two halfwords. */
static Reg widen(Builder *builder, const Element *element, Reg word, bool is_odd) {
    if (element_bytes(element) == 2) return word;
    return build_packed(builder, element->load->op == OP_LOAD_S8 ? "llvm.arm.sxtb16" : "llvm.arm.uxtb16",
                        is_odd ? build_with(builder, OP_ROTATE_RIGHT, word, 8) : word, 0, 0);
}

static Reg add_products(Builder *builder, Reg sum, Reg first, Reg second) {
    return build_packed(builder, sum ? "llvm.arm.smlad" : "llvm.arm.smuad", first, second, sum);
}

static Reg add_distances(Builder *builder, Reg sum, Reg first, Reg second) {
    return build_packed(builder, sum ? "llvm.arm.usada8" : "llvm.arm.usad8", first, second, sum);
}

static Reg add_elements(Builder *builder, Reg sum, const Element *element, Reg word) {
    if (element->load->op == OP_LOAD_U8) return add_distances(builder, sum, word, build_word(builder, 0));
    for (unsigned odd = 0; odd < 2 / element_bytes(element); odd++)
        sum = add_products(builder, sum, widen(builder, element, word, odd), build_word(builder, BOTH_HALVES));
    return sum;
}

/* A bias on one factor adds its product with the total of the others. */
static Reg add_run(RunSite *site, const Run *run, Type type, Reg sum) {
    Builder *builder = &site->builder;
    const Element *sides = run->first.sides;
    Reg total = 0, bias = sides[0].bias | sides[1].bias;
    unsigned plain = !sides[1].bias;
    (void)type;
    for (unsigned at = 0; at < run->length * element_bytes(sides) / WORD_BYTES; at++) {
        Reg words[] = {fetch(site, &sides[0], at), fetch(site, &sides[1], at)};
        if (run->first.kind == TERM_DISTANCE) sum = add_distances(builder, sum, words[0], words[1]);
        if (run->first.kind == TERM_ELEMENT) sum = add_elements(builder, sum, sides, words[0]);
        for (unsigned odd = 0; run->first.kind == TERM_PRODUCT && odd < 2; odd++)
            sum = add_products(builder, sum, widen(builder, &sides[0], words[0], odd),
                               widen(builder, &sides[1], words[1], odd));
        if (bias) total = add_elements(builder, total, &sides[plain], words[plain]);
    }
    return bias ? add_to(builder, sum, build_binary(builder, OP_MUL, total, bias)) : sum;
}

static unsigned group_of(const Function *function, const Summand *term, Type type, int direction) {
    bool is_of_bytes = element_bytes(&term->sides[0]) == 1 && element_bytes(&term->sides[1]) == 1;
    if (!(function->machine->features & FEATURE_DSP) || !function->machine->allows_unaligned) return 0;
    if (type != TYPE_I32 || direction < 0 || (!is_of_bytes && term->kind != TERM_ELEMENT)) return 0;
    return WORD_BYTES / element_bytes(term->sides);
}

static Reg add_dual(Builder *builder, const Dual *dual, Type type, Reg sum) {
    const char *kind = type == TYPE_I64  ? (dual->subtracts ? "lsld" : "lald")
                       : sum             ? (dual->subtracts ? "lsd" : "lad")
                       : dual->subtracts ? "usd"
                                         : "uad";
    Function *function = builder->function;
    if (!sum && type == TYPE_I64) sum = reg_constant(function, type, 0);
    Operand operands[] = {operand_def(reg_create(function, type)), operand_use(dual->words[0]),
                          operand_use(dual->words[1]), operand_use(sum)};
    const char *name = arena_format(function->scratch, "llvm.arm.sm%s%s", kind, dual->is_crossed ? "x" : "");
    return insn_result(build_named_intrinsic(builder, name, operands, sum ? 4 : 3));
}

const PackRules thumb_packing = {group_of, add_run, add_dual, FEATURE_DSP, .orders_products = true};
