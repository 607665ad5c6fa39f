/* Adds up runs of terms over neighbouring bytes, a word at a time, and plain totals of halfwords. sums.c has the products
 * of halfwords. */
#include "opt/loop/packed_sums.h"
#include "targets/thumb/thumb.h"

enum { WORD_BYTES = 4, BOTH_HALVES = 0x10001 };

static Reg build_packed(Builder *builder, const char *name, Reg first, Reg second, Reg third) {
    Reg result = reg_create(builder->function, TYPE_I32);
    Operand operands[] = {operand_def(result), operand_use(first), operand_use(second), operand_use(third)};
    build_named_intrinsic(builder, name, operands, 2 + !!second + !!third);
    return result;
}

/* The word that lies so many above an element. Twins are loaded once. */
static Reg fetch(Packer *packer, const Element *lowest, unsigned index) {
    uint64_t *known =
        map_at(packer->function->scratch, &packer->fetched, key_of_pair(index, insn_result(lowest->load)));
    const MemoryFacts *wanted = lowest->load->memory;
    MemoryFacts facts = {.object_kind = wanted->object_kind,
                         .object = wanted->object,
                         .size = WORD_BYTES,
                         .align = MIN(wanted->align, WORD_BYTES),
                         .living = wanted->living};
    if (!*known)
        *known =
            build_load(&packer->builder, OP_LOAD, TYPE_I32,
                       build_with(&packer->builder, OP_ADD, insn_input(lowest->load, 0), index * WORD_BYTES), facts);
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
static Reg add_run(Packer *packer, const Run *run, Type type, Reg sum) {
    Builder *builder = &packer->builder;
    const Element *sides = run->first.sides;
    Reg total = 0, bias = sides[0].bias | sides[1].bias;
    unsigned plain = !sides[1].bias;
    (void)type;
    for (unsigned at = 0; at < run->length * element_bytes(sides) / WORD_BYTES; at++) {
        Reg words[] = {fetch(packer, &sides[0], at), fetch(packer, &sides[1], at)};
        if (run->first.kind == TERM_DISTANCE) sum = add_distances(builder, sum, words[0], words[1]);
        if (run->first.kind == TERM_ELEMENT) sum = add_elements(builder, sum, sides, words[0]);
        for (unsigned odd = 0; run->first.kind == TERM_PRODUCT && odd < 2; odd++)
            sum = add_products(builder, sum, widen(builder, &sides[0], words[0], odd),
                               widen(builder, &sides[1], words[1], odd));
        if (bias) total = add_elements(builder, total, &sides[plain], words[plain]);
    }
    return bias ? add_to(builder, sum, build_binary(builder, OP_MUL, total, bias)) : sum;
}

static unsigned group_of(const Summand *term, Type type, int direction) {
    bool is_of_bytes = element_bytes(&term->sides[0]) == 1 && element_bytes(&term->sides[1]) == 1;
    if (type != TYPE_I32 || direction < 0 || (!is_of_bytes && term->kind != TERM_ELEMENT)) return 0;
    return WORD_BYTES / element_bytes(term->sides);
}

void thumb_pack_sums(Function *function) {
    if (function->machine->features & FEATURE_DSP && function->machine->allows_unaligned)
        pack_sums(function, &(SumRules){group_of, add_run});
}
