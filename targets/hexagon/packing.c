/* Adds up runs of terms over neighbouring bytes or halfwords. The elements are fetched eight bytes at a time, from the aligned
 * blocks that hold them, so no load touches a block that the source does not. One instruction then adds four or eight terms. */
#include "ir/cfg.h"
#include "opt/pack/rules.h"
#include "targets/hexagon/hexagon.h"

enum { BLOCK_BYTES = 8, MOST_BLOCKS = MOST_ADDENDS / 4 };

static Reg build_packed(Builder *builder, const char *name, Type type, Reg first, Reg second, Reg third) {
    Function *function = builder->function;
    Reg result = reg_create(function, type);
    Operand operands[] = {operand_def(result), operand_use(first), operand_use(second), operand_use(third)};
    build_named_intrinsic(builder, arena_format(function->scratch, "llvm.hexagon.%s", name), operands,
                          2 + !!second + !!third);
    return result;
}

static bool keeps_alignment(Affine step) {
    uint32_t bits = step.constant;
    for (uint32_t at = 0; at < step.count; at++) bits |= step.terms[at].scale;
    return step.is_known && bits % BLOCK_BYTES == 0;
}

/* The aligned block that holds the byte `offset` on from an address. With a step, `phase` is the first trip's address. */
static Reg block_address(RunSite *site, Reg phase, Reg step, int offset) {
    Function *function = site->builder.function;
    Builder outside = builder_at_end(function, site->loop.preheader), *builder = step ? &outside : &site->builder;
    Reg aligned = build_with(builder, OP_AND, build_with(builder, OP_ADD, phase, offset), -BLOCK_BYTES);
    if (!step) return aligned;
    Builder latch = builder_at_end(function, site->loop.latch);
    Insn *phi = phi_create(function, site->loop.loop->header, reg_create(function, TYPE_I32));
    phi_add(function, phi, aligned, site->loop.preheader);
    phi_add(function, phi, build_binary(&latch, OP_ADD, insn_result(phi), step), site->loop.latch);
    return insn_result(phi);
}

static Reg *fetch(RunSite *site, const Element *lowest, unsigned count) {
    Builder *builder = &site->builder;
    uint64_t *known =
        map_at(site->builder.function->scratch, &site->fetched, key_of_pair(count, insn_result(lowest->load)));
    if (*known) return (Reg *)(uintptr_t)*known;
    Reg *blocks = NEW_ARRAY(site->builder.function->scratch, Reg, count + 1), address = insn_input(lowest->load, 0);
    *known = (uintptr_t)blocks;
    const MemoryFacts *wanted = lowest->load->memory;
    MemoryFacts facts = facts_around(wanted, BLOCK_BYTES, BLOCK_BYTES);
    bool is_aligned = wanted->align >= BLOCK_BYTES;
    Affine start = affine_start(&site->loop, lowest->address), stride = affine_step(&site->loop, lowest->address);
    Reg step = !is_aligned && start.is_known && keeps_alignment(stride) ? affine_build(&site->loop, stride) : 0;
    Reg phase = step ? affine_build(&site->loop, start) : address;
    Reg base = is_aligned ? address : block_address(site, phase, step, 0);
    for (unsigned at = 0; at < count; at++)
        blocks[at] = build_load(builder, OP_LOAD, TYPE_I64, build_with(builder, OP_ADD, base, at * BLOCK_BYTES), facts);
    if (is_aligned) return blocks;
    blocks[count] =
        build_load(builder, OP_LOAD, TYPE_I64, block_address(site, phase, step, count * BLOCK_BYTES - 1), facts);
    for (unsigned at = 0; at < count; at++)
        blocks[at] = build_packed(builder, "S2.valignrb", TYPE_I64, blocks[at + 1], blocks[at], phase);
    return blocks;
}

static Reg reverse_word(Builder *builder, Reg word, unsigned size) {
    return size == 1 ? build_unary(builder, OP_BSWAP, word)
                     : build_packed(builder, "A2.combine.lh", TYPE_I32, word, word, 0);
}

/* A run's elements in pairs of registers, as bytes or widened to halfwords. Returns how many pairs. */
static unsigned build_lanes(RunSite *site, const Element *lowest, unsigned length, int direction, bool widens,
                            Reg *pairs) {
    Builder *builder = &site->builder;
    unsigned size = element_bytes(lowest), count = length * size / BLOCK_BYTES, made = 0;
    const Reg *blocks = fetch(site, lowest, count);
    for (unsigned at = 0; at < count; at++) {
        Reg block = blocks[direction > 0 ? at : count - 1 - at];
        if (direction < 0) {
            Reg low = reverse_word(builder, build_half(builder, OP_HIGH, block), size);
            block = build_pair(builder, low, reverse_word(builder, build_half(builder, OP_LOW, block), size));
        }
        if (!widens || size == 2) pairs[made++] = block;
        for (unsigned half = 0; widens && size == 1 && half < 2; half++)
            pairs[made++] = build_packed(builder, lowest->load->op == OP_LOAD_S8 ? "S2.vsxtbh" : "S2.vzxtbh", TYPE_I64,
                                         build_half(builder, half ? OP_HIGH : OP_LOW, block), 0, 0);
    }
    return made;
}

typedef struct {
    const char *first, *next; /* the second accumulates */
    bool takes_halfwords;     /* and gives one sum of 64 bits; the others give two words */
    int64_t other;            /* the second input, if the term has just one */
} Reduction;

static const Reduction halfword_products = {"M2.vrmpy.s0", "M2.vrmac.s0", true, 0x0001000100010001},
                       byte_products = {"M5.vrmpybuu", "M5.vrmacbuu", false, 0x0101010101010101},
                       mixed_byte_products = {"M5.vrmpybsu", "M5.vrmacbsu", false, 0x0101010101010101},
                       byte_distances = {"A2.vrsadub", "A2.vrsadub.acc", false, 0};

static const Reduction *reduction_for(const Summand *term, Type type) {
    Opcode first = term->sides[0].load->op, second = term->sides[1].load->op;
    if (term->kind == TERM_DISTANCE) return &byte_distances;
    if (type == TYPE_I64 || first == OP_LOAD_S16 || second == OP_LOAD_S16) return &halfword_products;
    return first == OP_LOAD_U8 ? &byte_products : &mixed_byte_products;
}

/* Without `right`, the lanes are just added up. `start` is a pair, or 0. */
static Reg reduce(Builder *builder, const Reduction *how, Type type, Reg start, const Reg *left, const Reg *right,
                  unsigned count) {
    Reg sum = start;
    for (unsigned at = 0; at < count; at++) {
        Reg other = right ? right[at] : reg_constant(builder->function, TYPE_I64, how->other);
        sum = sum ? build_packed(builder, how->next, TYPE_I64, sum, left[at], other)
                  : build_packed(builder, how->first, TYPE_I64, left[at], other, 0);
    }
    if (type == TYPE_I64) return sum;
    Reg low = build_half(builder, OP_LOW, sum);
    return how->takes_halfwords ? low : build_binary(builder, OP_ADD, low, build_half(builder, OP_HIGH, sum));
}

static Reg flip_signs(Builder *builder, Reg bytes) {
    return build_with(builder, OP_XOR, bytes, (int64_t)0x8080808080808080);
}

static Reg add_run(RunSite *site, const Run *run, Type type, Reg sum) {
    Builder *builder = &site->builder;
    const Reduction *how = reduction_for(&run->first, type);
    const Element *sides[] = {&run->first.sides[0], &(run->direction > 0 ? &run->first : &run->last)->sides[1]};
    Reg lanes[2][MOST_BLOCKS];
    unsigned count = 0;
    for (unsigned side = 0; side < 2; side++)
        count =
            build_lanes(site, sides[side], run->length, side ? run->direction : 1, how->takes_halfwords, lanes[side]);
    const Reg *right = run->first.kind == TERM_ELEMENT ? NULL : lanes[1];
    if (type == TYPE_I64) return reduce(builder, how, type, sum, lanes[0], right, count);
    Reg biases[] = {sides[0]->bias, sides[1]->bias};
    bool is_flipped = right && !how->takes_halfwords && sides[1]->load->op == OP_LOAD_S8;
    Reg flipped[MOST_BLOCKS];
    if (is_flipped) {
        /* Only one factor may be signed, so the other is raised by 128, and its bias lowered. */
        for (unsigned at = 0; at < count; at++) flipped[at] = flip_signs(builder, right[at]);
        biases[1] = add_to(builder, biases[1], build_word(builder, INT8_MIN));
    }
    Reg part = reduce(builder, how, type, 0, lanes[0], is_flipped ? flipped : right, count);
    for (unsigned side = 0; side < 2; side++) {
        if (!biases[side]) continue;
        bool is_unsigned = !how->takes_halfwords && sides[!side]->load->op == OP_LOAD_U8;
        Reg total = reduce(builder, is_unsigned ? &byte_products : how, type, 0, lanes[!side], NULL, count);
        part = add_to(builder, part, build_binary(builder, OP_MUL, total, biases[side]));
    }
    return add_to(builder, sum, part);
}

static unsigned group_of(const Function *function, const Summand *term, Type type, int direction) {
    (void)function, (void)type, (void)direction;
    return BLOCK_BYTES / MIN(element_bytes(&term->sides[0]), element_bytes(&term->sides[1]));
}

const PackRules hexagon_packing = {.group = group_of, .add_run = add_run};
