/* Sums over neighbouring bytes or halfwords, as unrolled loops have them: dot products, absolute differences and plain
 * totals. The elements are fetched eight bytes at a time, from the aligned blocks that hold them, so no load touches a
 * block that the source does not. One instruction then adds four or eight terms. */
#include "ir/cfg.h"
#include "opt/affine.h"
#include "opt/passes.h"
#include "targets/hexagon/hexagon.h"

enum { BLOCK_BYTES = 8, MOST_TERMS = 64, MOST_BLOCKS = MOST_TERMS / 4, MOST_LOAD_USES = 2 };

typedef enum { TERM_OTHER, TERM_PRODUCT, TERM_DISTANCE, TERM_ELEMENT, TERM_PACKED } TermKind;

typedef struct {
    Insn *load;
    Affine address;
    Reg bias; /* an invariant that is added to a factor, or 0 */
} Element;

typedef struct {
    TermKind kind;
    Reg value;
    Element sides[2]; /* twice the same if there is just one */
} Summand;

typedef struct {
    Function *function;
    AffineLoop loop;
    uint32_t *uses, counted; /* of the registers that there were at the start */
    Map fetched;             /* by the lowest load and the length: the blocks of a run */
    Builder builder;
    VECTOR(Summand) terms;
} Packer;

static Insn *sole_def(const Packer *packer, Reg reg, Opcode op) {
    Insn *def = reg_def_if(packer->function, reg, op);
    return def && def->block == packer->builder.block && packer->uses[reg] == 1 ? def : NULL;
}

static unsigned size_of(const Element *element) { return element->load->op == OP_LOAD_S16 ? 2 : 1; }

static bool match_element(const Packer *packer, Reg reg, Element *out) {
    Insn *load = reg_def(packer->function, reg);
    if ((load->op != OP_LOAD_S16 && load->op != OP_LOAD_S8 && load->op != OP_LOAD_U8) || insn_guard(load) ||
        load->block != packer->builder.block || load->memory->is_volatile || packer->uses[reg] > MOST_LOAD_USES)
        return false;
    *out = (Element){load, affine_of(&packer->loop, insn_input(load, 0)), 0};
    return out->address.is_known;
}

static bool match_factor(const Packer *packer, Reg reg, Element *out) {
    const Insn *sum = sole_def(packer, reg, OP_ADD);
    for (unsigned side = 0; sum && side < 2; side++) {
        Reg bias = insn_input(sum, side);
        if (loop_defines(packer->function, packer->loop.loop, bias) ||
            !match_element(packer, insn_input(sum, !side), out))
            continue;
        out->bias = bias;
        return true;
    }
    return match_element(packer, reg, out);
}

static bool match_both(const Packer *packer, const Insn *insn, Element *sides) {
    return insn && match_element(packer, insn_input(insn, 0), sides) &&
           match_element(packer, insn_input(insn, 1), sides + 1);
}

static TermKind match_term(const Packer *packer, Reg value, Element *sides) {
    const Insn *extension = sole_def(packer, value, OP_SEXT), *product = sole_def(packer, value, OP_MUL),
               *magnitude = sole_def(packer, value, OP_ABS);
    if (match_both(packer, sole_def(packer, value, OP_SMUL_WIDE), sides) ||
        (extension && match_both(packer, sole_def(packer, insn_input(extension, 0), OP_MUL), sides)))
        return TERM_PRODUCT;
    if (reg_type(packer->function, value) != TYPE_I32) return TERM_OTHER;
    if (product && match_factor(packer, insn_input(product, 0), sides) &&
        match_factor(packer, insn_input(product, 1), sides + 1) && !(sides[0].bias && sides[1].bias))
        return TERM_PRODUCT;
    if (magnitude && match_both(packer, sole_def(packer, insn_input(magnitude, 0), OP_SUB), sides) &&
        sides[0].load->op == OP_LOAD_U8 && sides[1].load->op == OP_LOAD_U8)
        return TERM_DISTANCE;
    if (packer->uses[value] != 1 || !match_element(packer, value, sides)) return TERM_OTHER;
    sides[1] = sides[0];
    return TERM_ELEMENT;
}

static void collect_terms(Packer *packer, const Insn *root) {
    IndexVector waiting = {0};
    packer->terms.count = 0;
    PUSH(packer->function->scratch, waiting, insn_result(root));
    while (waiting.count) {
        Summand term = {.value = POP(waiting)};
        const Insn *sum = term.value == insn_result(root) ? root : sole_def(packer, term.value, OP_ADD);
        if (sum && packer->terms.count + waiting.count + 2 <= MOST_TERMS) {
            for (unsigned side = 0; side < 2; side++) PUSH(packer->function->scratch, waiting, insn_input(sum, side));
            continue;
        }
        term.kind = match_term(packer, term.value, term.sides);
        PUSH(packer->function->scratch, packer->terms, term);
    }
}

static bool lies_at(const Element *element, const Element *origin, int steps) {
    return element->load->op == origin->load->op && element->bias == origin->bias &&
           affine_same_terms(element->address, origin->address) &&
           element->address.constant - origin->address.constant == steps * size_of(origin);
}

/* The term that many elements on from `origin`. The second side may run the other way. */
static Summand *term_at(Packer *packer, const Summand *origin, int steps, int direction) {
    EACH_POINTER (term, packer->terms)
        for (unsigned side = 0; side < 2 && term->kind == origin->kind; side++) {
            if (!lies_at(&term->sides[side], &origin->sides[0], steps) ||
                !lies_at(&term->sides[!side], &origin->sides[1], steps * direction))
                continue;
            if (side) SWAP(term->sides[0], term->sides[1]);
            return term;
        }
    return NULL;
}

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
static Reg block_address(Packer *packer, Reg phase, Reg step, int offset) {
    Function *function = packer->function;
    Builder outside = builder_at_end(function, packer->loop.preheader), *builder = step ? &outside : &packer->builder;
    Reg aligned = build_with(builder, OP_AND, build_with(builder, OP_ADD, phase, offset), -BLOCK_BYTES);
    if (!step) return aligned;
    Builder latch = builder_at_end(function, packer->loop.latch);
    Insn *phi = phi_create(function, packer->loop.loop->header, reg_create(function, TYPE_I32));
    phi_add(function, phi, aligned, packer->loop.preheader);
    phi_add(function, phi, build_binary(&latch, OP_ADD, insn_result(phi), step), packer->loop.latch);
    return insn_result(phi);
}

static Reg *fetch(Packer *packer, const Element *lowest, unsigned count) {
    Builder *builder = &packer->builder;
    uint64_t *known =
        map_at(packer->function->scratch, &packer->fetched, key_of_pair(count, insn_result(lowest->load)));
    if (*known) return (Reg *)(uintptr_t)*known;
    Reg *blocks = NEW_ARRAY(packer->function->scratch, Reg, count + 1), address = insn_input(lowest->load, 0);
    *known = (uintptr_t)blocks;
    const MemoryFacts *wanted = lowest->load->memory;
    MemoryFacts facts = {
        .object_kind = wanted->object_kind, .object = wanted->object, .size = BLOCK_BYTES, .align = BLOCK_BYTES};
    bool is_aligned = wanted->align >= BLOCK_BYTES;
    Affine start = affine_start(&packer->loop, lowest->address), stride = affine_step(&packer->loop, lowest->address);
    Reg step = !is_aligned && start.is_known && keeps_alignment(stride) ? affine_build(&packer->loop, stride) : 0;
    Reg phase = step ? affine_build(&packer->loop, start) : address;
    Reg base = is_aligned ? address : block_address(packer, phase, step, 0);
    for (unsigned at = 0; at < count; at++)
        blocks[at] = build_load(builder, OP_LOAD, TYPE_I64, build_with(builder, OP_ADD, base, at * BLOCK_BYTES), facts);
    if (is_aligned) return blocks;
    blocks[count] =
        build_load(builder, OP_LOAD, TYPE_I64, block_address(packer, phase, step, count * BLOCK_BYTES - 1), facts);
    for (unsigned at = 0; at < count; at++)
        blocks[at] = build_packed(builder, "S2.valignrb", TYPE_I64, blocks[at + 1], blocks[at], phase);
    return blocks;
}

static Reg reverse_word(Builder *builder, Reg word, unsigned size) {
    return size == 1 ? build_unary(builder, OP_BSWAP, word)
                     : build_packed(builder, "A2.combine.lh", TYPE_I32, word, word, 0);
}

/* A run's elements in pairs of registers, as bytes or widened to halfwords. Returns how many pairs. */
static unsigned build_lanes(Packer *packer, const Element *lowest, unsigned length, int direction, bool widens,
                            Reg *pairs) {
    Builder *builder = &packer->builder;
    unsigned size = size_of(lowest), count = length * size / BLOCK_BYTES, made = 0;
    const Reg *blocks = fetch(packer, lowest, count);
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

static Reg add_to(Builder *builder, Reg sum, Reg value) {
    return sum ? build_binary(builder, OP_ADD, sum, value) : value;
}

typedef struct {
    Summand first, last;
    unsigned length;
    int direction;
} Run;

static Reg flip_signs(Builder *builder, Reg bytes) {
    return build_with(builder, OP_XOR, bytes, (int64_t)0x8080808080808080);
}

static Reg add_run(Packer *packer, const Run *run, Type type, Reg sum) {
    Builder *builder = &packer->builder;
    const Reduction *how = reduction_for(&run->first, type);
    const Element *sides[] = {&run->first.sides[0], &(run->direction > 0 ? &run->first : &run->last)->sides[1]};
    Reg lanes[2][MOST_BLOCKS];
    unsigned count = 0;
    for (unsigned side = 0; side < 2; side++)
        count =
            build_lanes(packer, sides[side], run->length, side ? run->direction : 1, how->takes_halfwords, lanes[side]);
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

/* Takes the terms of a run that starts with `first` out of the sum, as far as they fill whole blocks. */
static bool take_run(Packer *packer, Summand first, int direction, Run *run) {
    unsigned granule = BLOCK_BYTES / MIN(size_of(&first.sides[0]), size_of(&first.sides[1])), length = 0;
    if (term_at(packer, &first, -1, direction)) return false;
    /* Each is taken at once: where the two sides cross, a term would fit a second time with its factors exchanged. */
    Summand *taken[MOST_TERMS];
    for (Summand *term; (term = term_at(packer, &first, length, direction)); term->kind = TERM_PACKED)
        taken[length++] = term;
    while (length % granule) taken[--length]->kind = first.kind;
    if (length) *run = (Run){first, *taken[length - 1], length, direction};
    return length;
}

/* The multiplier's second input is the unsigned one. Of two signed ones, the biased is the cheaper to make so. */
static bool goes_second(const Element *sides) {
    return sides[1].load->op == OP_LOAD_S8 && (sides[0].load->op == OP_LOAD_U8 || sides[0].bias);
}

typedef VECTOR(Run) RunVector;

static RunVector take_runs(Packer *packer, Insn *root) {
    RunVector runs = {0};
    packer->builder = builder_before(packer->function, root);
    collect_terms(packer, root);
    EACH_POINTER (term, packer->terms)
        for (int direction = 1; direction >= -1; direction -= 2) {
            Run run;
            if (term->kind == TERM_OTHER || term->kind == TERM_PACKED) continue;
            if (goes_second(term->sides)) SWAP(term->sides[0], term->sides[1]);
            if (take_run(packer, *term, direction, &run)) PUSH(packer->function->scratch, runs, run);
        }
    return runs;
}

/* Packing pays only if the narrow loads go. */
static bool replaces_loads(Packer *packer, InsnVector sums) {
    InsnVector loads = {0};
    EACH (sum, sums) {
        take_runs(packer, sum);
        EACH (term, packer->terms)
            for (unsigned side = 0; term.kind == TERM_PACKED && side < 2; side++)
                if (!side || term.value != insn_result(term.sides[0].load))
                    PUSH(packer->function->scratch, loads, term.sides[side].load);
    }
    EACH (load, loads) load->mark = packer->uses[insn_result(load)];
    EACH (load, loads) load->mark--;
    EACH (load, loads)
        if (load->mark) return false;
    return loads.count;
}

static void pack_sum(Packer *packer, Insn *root) {
    RunVector runs = take_runs(packer, root);
    if (!runs.count) return;
    Reg sum = 0;
    EACH (term, packer->terms)
        if (term.kind != TERM_PACKED) sum = add_to(&packer->builder, sum, term.value);
    EACH_POINTER (run, runs) sum = add_run(packer, run, reg_type(packer->function, insn_result(root)), sum);
    insn_replace(packer->function, root, sum);
}

/* The new loads stand where the sum ends, so nothing in the block may write. */
static InsnVector find_sums(const Packer *packer, const Block *block) {
    InsnVector sums = {0};
    EACH_INSN (insn, block) {
        if (insn->op == OP_ADD && insn_result(insn) >= packer->counted) continue;
        if (insn_is(insn, WRITES_MEMORY | HAS_EFFECTS)) return (InsnVector){0};
        insn->mark = insn->op == OP_ADD && !type_lanes(reg_type(packer->function, insn_result(insn)));
        for (unsigned side = 0; insn->mark && side < 2; side++)
            if (sole_def(packer, insn_input(insn, side), OP_ADD))
                reg_def(packer->function, insn_input(insn, side))->mark = 0;
    }
    EACH_INSN (insn, block)
        if (insn->mark && insn_result(insn) < packer->counted) PUSH(packer->function->scratch, sums, insn);
    return sums;
}

void hexagon_pack_sums(Function *function) {
    if (!function->loops.count || function->optimise_size) return;
    cfg_add_preheaders(function);
    uint32_t *uses = count_uses(function), counted = function->registers.count;
    bool changed = false;
    EACH (loop, function->loops) {
        Packer packer = {.function = function, .uses = uses, .counted = counted};
        if (!loop->is_innermost || !affine_analyse(function, loop, &packer.loop)) continue;
        EACH_LOOP_BLOCK (block, function, loop) {
            packer.builder.block = block;
            InsnVector sums = find_sums(&packer, block);
            if (!replaces_loads(&packer, sums)) continue;
            EACH (sum, sums) pack_sum(&packer, sum);
            changed = true;
        }
    }
    if (changed) merge_values(function);
}
