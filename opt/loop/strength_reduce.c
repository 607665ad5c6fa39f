/* Strength reduction of addresses. Accesses whose addresses differ by a constant form a stream, and
 * each stream gets one pointer that steps. The induction variables that they came from often die. */
#include "analysis/trip_count.h"
#include "ir/cfg.h"
#include "ir/opcode_kinds.h"
#include "machine/target.h"
#include "opt/loop/final_values.h"
#include "opt/passes.h"

enum { MAX_STREAMS = 64, MAX_UNROLLING = 16, MOST_STEPPING_GATHERS = 2 };

typedef struct {
    Insn *insn;
    int32_t offset; /* from the stream's form */
} Access;

typedef struct Stream {
    Affine form, step;
    VECTOR(Access) accesses; /* in the loop's order */
    int32_t least, greatest;
    int64_t unit;           /* of the offsets that all its accesses can have */
    struct Stream *follows; /* this stream is that one plus an invariant, so it needs no phi */
    Reg pointer;
    int32_t origin; /* the offset that the pointer has */
} Stream;

typedef VECTOR(Stream *) StreamVector;

static Operand *address_of(const Insn *access) { return &access->operands[1]; }

static void add_access(const AffineLoop *loop, StreamVector *streams, Insn *insn) {
    Function *function = loop->function;
    Affine form = affine_of(loop, address_of(insn)->reg), step = affine_step(loop, form);
    if (!step.is_known || affine_is_invariant(form) || !affine_start(loop, form).is_known) return;
    Stream *stream = NULL;
    int32_t offset = 0;
    const Addressing *rules = &target_of(function)->addressing;
    int64_t unit =
        rules->scales_offsets && !insn_names_vector(function, insn) && !insn_guard(insn) ? insn->memory->size : 1;
    EACH (known, *streams) {
        int64_t distance = (int32_t)(form.constant - known->form.constant);
        if (!affine_same_terms(known->form, form) || MAX(distance, known->greatest) - MIN(distance, known->least) >
                                                         rules->greatest_offset * MIN(unit, known->unit))
            continue;
        stream = known;
        offset = (int32_t)distance;
    }
    if (!stream) {
        if (streams->count == MAX_STREAMS) return;
        stream = arena_copy(function->scratch, &(Stream){.form = form, .step = step, .unit = unit}, sizeof *stream);
        PUSH(function->scratch, *streams, stream);
    }
    stream->unit = MIN(stream->unit, unit);
    stream->least = MIN(stream->least, offset);
    stream->greatest = MAX(stream->greatest, offset);
    PUSH(function->scratch, stream->accesses, (Access){insn, offset});
}

static Affine gap_between(const Stream *first, const Stream *second) {
    Affine gap = affine_subtract(second->form, first->form);
    gap.constant += (uint32_t)second->origin - (uint32_t)first->origin;
    return gap;
}

/* An unrolled walk with a variable stride gives streams that lie a fraction of the step apart. */
static bool may_follow(const Stream *first, const Stream *second) {
    Affine gap = gap_between(first, second);
    if (!affine_is_invariant(gap) || !gap.count ||
        !block_dominates(first->accesses.items[0].insn->block, second->accesses.items[0].insn->block))
        return false;
    EACH (access, second->accesses)
        if (!block_dominates(second->accesses.items[0].insn->block, access.insn->block)) return false;
    for (uint32_t parts = 2; parts <= MAX_UNROLLING; parts++)
        if (affine_is_constant(affine_add(second->step, gap, -parts))) return true;
    return false;
}

static bool runs_every_trip(const AffineLoop *loop, const Insn *insn) {
    return block_dominates(insn->block, loop->latch) && !insn_guard(insn);
}

static bool can_step_at_last_access(const AffineLoop *loop, const Stream *stream) {
    const Target *target = target_of(loop->function);
    Access last = LAST(stream->accesses);
    return affine_is_constant(stream->step) && runs_every_trip(loop, last.insn) && last.insn->op != OP_GATHER &&
           last.insn->op != OP_SCATTER &&
           stream->least - last.offset >= target->addressing.least_offset * stream->unit &&
           target->addressing.can_post_increment(reg_type(loop->function, last.insn->operands[0].reg),
                                                 last.insn->memory->size, (int32_t)stream->step.constant);
}

/* The phi that is this stream's pointer already, or 0. */
static Reg existing_pointer(const Stream *stream) {
    const Term *term = &stream->form.terms[0];
    return stream->form.count == 1 && term->scale == 1 && !term->factors[0] ? term->variable : 0;
}

/* The offset of the last access, or of the pair that it will be the upper half of. */
static int32_t last_offset(const AffineLoop *loop, const Stream *stream) {
    Access last = LAST(stream->accesses);
    if (!target_of(loop->function)->addressing.pairs_words) return last.offset;
    uint32_t below = 0;
    for (uint32_t at = stream->accesses.count; at-- > 0;) {
        Access access = stream->accesses.items[at];
        if (access.insn->op != last.insn->op || access.insn->memory->size != 4 || access.insn->memory->align < 4 ||
            access.offset != last.offset - 4 * (int32_t)below)
            break;
        below++;
    }
    return below && below % 2 == 0 ? last.offset - 4 : last.offset;
}

static void create_pointer(const AffineLoop *loop, Stream *stream) {
    Function *function = loop->function;
    bool steps_early = can_step_at_last_access(loop, stream);
    if (steps_early) stream->origin = last_offset(loop, stream);
    Affine form = affine_add(stream->form, affine_constant(stream->origin), 1);
    stream->pointer = reg_create(function, TYPE_I32);
    Insn *phi = phi_create(function, loop->loop->header, stream->pointer);
    Builder builder = steps_early ? builder_before(function, LAST(stream->accesses).insn->next)
                                  : builder_at_end(function, loop->latch);
    phi_add(function, phi, affine_build(loop, affine_start(loop, form)), loop->preheader);
    phi_add(function, phi, build_binary(&builder, OP_ADD, stream->pointer, affine_build(loop, stream->step)),
            loop->latch);
}

/* The last of a chain that covers the whole step leads back to the first, which saves a register. */
static void follow(const AffineLoop *loop, Stream *stream) {
    Function *function = loop->function;
    Builder builder = builder_before(function, stream->accesses.items[0].insn);
    Affine gap = gap_between(stream->follows, stream);
    Reg distance = affine_build(loop, gap);
    stream->pointer = build_binary(&builder, OP_ADD, stream->follows->pointer, distance);
    const Stream *first = stream;
    while (first->follows) first = first->follows;
    Affine rest = affine_subtract(affine_subtract(first->step, gap_between(first, stream)), gap);
    const Insn *phi = reg_def(function, first->pointer);
    if (!affine_is_constant(rest) || rest.constant || !block_dominates(builder.block, loop->latch)) return;
    builder = builder_at_end(function, loop->latch);
    phi_input(phi, loop->latch)->reg = build_binary(&builder, OP_ADD, stream->pointer, distance);
}

static bool is_worth_a_pointer(const AffineLoop *loop, const Stream *stream) {
    EACH (access, stream->accesses)
        if (block_dominates(access.insn->block, loop->latch)) return true;
    return counts_in_hardware(loop);
}

/* The gap in terms of what its invariants are made from, so that common parts cancel. */
static Affine expanded_gap(const Function *function, const Stream *first, const Stream *second) {
    Affine gap = gap_between(first, second), expanded = affine_constant(gap.constant);
    if (!affine_is_invariant(gap)) return (Affine){0};
    for (const Term *term = gap.terms; term < gap.terms + gap.count; term++) {
        if (term->factors[1]) return gap;
        expanded = affine_add(expanded, affine_expanded(function, term->factors[0]), term->scale);
    }
    return expanded;
}

/* With more streams than pointers, a lone access indexes a neighbour's. The rows of a window share those indices. */
static bool index_from_neighbour(const AffineLoop *loop, StreamVector streams, Stream *stream) {
    Insn *access = stream->accesses.items[0].insn;
    EACH (leader, streams) {
        if (!leader->pointer || leader->follows || stream->accesses.count > 1) continue;
        Affine gap = expanded_gap(loop->function, leader, stream);
        if (!gap.is_known || gap.count != 1 || gap.constant || gap.terms[0].factors[1]) continue;
        Builder builder = builder_before(loop->function, access);
        address_of(access)->reg = build_binary(&builder, OP_ADD, leader->pointer, affine_build(loop, gap));
        return true;
    }
    return false;
}

/* A lone access that cannot step its own pointer indexes that of a stream which moves alike, and so needs no step. */
static bool index_from_companion(const AffineLoop *loop, StreamVector streams, const Stream *stream) {
    Insn *access = stream->accesses.items[0].insn;
    if (stream->accesses.count > 1 || can_step_at_last_access(loop, stream) || !is_access_opcode(access->op) ||
        !runs_every_trip(loop, access) || reg_type(loop->function, access->operands[0].reg) != TYPE_I32)
        return false;
    EACH (leader, streams) {
        if (!leader->pointer || leader->follows || can_step_at_last_access(loop, leader)) continue;
        Affine drift = affine_subtract(leader->step, stream->step),
               gap = affine_start(loop, gap_between(leader, stream));
        if (!affine_is_constant(drift) || drift.constant || !gap.is_known) continue;
        Reg distance = affine_build(loop, gap);
        Builder builder = builder_before(loop->function, access);
        address_of(access)->reg = build_binary(&builder, OP_ADD, leader->pointer, distance);
        return true;
    }
    return false;
}

static unsigned pointer_budget(const Target *target) {
    return (unsigned)strlen((const char *)target->classes[target->word_class].registers) / 2;
}

/* A gather or a scatter of words can step a vector of its addresses, so that it needs no base. */
static void step_addresses(const AffineLoop *loop, Insn *access) {
    Function *function = loop->function;
    Reg offsets = access->operands[2].reg;
    Type type = reg_type(function, offsets);
    Affine form = affine_of(loop, address_of(access)->reg), step = affine_step(loop, form),
           before = affine_subtract(affine_start(loop, form), step);
    if (!before.is_known || !affine_is_constant(step) || !step.constant || type_bits(type) != 32 ||
        !reg_equals(function, access->operands[3].reg, 32) || loop_defines(function, loop->loop, offsets) ||
        !target_of(function)->addressing.can_post_increment(type, type_bytes(type), (int32_t)step.constant))
        return;
    Reg base = affine_build(loop, before);
    Builder builder = builder_at_end(function, loop->preheader);
    Reg scaled = build_binary(&builder, OP_SHL, offsets, access->operands[4].reg);
    Insn *phi = phi_create(function, loop->loop->header, reg_create(function, type));
    phi_add(function, phi, build_binary(&builder, OP_ADD, scaled, build_typed(&builder, OP_SPLAT, type, base, 0, 0)),
            loop->preheader);
    builder = builder_before(function, access);
    phi_add(function, phi,
            access->operands[2].reg = build_with(&builder, OP_ADD, insn_result(phi), (int32_t)step.constant),
            loop->latch);
    access->operands[1].reg = access->operands[4].reg = build_word(&builder, 0);
}

/* Each takes a vector register of its own, where all might have shared one for their offsets. */
static void step_few_gathers(const AffineLoop *loop) {
    InsnVector found = {0};
    EACH_INSN (insn, loop->loop->header)
        if (insn->op == OP_GATHER || insn->op == OP_SCATTER) PUSH(loop->function->scratch, found, insn);
    if (found.count <= MOST_STEPPING_GATHERS && loop_is_one_block(loop->loop))
        EACH (access, found) step_addresses(loop, access);
}

static void use_pointer(Function *function, const Stream *stream) {
    EACH (access, stream->accesses) {
        Builder builder = builder_before(function, access.insn);
        address_of(access.insn)->reg = build_with(&builder, OP_ADD, stream->pointer, access.offset - stream->origin);
    }
}

/* By register: whether it is needed for more than addresses, and the sums and phis that lead to them. */
static bool *find_plain_values(const Function *function) {
    bool *is_plain = NEW_ARRAY(function->scratch, bool, function->registers.count);
    IndexVector found = {0};
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op != OP_ADD && insn->op != OP_PHI)
            EACH_USE (use, insn)
                if (!is_access_opcode(insn->op) || use != address_of(insn)) PUSH(function->scratch, found, use->reg);
    while (found.count) {
        Reg reg = POP(found);
        const Insn *def = reg_def(function, reg);
        if (!is_plain[reg] && (def->op == OP_ADD || def->op == OP_PHI))
            EACH_USE (use, def) PUSH(function->scratch, found, use->reg);
        is_plain[reg] = true;
    }
    return is_plain;
}

/* The pointer that is there does not point at its last access, and so cannot step with it. */
static bool gains_by_new_origin(const AffineLoop *loop, const Stream *stream) {
    return can_step_at_last_access(loop, stream) && stream->form.constant + (uint32_t)LAST(stream->accesses).offset;
}

static void reduce_loop(const AffineLoop *loop, const bool *is_plain, uint32_t known) {
    Function *function = loop->function;
    step_few_gathers(loop);
    StreamVector streams = {0};
    EACH_LOOP_BLOCK (block, function, loop->loop)
        EACH_INSN (insn, block)
            if (insn_accesses_memory(insn)) add_access(loop, &streams, insn);
    unsigned budget = pointer_budget(target_of(function));
    bool is_crowded = streams.count > budget && core_of(function)->shares_crowded_pointers;
    bool old_pointers_die = counts_in_hardware(loop) && leaves_only_by_latch(loop);
    EACH (stream, streams) {
        stream->origin = stream->least;
        Reg old = existing_pointer(stream);
        for (uint32_t at = stream_at; at-- > 0 && !stream->follows;)
            if (streams.items[at]->pointer && may_follow(streams.items[at], stream))
                stream->follows = streams.items[at];
        if (stream->follows) {
            follow(loop, stream);
        } else if ((old && !old_pointers_die &&
                    (old >= known || is_plain[old] || !gains_by_new_origin(loop, stream))) ||
                   (is_crowded && index_from_neighbour(loop, streams, stream)) ||
                   index_from_companion(loop, streams, stream)) {
            continue;
        } else if (budget && is_worth_a_pointer(loop, stream)) {
            create_pointer(loop, stream);
            budget--;
        } else {
            continue;
        }
        use_pointer(function, stream);
    }
}

void reduce_strength(Function *function) {
    if (!function->loops.count) return;
    cfg_add_preheaders(function);
    AffineLoop affine;
    const bool *is_plain = find_plain_values(function);
    uint32_t known = function->registers.count;
    EACH (loop, function->loops)
        if (loop->is_innermost && affine_analyse(function, loop, &affine)) reduce_loop(&affine, is_plain, known);
    remove_dead_code(function);
    compute_final_values(function);
}
