/* Writes the assignment into the code, and adds moves wherever a value changes its place. */
#include "ir/cfg.h"
#include "regalloc/allocator.h"
#include "regalloc/moves.h"

typedef struct {
    RangeVector pieces;
    uint32_t slot;         /* as a family's, if values may not share one */
    float spill_frequency; /* of all the points at which it goes from a register to memory */
    bool stored_at_birth;  /* once, after its definition, and at none of those points */
    bool changes_place;    /* its pieces are not all in one register, or all in memory */
    bool never_born;       /* a constant that is only ever made where it is needed */
} Value;

typedef struct {
    Allocator *allocator;
    Function *function;
    Value *values;
    uint32_t *group_at; /* by position: 1 + the index of the moves that go before the instruction there, or 0 */
    VECTOR(MoveVector) groups;
    bool is_counting; /* the first walk only sums the spill frequencies */
} Resolver;

static int by_start(const void *first, const void *second) {
    return COMPARE(((const Range *)first)->from, ((const Range *)second)->from);
}

static bool is_in_order(RangeVector ranges) {
    for (uint32_t at = 1; at < ranges.count; at++)
        if (ranges.items[at - 1].from > ranges.items[at].from) return false;
    return true;
}

/* A piece of a constant that nothing reads. One that lies in a loop keeps it for the loops within. */
static bool is_made_in_vain(const Allocator *allocator, const Bundle *bundle) {
    if (bundle->uses.count != 1 || !bundle->family->constant || !operand_is_def(bundle->uses.items[0].operand))
        return false;
    if (bundle->stage != SPLIT_INTO_BLOCKS || bundle->register_class != allocator->target->word_class)
        return bundle->stage == SPLIT_NO_MORE;
    EACH (range, bundle->ranges)
        if (block_at(allocator, range.from)->loop != bundle->family->constant->block->loop ||
            block_at(allocator, range.to - 1)->loop != bundle->family->constant->block->loop)
            return false;
    return true;
}

static void add_piece(Resolver *resolver, Reg reg, Range piece) {
    RangeVector *pieces = &resolver->values[reg].pieces;
    if (!pieces->capacity) RESERVE_EXACTLY(resolver->function->scratch, *pieces, 1);
    PUSH(resolver->function->scratch, *pieces, piece);
}

static void collect_pieces(Resolver *resolver) {
    EACH (bundle, resolver->allocator->bundles) {
        bool is_vain = is_made_in_vain(resolver->allocator, bundle);
        EACH (range, bundle->ranges)
            add_piece(resolver, range.reg, (Range){range.from, range.to, is_vain ? 0 : bundle->assigned});
        if (is_vain) resolver->values[bundle->uses.items[0].operand->reg].never_born = true;
    }
    for (Reg reg = FIRST_VIRTUAL; reg < resolver->function->registers.count; reg++) {
        Value *value = &resolver->values[reg];
        EACH (piece, value->pieces) value->changes_place |= piece.reg != value->pieces.items[0].reg;
        if (!is_in_order(value->pieces)) SORT(value->pieces, by_start);
    }
}

/* 0 if the value is not in a register there. */
static Reg register_at(const Resolver *resolver, Reg reg, uint32_t position) {
    const RangeVector *pieces = &resolver->values[reg].pieces;
    return pieces->items[first_range_after(pieces, position)].reg;
}

/* A value that seems dead may be read again after a second return, so its slot is then its own. */
static uint32_t *slot_of(const Resolver *resolver, Reg reg) {
    return resolver->function->frame.is_reentered ? &resolver->values[reg].slot
                                                  : &resolver->allocator->family_of[reg]->slot;
}

static Place place_of(const Resolver *resolver, Reg reg, Reg assigned, Part part) {
    const Target *target = resolver->allocator->target;
    Family *family = resolver->allocator->family_of[reg];
    if (assigned) return (Place){.reg = register_part(target, assigned, part)};
    if (family->constant) return (Place){.constant = family->constant};
    uint32_t bytes = target->classes[family->register_class].spill_bytes;
    uint32_t *slot = slot_of(resolver, reg);
    if (!*slot) *slot = 1 + spill_slot_create(resolver->function, family->register_class);
    return (Place){.slot = *slot - 1, .offset = bytes / part_count(part) * part_index(part)};
}

/* `source` is `reg` itself unless this is a phi's input. */
static void add_move(Resolver *resolver, MoveVector *moves, Reg reg, Reg to, Operand source, Reg from,
                     float frequency) {
    Family *const *family_of = resolver->allocator->family_of;
    bool shares_slot = slot_of(resolver, reg) == slot_of(resolver, source.reg);
    if (resolver->is_counting) {
        if (!to && from && shares_slot) resolver->values[source.reg].spill_frequency += frequency;
        return;
    }
    if (!to && (family_of[reg]->constant || (shares_slot && (!from || resolver->values[source.reg].stored_at_birth))))
        return;
    Move move = {place_of(resolver, reg, to, PART_WHOLE), place_of(resolver, source.reg, from, source.part),
                 family_of[reg]->register_class};
    if (!to || to != move.from.reg) PUSH(resolver->function->scratch, *moves, move);
}

static MoveVector *moves_at(Resolver *resolver, uint32_t position) {
    if (!resolver->group_at[position]) {
        PUSH(resolver->function->scratch, resolver->groups, (MoveVector){0});
        resolver->group_at[position] = resolver->groups.count;
    }
    return &resolver->groups.items[resolver->group_at[position] - 1];
}

/* Whether a piece in memory follows one that was loaded from there, in the same block. */
static bool is_still_in_memory(const Resolver *resolver, const RangeVector *pieces, const Range *piece) {
    const Allocator *allocator = resolver->allocator;
    return !piece->reg && piece - pieces->items >= 2 && !piece[-2].reg && piece[-2].to == piece[-1].from &&
           block_at(allocator, piece[-2].to - 1) == block_at(allocator, piece->from);
}

static void move_within_blocks(Resolver *resolver, Reg reg) {
    const RangeVector *pieces = &resolver->values[reg].pieces;
    for (const Range *piece = pieces->items + 1; piece < pieces->items + pieces->count; piece++) {
        const Insn *insn = resolver->allocator->insn_at[piece->from / 2];
        if (is_still_in_memory(resolver, pieces, piece)) continue;
        if (piece[-1].to == piece->from && insn &&
            position_of(resolver->allocator, reg_def(resolver->function, reg)) + 1 != piece->from)
            add_move(resolver, moves_at(resolver, piece->from), reg, piece->reg, operand_use(reg), piece[-1].reg,
                     insn->block->frequency);
    }
}

static MoveVector moves_on_edge(Resolver *resolver, const Block *from, const Block *to) {
    const uint32_t *starts = resolver->allocator->block_start;
    uint32_t leaving = starts[from->order + 1] - 1, entering = starts[to->order];
    float frequency = edge_frequency(from, to);
    MoveVector moves = {0};
    EACH (reg, resolver->allocator->liveness.in[to->id]) {
        if (!resolver->values[reg].changes_place) continue;
        Reg after = register_at(resolver, reg, entering), before = register_at(resolver, reg, leaving);
        if (after != before) add_move(resolver, &moves, reg, after, operand_use(reg), before, frequency);
    }
    EACH_PHI (phi, to) {
        const Operand *input = phi_input(phi, from);
        add_move(resolver, &moves, insn_result(phi), register_at(resolver, insn_result(phi), entering), *input,
                 register_at(resolver, input->reg, leaving), frequency);
    }
    return moves;
}

static void choose_store_point(Resolver *resolver, Reg reg) {
    Value *value = &resolver->values[reg];
    if (value->spill_frequency == 0) return;
    const Insn *def = reg_def(resolver->function, reg);
    uint32_t birth = position_of(resolver->allocator, def);
    Reg born_in = register_at(resolver, reg, birth + (def->op != OP_PHI));
    if (born_in && value->spill_frequency < def->block->frequency) return;
    if (born_in) add_move(resolver, moves_at(resolver, birth + 2), reg, 0, operand_use(reg), born_in, 0);
    value->stored_at_birth = true;
}

static UnitSet busy_units(const Allocator *allocator, uint32_t from, uint32_t to) {
    UnitSet busy = {0};
    for (Reg reg = 1; reg < allocator->target->register_count; reg++)
        if (allocator->target->registers[reg].unit_count == 1 && !register_is_free(allocator, reg, from, to))
            units_add(&busy, allocator->target, reg);
    return busy;
}

/* Moves that write only idle registers do no harm on the other edges. A loop's own mask would apply to a constant. */
static bool may_precede_branch(const Allocator *allocator, MoveVector moves, const UnitSet *busy) {
    EACH (move, moves)
        if (!move.to.reg || (move.from.constant && move.from.constant->info->lane_span) ||
            units_touch(busy, allocator->target, move.to.reg))
            return false;
    return true;
}

/* Returns the block that is to lie on the edge, or NULL. */
static Block *resolve_edge(Resolver *resolver, Block *from, Block *to) {
    const Allocator *allocator = resolver->allocator;
    MoveVector moves = moves_on_edge(resolver, from, to);
    if (!moves.count) return NULL;
    Builder builder = builder_at_end(resolver->function, from);
    UnitSet busy =
        busy_units(allocator, position_of(allocator, builder.position), allocator->block_start[from->order + 1]);
    bool is_plain_jump = builder.position == from->last && from->last->op == OP_JUMP;
    bool is_likeliest = to->predecessors.count > 1 && edge_frequency(from, to) * 2 > from->frequency;
    /* A block of its own costs nothing if `to` has no other predecessor: layout joins the two. */
    if (!is_plain_jump && !(is_likeliest && may_precede_branch(allocator, moves, &busy))) {
        builder = builder_at_end(resolver->function, block_create(resolver->function));
        build_jump(&builder, to);
        builder.position = builder.block->last;
    }
    build_moves(&builder, moves, busy);
    return builder.block == from ? NULL : builder.block;
}

/* `middles` is room for a block for each successor, by its id. An edge's note goes on to the jump that ends it. */
static void resolve_edges(Resolver *resolver, Block *from, Block **middles) {
    if (!from->successors.count) return;
    EACH (to, from->successors) middles[to->id] = resolve_edge(resolver, from, to);
    EACH_TERMINATOR (terminator, from)
        EACH_TARGET (target, terminator) {
            Block *middle = middles[target->block->id];
            if (!middle) continue;
            middle->last->operands[0] = *target;
            target->block = middle, target->index = 0;
        }
}

static void rewrite_operands(const Resolver *resolver) {
    EACH (bundle, resolver->allocator->bundles)
        EACH (use, bundle->uses) {
            use.operand->reg = place_of(resolver, use.operand->reg, bundle->assigned, use.operand->part).reg;
            use.operand->part = PART_WHOLE;
        }
}

/* Builds a JOIN or a SPLIT, whose operands are physical by now, as moves. */
static void build_regrouping(const Allocator *allocator, Insn *insn) {
    Function *function = allocator->function;
    bool joins = insn->op == OP_JOIN;
    uint32_t count = insn->count - 1;
    MoveVector moves = {0};
    for (uint32_t at = 0; at < count; at++) {
        Place part = {.reg =
                          register_part(allocator->target, insn->operands[joins ? 0 : count].reg, part_at(at, count))},
              loose = {.reg = insn->operands[joins + at].reg};
        if (part.reg != loose.reg)
            PUSH(function->scratch, moves,
                 (Move){joins ? part : loose, joins ? loose : part, reg_class(function, part.reg)});
    }
    UnitSet busy = busy_units(allocator, position_of(allocator, insn), position_of(allocator, insn) + 2);
    Builder builder = builder_before(function, insn);
    build_moves(&builder, moves, busy);
    insn_remove(insn);
}

static bool moves_nothing(const Target *target, const Insn *insn) {
    const uint8_t *halves = target->registers[insn->op == OP_PAIR ? insn_result(insn) : 0].halves;
    if (insn->op == OP_PAIR) return halves[0] == insn_input(insn, 0) && halves[1] == insn_input(insn, 1);
    return insn->op == OP_PHI || insn->op == OP_UNDEFINED ||
           (insn->op == OP_COPY && insn_result(insn) == insn_input(insn, 0));
}

static void move_all_within_blocks(Resolver *resolver) {
    for (Reg reg = FIRST_VIRTUAL; reg < resolver->function->registers.count; reg++)
        if (resolver->values[reg].pieces.count > 1) move_within_blocks(resolver, reg);
}

void rewrite_function(Allocator *allocator) {
    Function *function = allocator->function;
    uint32_t end = allocator->block_start[function->blocks.count], registers = function->registers.count;
    Resolver resolver = {allocator, function, NEW_ARRAY(function->scratch, Value, registers),
                         NEW_ARRAY(function->scratch, uint32_t, end), .is_counting = true};
    collect_pieces(&resolver);
    if (!function->frame.is_reentered) share_spill_slots(allocator);
    move_all_within_blocks(&resolver);
    EACH (block, function->blocks)
        EACH (successor, block->successors) moves_on_edge(&resolver, block, successor);
    resolver.is_counting = false;
    for (Reg reg = FIRST_VIRTUAL; reg < registers; reg++)
        if (resolver.values[reg].pieces.count) choose_store_point(&resolver, reg);
    move_all_within_blocks(&resolver);
    rewrite_operands(&resolver);
    for (uint32_t position = 0; position < end; position++) {
        if (!resolver.group_at[position] || !moves_at(&resolver, position)->count) continue;
        Builder builder = builder_before(function, allocator->insn_at[position / 2]);
        build_moves(&builder, *moves_at(&resolver, position), busy_units(allocator, position - 1, position + 1));
    }
    Block **middles = NEW_ARRAY(function->scratch, Block *, function->block_count);
    EACH (block, function->blocks) resolve_edges(&resolver, block, middles);
    for (Reg reg = FIRST_VIRTUAL; reg < registers; reg++)
        if (resolver.values[reg].never_born) insn_remove(reg_def(function, reg));
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == OP_JOIN || insn->op == OP_SPLIT) build_regrouping(allocator, insn);
        else if (moves_nothing(allocator->target, insn)) insn_remove(insn);
    function->is_allocated = true;
    cfg_analyse(function);
}
