/* Unaligned vector loads that walk through memory. Each trip loads only the aligned blocks that it has not seen, and
 * cuts what it wants out of those and the last trip's. No block is loaded that holds no byte of a load of the source. */
#include "analysis/affine.h"
#include "analysis/alias.h"
#include "ir/cfg.h"
#include "opt/passes.h"
#include "targets/hexagon/hexagon.h"

enum { MOST_VECTORS_A_TRIP = 8, MOST_STREAMS = 8, MOST_LOADS = 64 };

typedef struct {
    Insn *load;
    int32_t offset; /* from the stream's form */
} Member;

typedef struct {
    Affine form;
    int32_t length, step, top; /* of a vector; of a trip; and the greatest offset */
    VECTOR(Member) members;
} Stream;

typedef VECTOR(Stream) StreamVector;

static bool may_be_overwritten(const Insn *load) {
    EACH_INSN (insn, load->block)
        if (insn_is(insn, HAS_EFFECTS) || (insn_is(insn, WRITES_MEMORY) && facts_may_alias(load->memory, insn->memory)))
            return true;
    return false;
}

static void add_member(const AffineLoop *loop, StreamVector *streams, Insn *load) {
    Affine form = affine_of(loop, insn_input(load, 0)), step = affine_step(loop, form);
    uint32_t length = vector_bytes(loop->function);
    if (!affine_is_constant(step) || !step.constant || step.constant % length ||
        step.constant > MOST_VECTORS_A_TRIP * length || !affine_start(loop, form).is_known)
        return;
    uint32_t at = 0;
    while (at < streams->count &&
           !(affine_same_terms(streams->items[at].form, form) &&
             magnitude((int32_t)(form.constant - streams->items[at].form.constant)) < step.constant + length / 2))
        at++;
    if (at == streams->count)
        PUSH(loop->function->scratch, *streams,
             (Stream){.form = form, .length = (int32_t)length, .step = (int32_t)step.constant});
    Stream *stream = &streams->items[at];
    int32_t offset = (int32_t)(form.constant - stream->form.constant);
    stream->top = MAX(stream->top, offset);
    PUSH(loop->function->scratch, stream->members, (Member){load, offset});
}

static bool is_aligned(const Stream *stream, const Insn *load) {
    return (int32_t)load->memory->align >= stream->length;
}

static const Insn *member_at(const Stream *stream, int32_t offset) {
    EACH (member, stream->members)
        if (member.offset == offset) return member.load;
    return NULL;
}

/* The leaders are the loads at the top and at whole vectors below it. They must cover the step, and the others must
 * reach no more than a vector below them. */
static bool is_worth_cutting(const Stream *stream) {
    bool has_unaligned = false;
    for (int32_t below = 0; below < stream->step; below += stream->length)
        if (!member_at(stream, stream->top - below)) return false;
    EACH (member, stream->members) {
        if (member.offset <= stream->top - stream->step || may_be_overwritten(member.load)) return false;
        has_unaligned |= !is_aligned(stream, member.load);
    }
    return has_unaligned;
}

static Reg start_of(const AffineLoop *loop, const Stream *stream, int32_t offset) {
    return affine_build(loop, affine_add(affine_start(loop, stream->form), affine_constant(offset), 1));
}

static Insn *carried(const AffineLoop *loop, Reg start) {
    Insn *phi = phi_create(loop->function, loop->loop->header, reg_create(loop->function, byte_vector(loop->function)));
    phi_add(loop->function, phi, start, loop->preheader);
    return phi;
}

/* A block has bytes of any member, so only what holds for them all holds for it. */
static MemoryFacts block_facts(const Stream *stream) {
    MemoryFacts facts = *stream->members.items[0].load->memory;
    EACH (member, stream->members) facts_keep_shared(&facts, member.load->memory);
    facts.align = stream->length, facts.has_offset = false;
    return facts;
}

/* Each is the block of its last byte, moved up past the block before. */
static void load_leaders(const AffineLoop *loop, const Stream *stream, Builder *builder, Reg *leaders) {
    Function *function = loop->function;
    int32_t lowest = stream->top - stream->step + stream->length;
    MemoryFacts facts = block_facts(stream);
    bool starts_aligned = is_aligned(stream, member_at(stream, lowest));
    Reg start = start_of(loop, stream, lowest);
    Builder before = builder_at_end(function, loop->preheader);
    Reg amount = build_binary(&before, OP_SUB, build_word(&before, 0), start);
    Insn *pointer = phi_create(function, loop->loop->header, reg_create(function, TYPE_I32));
    phi_add(function, pointer,
            build_with(&before, OP_AND, build_with(&before, OP_ADD, start, stream->length - 1), -stream->length),
            loop->preheader);
    Insn *last = carried(loop, build_load(&before, OP_LOAD_BLOCK, byte_vector(loop->function), start, facts));
    Reg block = insn_result(last);
    for (int32_t at = 0; at < stream->step / stream->length; at++) {
        Reg next = build_load(builder, OP_LOAD, byte_vector(loop->function),
                              build_with(builder, OP_ADD, insn_result(pointer), at * stream->length), facts);
        leaders[at] = starts_aligned ? next : hexagon_build_bytes(builder, "vlalignb", next, block, amount);
        block = next;
    }
    phi_add(function, last, block, loop->latch);
    phi_add(function, pointer, build_with(builder, OP_ADD, insn_result(pointer), stream->step), loop->latch);
}

/* The last leader of the trip before. On the first trip only its top bytes matter, which the lowest load has. */
static Reg earlier_leader(const AffineLoop *loop, const Stream *stream, Reg last_leader) {
    Member lowest = stream->members.items[0];
    EACH (member, stream->members)
        if (member.offset < lowest.offset) lowest = member;
    int32_t wanted = stream->top - stream->step + stream->length - lowest.offset;
    if (!wanted) return 0;
    Reg address = start_of(loop, stream, lowest.offset);
    Builder before = builder_at_end(loop->function, loop->preheader);
    Reg first = build_load(&before, OP_LOAD, byte_vector(loop->function), address, *lowest.load->memory);
    Insn *phi = carried(loop, hexagon_build_bytes(&before, "vror", first, build_word(&before, wanted), 0));
    phi_add(loop->function, phi, last_leader, loop->latch);
    return insn_result(phi);
}

static void cut_stream(const AffineLoop *loop, const Stream *stream) {
    Builder builder = builder_before(loop->function, stream->members.items[0].load);
    Reg vectors[MOST_VECTORS_A_TRIP + 1];
    int32_t count = stream->step / stream->length;
    load_leaders(loop, stream, &builder, vectors + 1);
    vectors[0] = earlier_leader(loop, stream, vectors[count]);
    EACH (member, stream->members) {
        int32_t below = stream->top - member.offset, upper = count - below / stream->length,
                amount = below % stream->length;
        builder = builder_before(loop->function, member.load);
        Reg value = amount ? hexagon_build_bytes(&builder, amount < 8 ? "vlalignbi" : "vlalignb", vectors[upper],
                                                 vectors[upper - 1], build_word(&builder, amount))
                           : vectors[upper];
        insn_replace(loop->function, member.load,
                     build_convert(&builder, OP_BITCAST, built_type(&builder, insn_result(member.load)), value));
    }
}

static void cut_streams(Function *function, const Loop *loop) {
    AffineLoop affine;
    StreamVector streams = {0};
    uint32_t loads = 0, cut = 0;
    if (!loop_is_one_block(loop) || !affine_analyse(function, loop, &affine)) return;
    EACH_INSN (insn, loop->header)
        if (insn->op == OP_LOAD && type_lanes(reg_type(function, insn_result(insn))) && !insn->memory->is_volatile &&
            loads++ < MOST_LOADS)
            add_member(&affine, &streams, insn);
    EACH_POINTER (stream, streams)
        if (is_worth_cutting(stream) && cut++ < MOST_STREAMS) cut_stream(&affine, stream);
}

void hexagon_align_streams(Function *function) {
    if (!function->frame.has_vectors || !function->loops.count || function->optimise_size) return;
    cfg_add_preheaders(function);
    EACH (loop, function->loops) cut_streams(function, loop);
    merge_values(function);
}
