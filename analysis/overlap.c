#include "analysis/overlap.h"

#include "analysis/alias.h"
#include "ir/cfg.h"
#include "ir/opcode_kinds.h"
#include "machine/target.h"

/* With these no span is longer than 2^30 bytes and a little, so sums of lengths do not wrap. */
enum { GREATEST_STEP = 1 << 12, GREATEST_TABLE = 1 << 20, GREATEST_TRAVEL = 1 << 30 };

/* A masked access that the target builds from others touches more than its lanes. */
static bool is_plain(const Function *function, const Insn *insn) {
    if (!is_access_opcode(insn->op) || insn->memory->is_volatile) return false;
    if (!insn_names_vector(function, insn)) return true;
    if (insn_mask(insn) && target_of(function)->vector_unit->build_access) return false;
    return block_depth(insn->block) == 1 || core_of(function)->versions_nested_vectors;
}

/* An invariant plus an index that its bits bound. */
static bool find_table(const AffineLoop *loop, KnownBitsTable *known, Reg address, Span *span) {
    const Insn *sum = reg_def_if(loop->function, address, OP_ADD);
    int64_t offset = 0;
    if (sum && reg_is_constant(loop->function, insn_input(sum, 1), &offset))
        sum = reg_def_if(loop->function, insn_input(sum, 0), OP_ADD);
    for (unsigned at = 0; sum && at < 2; at++) {
        Affine base = affine_of(loop, insn_input(sum, at));
        if (!affine_is_invariant(base) || known_maximum(known, insn_input(sum, !at)) > GREATEST_TABLE) continue;
        span->form = affine_add(base, affine_constant(offset), 1);
        span->bytes += known_maximum(known, insn_input(sum, !at));
        return span->is_scattered = true;
    }
    return false;
}

static bool find_span(const AffineLoop *loop, KnownBitsTable *known, const Insn *access, Span *span) {
    Reg address = access->operands[1].reg;
    *span = (Span){.form = affine_of(loop, address), .bytes = access->memory->size};
    Affine step = affine_step(loop, span->form);
    span->step = (int32_t)step.constant;
    if (affine_is_constant(step) && affine_start(loop, span->form).is_known)
        return magnitude(span->step) <= GREATEST_STEP;
    span->step = 0;
    return find_table(loop, known, address, span);
}

static bool joins(Span *span, const Span *other) {
    int64_t distance = (int32_t)(other->form.constant - span->form.constant);
    if (!affine_same_terms(span->form, other->form) || magnitude(distance) > GREATEST_TABLE ||
        span->bytes > GREATEST_TABLE)
        return false;
    span->bytes = MAX(span->bytes, distance + other->bytes) - MIN(distance, 0);
    span->form.constant += MIN(distance, 0);
    span->is_scattered |= other->is_scattered;
    return true;
}

static void add_access(Overlaps *overlaps, KnownBitsTable *known, Insn *access) {
    Function *function = overlaps->loop->function;
    Span own;
    if (!is_plain(function, access) || !find_span(overlaps->loop, known, access, &own)) return;
    uint32_t at = 0;
    while (at < overlaps->spans.count && !joins(&overlaps->spans.items[at], &own)) at++;
    if (at == MAX_SPANS) return;
    if (at == overlaps->spans.count) PUSH(function->scratch, overlaps->spans, own);
    PUSH(function->scratch, overlaps->spans.items[at].accesses, access);
    *map_at(function->scratch, &overlaps->numbers, access->id) = at + 1;
}

static bool are_rivals(const Span *first, const Span *second, const LoopRecord *record) {
    EACH (one, first->accesses)
        EACH (other, second->accesses)
            if ((insn_is(one, WRITES_MEMORY) || insn_is(other, WRITES_MEMORY)) &&
                facts_may_alias(one->memory, other->memory) &&
                !facts_let_overtake(one->memory, other->memory, record) &&
                !facts_let_overtake(other->memory, one->memory, record))
                return true;
    return false;
}

bool find_overlaps(const AffineLoop *loop, KnownBitsTable *known, Overlaps *out) {
    *out = (Overlaps){.loop = loop};
    EACH_INSN (insn, loop->latch)
        if (insn_accesses_memory(insn)) add_access(out, known, insn);
    Span *spans = out->spans.items;
    for (uint32_t first = 0; first < out->spans.count; first++)
        for (uint32_t second = 0; second < first; second++)
            if (are_rivals(&spans[first], &spans[second], loop->latch->record))
                spans[first].rivals |= 1u << second, spans[second].rivals |= 1u << first;
    return count_rivalries(out);
}

unsigned count_rivalries(const Overlaps *overlaps) {
    unsigned count = 0;
    EACH_POINTER (span, overlaps->spans) count += __builtin_popcount(span->rivals);
    return count / 2;
}

/* Accesses of one stepping span are a known distance apart, which the scheduler works out for itself. */
bool may_conflict(const Overlaps *overlaps, const Insn *first, const Insn *second, bool is_tested) {
    if (!facts_may_alias(first->memory, second->memory)) return false;
    uint32_t one = span_number(overlaps, first), other = span_number(overlaps, second);
    if (!one || !other) return true;
    const Span *span = &overlaps->spans.items[one - 1];
    if (one == other) return span->is_scattered;
    return !is_tested || !(span->rivals >> (other - 1) & 1);
}

/* The lowest address of a span, and how far its highest byte lies above that. */
typedef struct {
    Affine start;
    Reg fall, reach;
} Extent;

static Extent extent_of(const AffineLoop *loop, Builder *builder, const Span *span, Reg count) {
    Reg travel = build_with(builder, OP_MUL, count, (int64_t)magnitude(span->step));
    Affine start = affine_subtract(affine_start(loop, span->form), affine_constant(MIN(span->step, 0)));
    return (Extent){start, span->step < 0 ? travel : build_word(builder, 0),
                    build_with(builder, OP_ADD, travel, (int64_t)span->bytes - 1 - (int64_t)magnitude(span->step))};
}

/* Two extents meet if the second's start lies from its own reach below the first's start to the first's reach above. */
Reg build_extents_apart(Builder *builder, Reg distance, Reg first_reach, Reg second_reach) {
    return build_binary(builder, OP_UGT, build_binary(builder, OP_ADD, distance, second_reach),
                        build_binary(builder, OP_ADD, first_reach, second_reach));
}

static Reg build_apart(const AffineLoop *loop, Builder *builder, Extent first, Extent second) {
    Affine gap = affine_subtract(second.start, first.start);
    Reg distance =
        gap.is_known ? affine_build(loop, gap)
                     : build_binary(builder, OP_SUB, affine_build(loop, second.start), affine_build(loop, first.start));
    distance = build_binary(builder, OP_ADD, distance, build_binary(builder, OP_SUB, first.fall, second.fall));
    return build_extents_apart(builder, distance, first.reach, second.reach);
}

Reg build_overlap_test(const Overlaps *overlaps, KnownBitsTable *known, Reg count) {
    const AffineLoop *loop = overlaps->loop;
    Builder builder = builder_at_end(loop->function, loop->preheader);
    const Span *spans = overlaps->spans.items;
    uint64_t step = 1;
    Reg all = 0;
    for (uint32_t first = 0; first < overlaps->spans.count; first++) {
        if (spans[first].rivals) step = MAX(step, magnitude(spans[first].step));
        for (uint32_t second = 0; second < first; second++) {
            if (!(spans[first].rivals >> second & 1)) continue;
            Extent one = extent_of(loop, &builder, &spans[first], count),
                   other = extent_of(loop, &builder, &spans[second], count);
            Reg apart = build_apart(loop, &builder, one, other);
            all = all ? build_binary(&builder, OP_AND, all, apart) : apart;
        }
    }
    uint64_t most_trips = GREATEST_TRAVEL >> bit_length(step - 1);
    return known_maximum(known, count) <= most_trips
               ? all
               : build_binary(&builder, OP_AND, all, build_with(&builder, OP_ULE, count, (int64_t)most_trips));
}

void promise_apart(const Overlaps *overlaps, const Insn *access, Insn *copy, const LoopRecord *domain) {
    uint32_t number = span_number(overlaps, access);
    uint32_t rivals = number ? overlaps->spans.items[number - 1].rivals : 0;
    if (rivals)
        copy->memory = facts_set_apart(overlaps->loop->function->arena, access->memory, overlaps->loop->latch->record,
                                       (Apartness){domain, number - 1, rivals});
}
