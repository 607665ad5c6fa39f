/* A word or a halfword that is put together from neighbouring bytes is loaded whole. */
#include "analysis/alias.h"
#include "ir/builder.h"
#include "machine/target.h"
#include "opt/passes.h"

enum { MOST_TERMS = 8, ADDRESS_DEPTH = 3, FARTHEST_APART = 64 };

/* The sum of some registers and a constant. */
typedef struct {
    Reg parts[1 << ADDRESS_DEPTH];
    uint32_t count, offset;
} Address;

typedef struct {
    Reg value;  /* 0 once it is merged into another */
    Insn *load; /* set if the value is a loaded byte, shifted */
    int64_t shift;
    Address address;
} Term;

typedef struct {
    Function *function;
    const uint32_t *uses;
    uint32_t counted;
    Insn *root;
    Term terms[MOST_TERMS];
    uint32_t count, promised; /* the second counts those yet to be collected too */
} Sum;

static void add_to_address(const Function *function, Address *address, Reg reg, unsigned depth) {
    const Insn *sum = reg_def_if(function, reg, OP_ADD);
    int64_t value;
    if (reg_is_constant(function, reg, &value)) {
        address->offset += (uint32_t)value;
    } else if (sum && depth) {
        add_to_address(function, address, insn_input(sum, 0), depth - 1);
        add_to_address(function, address, insn_input(sum, 1), depth - 1);
    } else {
        uint32_t at = address->count++;
        for (; at && address->parts[at - 1] > reg; at--) address->parts[at] = address->parts[at - 1];
        address->parts[at] = reg;
    }
}

static Insn *private_def(const Sum *sum, Reg reg, Opcode op) {
    Insn *def = reg_def_if(sum->function, reg, op);
    return def && reg < sum->counted && sum->uses[reg] == 1 && def->block == sum->root->block ? def : NULL;
}

static void add_term(Sum *sum, Reg reg) {
    Term *term = &sum->terms[sum->count++];
    *term = (Term){.value = reg};
    const Insn *shift = private_def(sum, reg, OP_SHL);
    if (shift && reg_is_constant(sum->function, insn_input(shift, 1), &term->shift)) reg = insn_input(shift, 0);
    Insn *load = private_def(sum, reg, OP_LOAD_U8);
    if (!load || insn_guard(load) || load->memory->is_volatile || (uint64_t)term->shift > 24) return;
    term->load = load;
    add_to_address(sum->function, &term->address, insn_input(load, 0), ADDRESS_DEPTH);
}

static void collect_terms(Sum *sum, const Insn *insn) {
    sum->promised++;
    EACH_USE (use, insn) {
        const Insn *inner = private_def(sum, use->reg, sum->root->op);
        if (inner && sum->promised < MOST_TERMS) collect_terms(sum, inner);
        else add_term(sum, use->reg);
    }
}

static Term *neighbour(Sum *sum, const Term *first, uint32_t distance, int64_t shift) {
    for (Term *term = sum->terms; term < sum->terms + sum->count; term++)
        if (term->load && term->shift == shift && term->address.offset == first->address.offset + distance &&
            !memcmp(term->address.parts, first->address.parts, sizeof first->address.parts))
            return term;
    return NULL;
}

/* The last of the loads, if nothing between them may write memory. */
static Insn *last_load(const Sum *sum, Term *const *bytes, uint32_t size) {
    Insn *last = NULL, *insn = sum->root;
    for (uint32_t found = 0, steps = 0; found < size; steps++) {
        insn = insn->previous;
        if (steps == FARTHEST_APART || (last && insn_is(insn, WRITES_MEMORY | HAS_EFFECTS))) return NULL;
        for (uint32_t at = 0; at < size; at++)
            if (bytes[at]->load == insn && !found++) last = insn;
    }
    return last;
}

static MemoryFacts joint_facts(Term *const *bytes, uint32_t size) {
    MemoryFacts facts = *bytes[0]->load->memory;
    facts.size = size;
    for (uint32_t at = 1; at < size; at++) facts_keep_shared(&facts, bytes[at]->load->memory);
    return facts;
}

/* Each byte lies `step` bits above the one before it in memory. */
static bool merge_from(Sum *sum, Term *first, uint32_t size, int step) {
    Term *bytes[4];
    for (uint32_t at = 0; at < size; at++)
        if (!(bytes[at] = neighbour(sum, first, at, first->shift + step * (int)at))) return false;
    Insn *last = last_load(sum, bytes, size);
    if (!last) return false;
    Builder builder = builder_before(sum->function, last);
    Reg whole = build_load(&builder, size == 4 ? OP_LOAD : OP_LOAD_U16, TYPE_I32, insn_input(bytes[0]->load, 0),
                           joint_facts(bytes, size));
    whole = step < 0 ? build_unary(&builder, OP_BSWAP, whole) : build_with(&builder, OP_SHL, whole, first->shift);
    for (uint32_t at = 0; at < size; at++) *bytes[at] = (Term){.value = at ? 0 : whole};
    return true;
}

static bool merge_in_sum(Sum *sum) {
    static const struct {
        uint32_t size;
        int step;
    } shapes[] = {{4, 8}, {4, -8}, {2, 8}};
    bool has_merged = false;
    collect_terms(sum, sum->root);
    for (size_t at = 0; at < COUNT_OF(shapes); at++)
        for (Term *term = sum->terms; term < sum->terms + sum->count; term++)
            has_merged |= term->load && merge_from(sum, term, shapes[at].size, shapes[at].step);
    if (!has_merged) return false;
    Builder builder = builder_before(sum->function, sum->root);
    Reg total = 0;
    for (const Term *term = sum->terms; term < sum->terms + sum->count; term++)
        if (term->value) total = total ? build_binary(&builder, sum->root->op, total, term->value) : term->value;
    insn_replace(sum->function, sum->root, total);
    return true;
}

/* Only the outermost of a tree of sums is looked at. */
static bool *find_inner_sums(const Function *function, const uint32_t *uses) {
    bool *is_inner = NEW_ARRAY(function->scratch, bool, function->registers.count);
    EACH_FUNCTION_INSN (insn, function)
        EACH_USE (use, insn) {
            const Insn *def = reg_def(function, use->reg);
            is_inner[use->reg] = uses[use->reg] == 1 && def->op == insn->op && def->block == insn->block;
        }
    return is_inner;
}

void merge_loads(Function *function) {
    if (!function->machine->allows_unaligned) return;
    uint32_t byte_loads = 0;
    EACH_FUNCTION_INSN (insn, function) byte_loads += insn->op == OP_LOAD_U8;
    if (byte_loads < 2) return;
    Sum sum = {.function = function, .uses = count_uses(function), .counted = function->registers.count};
    const bool *is_inner = find_inner_sums(function, sum.uses);
    bool has_merged = false;
    EACH_FUNCTION_INSN (insn, function) {
        if ((insn->op != OP_ADD && insn->op != OP_OR) || reg_type(function, insn_result(insn)) != TYPE_I32 ||
            is_inner[insn_result(insn)])
            continue;
        sum.root = insn;
        sum.count = 0;
        sum.promised = 1;
        has_merged |= merge_in_sum(&sum);
    }
    if (has_merged) simplify(function);
}
