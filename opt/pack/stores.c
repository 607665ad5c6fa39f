/* Narrow stores that lie side by side become one, if they store constants, or the parts of one word in either order. */
#include "analysis/affine.h"
#include "analysis/alias.h"
#include "ir/builder.h"
#include "machine/target.h"
#include "opt/passes.h"

enum { FARTHEST_APART = 48, MOST_PARTS = 4 };

/* It stores the low bits of `source` >> `shift`; or with no source, of the constant `shift`. */
typedef struct {
    Insn *store;
    Affine address;
    Reg source;
    int64_t shift;
} Piece;

static bool is_narrow_store(const Function *function, const Insn *insn) {
    return (insn->op == OP_STORE_8 || insn->op == OP_STORE_16) && !insn_guard(insn) && !insn->memory->is_volatile &&
           !insn_names_vector(function, insn);
}

static Piece describe(Function *function, Insn *store) {
    Piece part = {store, affine_expanded(function, insn_input(store, 1)), insn_input(store, 0), 0};
    int64_t shift;
    if (reg_is_constant(function, part.source, &part.shift)) part.source = 0;
    else if (reg_matches(function, part.source, OP_LSHR, &part.source, &shift) ||
             reg_matches(function, part.source, OP_ASHR, &part.source, &shift))
        part.shift = shift;
    return part;
}

static int64_t distance(Affine from, Affine to) { return sign_extend(to.constant - from.constant, 32); }

/* Whether the store can wait until after the instruction. */
static bool may_wait_for(Function *function, const Piece *part, const Insn *insn) {
    if (insn_is(insn, HAS_EFFECTS)) return false;
    if (!insn_accesses_memory(insn)) return true;
    if (insn->memory->is_volatile) return false;
    if (!facts_may_alias(part->store->memory, insn->memory)) return true;
    if (!is_narrow_store(function, insn)) return false;
    Affine address = affine_expanded(function, insn_input(insn, 1));
    int64_t ahead = distance(part->address, address);
    return affine_same_terms(address, part->address) &&
           (ahead >= part->store->memory->size || -ahead >= insn->memory->size);
}

typedef VECTOR(Piece) PieceVector;

/* The last store, and those before it that could be made in its place and take their bits from the same source. */
static PieceVector gather(Function *function, Insn *last) {
    PieceVector parts = {0};
    PUSH(function->scratch, parts, describe(function, last));
    Insn *insn = last->previous;
    for (unsigned steps = 0; insn && steps < FARTHEST_APART && !insn_is(insn, HAS_EFFECTS);
         steps++, insn = insn->previous) {
        if (insn->op != last->op || !is_narrow_store(function, insn)) continue;
        Piece part = describe(function, insn);
        bool fits = part.source == parts.items[0].source && affine_same_terms(part.address, parts.items[0].address) &&
                    magnitude(distance(parts.items[0].address, part.address)) < MOST_PARTS;
        for (const Insn *between = insn->next; fits && between != last->next; between = between->next)
            fits = may_wait_for(function, &part, between);
        if (fits) PUSH(function->scratch, parts, part);
    }
    return parts;
}

/* Fills `row` with those from `offset` bytes beyond the last store's address. */
static bool find_row(PieceVector parts, int64_t offset, unsigned count, const Piece **row) {
    for (unsigned at = 0; at < count; at++) {
        row[at] = NULL;
        EACH_POINTER (part, parts)
            if (distance(parts.items[0].address, part->address) == offset + (int64_t)at * part->store->memory->size)
                row[at] = part;
        if (!row[at]) return false;
    }
    return true;
}

static bool shifts_step_by(const Piece *const *row, unsigned count, int64_t step) {
    for (unsigned at = 1; at < count; at++)
        if (row[at]->shift != row[0]->shift + step * at) return false;
    return true;
}

/* 0 if the parts make no one value. */
static Reg build_whole(Builder *builder, const Piece *const *row, unsigned count) {
    int64_t bits = 8 * row[0]->store->memory->size, constant = 0;
    for (unsigned at = 0; !row[0]->source && at < count; at++)
        constant |= (int64_t)zero_extend(row[at]->shift, bits) << bits * at;
    if (!row[0]->source) return build_word(builder, sign_extend(constant, bits * count));
    if (shifts_step_by(row, count, bits) && row[0]->shift >= 0 && row[0]->shift + bits * count <= 32)
        return build_with(builder, OP_LSHR, row[0]->source, row[0]->shift);
    return count == 4 && row[0]->shift == 24 && shifts_step_by(row, count, -8)
               ? build_unary(builder, OP_BSWAP, row[0]->source)
               : 0;
}

/* Returns the new store, or NULL. */
static Insn *join_row(Function *function, Insn *last, const Piece *const *row, unsigned count) {
    MemoryFacts facts = *row[0]->store->memory;
    facts.size *= count;
    Builder builder = builder_before(function, last);
    Reg whole =
        function->machine->allows_unaligned || facts.align >= facts.size ? build_whole(&builder, row, count) : 0;
    if (!whole) return NULL;
    for (unsigned at = 1; at < count; at++) facts_keep_shared(&facts, row[at]->store->memory);
    build_store(&builder, facts.size == 4 ? OP_STORE : OP_STORE_16, whole, insn_input(row[0]->store, 1), facts);
    Insn *joined = last->previous;
    for (unsigned at = 0; at < count; at++) insn_remove(row[at]->store);
    return joined;
}

static Insn *join_with_earlier(Function *function, Insn *last) {
    PieceVector parts = gather(function, last);
    const Piece *row[MOST_PARTS];
    int64_t bytes = last->memory->size;
    for (unsigned count = 4 / bytes; count > 1; count /= 2)
        for (unsigned before = 0; before < count && parts.count >= count; before++) {
            Insn *joined = find_row(parts, -bytes * before, count, row) ? join_row(function, last, row, count) : NULL;
            if (joined) return joined;
        }
    return NULL;
}

void join_stores(Function *function) {
    bool changed = false;
    EACH (block, function->blocks)
        for (Insn *insn = block->last; insn; insn = insn->previous)
            for (Insn *joined; is_narrow_store(function, insn) && (joined = join_with_earlier(function, insn));
                 insn = joined)
                changed = true;
    if (changed) simplify(function);
}
