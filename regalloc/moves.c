#include "regalloc/moves.h"

typedef struct {
    Builder *builder;
    const Target *target;
    UnitSet busy;
    Map readers; /* by slot: how many moves that are left read it */
} Mover;

static bool is_slot(Place place) { return !place.reg && !place.constant; }

static bool places_overlap(const Target *target, Place first, Place second) {
    if (first.reg && second.reg) return registers_overlap(target, first.reg, second.reg);
    return is_slot(first) && is_slot(second) && first.slot == second.slot;
}

/* A callee-saved register is no use here: it would have to be saved. */
static Reg free_register(const Mover *mover, unsigned register_class) {
    Reg scratch = mover->builder->function->frame.has_vectors ? mover->target->vector_unit->scratch : 0;
    for (const uint8_t *reg = mover->target->classes[register_class].registers; *reg; reg++)
        if (!mover->target->registers[*reg].is_callee_saved && *reg != scratch &&
            !units_touch(&mover->busy, mover->target, *reg))
            return *reg;
    return 0;
}

uint32_t spill_slot_create(Function *function, unsigned register_class) {
    uint32_t bytes = target_of(function)->classes[register_class].spill_bytes;
    return slot_create(function, SLOT_SPILL, bytes, MIN(bytes, greatest_slot_align(function)));
}

static Place new_slot(const Mover *mover, unsigned register_class) {
    return (Place){.slot = spill_slot_create(mover->builder->function, register_class)};
}

static void build_direct(const Mover *mover, Place to, Place from) {
    Function *function = mover->builder->function;
    Insn *insn;
    if (from.constant) {
        insn = insn_clone(function, from.constant);
        insn->operands[0].reg = to.reg;
    } else if (to.reg && from.reg) {
        insn = insn_create(function, OP_COPY, OPERANDS(operand_def(to.reg), operand_use(from.reg)));
    } else {
        insn = to.reg ? target_slot_access(function, false, to.reg, from.slot, from.offset)
                      : target_slot_access(function, true, from.reg, to.slot, to.offset);
        insn->flags |= INSN_SPILLS;
    }
    insn_insert(mover->builder->block, mover->builder->position, insn);
}

static bool reaches_memory(const Mover *mover, Place place) {
    return place.reg && !mover->target->classes[mover->target->registers[place.reg].register_class].carrier;
}

/* What no single instruction does goes through another register, which is borrowed if none is free. */
static void build_move(const Mover *mover, Move move) {
    if ((move.to.reg && !is_slot(move.from)) || reaches_memory(mover, move.to) || reaches_memory(mover, move.from)) {
        build_direct(mover, move.to, move.from);
        return;
    }
    unsigned carrier = mover->target->classes[move.register_class].carrier,
             class = carrier ? carrier : move.register_class;
    Place through = {.reg = free_register(mover, class)}, saved = {0};
    bool borrows = !through.reg;
    if (borrows) {
        through.reg = mover->target->classes[class].registers[0];
        saved = new_slot(mover, class);
        build_direct(mover, saved, through);
    }
    build_direct(mover, through, move.from);
    build_direct(mover, move.to, through);
    if (borrows) build_direct(mover, through, saved);
}

/* The index of another move that still has to read this one's destination, or the count. */
static uint32_t first_blocker(const Target *target, const MoveVector *moves, uint32_t index) {
    EACH (other, *moves)
        if (other_at != index && places_overlap(target, other.from, moves->items[index].to)) return other_at;
    return moves->count;
}

static void count_reader(Mover *mover, Place from, int change) {
    if (is_slot(from)) *map_at(mover->builder->function->scratch, &mover->readers, from.slot) += change;
}

/* There may be thousands of slots, but only so many registers. */
static bool is_blocked(const Mover *mover, const MoveVector *moves, uint32_t index) {
    const Move *move = &moves->items[index];
    if (!is_slot(move->to)) return first_blocker(mover->target, moves, index) < moves->count;
    return map_get(&mover->readers, move->to.slot) > places_overlap(mover->target, move->from, move->to);
}

static void break_cycle(Mover *mover, Move *move) {
    Place aside = {.reg = free_register(mover, move->register_class)};
    if (aside.reg) units_add(&mover->busy, mover->target, aside.reg);
    else aside = new_slot(mover, move->register_class);
    build_move(mover, (Move){aside, move->from, move->register_class});
    count_reader(mover, move->from, -1), count_reader(mover, aside, 1);
    move->from = aside;
}

static Place half_of(const Target *target, Place place, unsigned half, uint32_t bytes) {
    return place.reg ? (Place){.reg = target->registers[place.reg].halves[half]}
                     : (Place){.slot = place.slot, .offset = place.offset + half * bytes};
}

/* No instruction moves a group of registers. */
static void split_groups(const Mover *mover, MoveVector *moves) {
    const Target *target = mover->target;
    for (uint32_t at = 0; at < moves->count;) {
        Move whole = moves->items[at];
        const RegisterClass *class = &target->classes[whole.register_class];
        if (class->load || class->carrier) {
            at++;
            continue;
        }
        moves->items[at] = POP(*moves);
        for (unsigned half = 0; half < 2 && !whole.from.constant; half++)
            PUSH(mover->builder->function->scratch, *moves,
                 (Move){half_of(target, whole.to, half, class->spill_bytes / 2),
                        half_of(target, whole.from, half, class->spill_bytes / 2),
                        target->registers[target->registers[class->registers[0]].halves[0]].register_class});
    }
}

void build_moves(Builder *builder, MoveVector moves, UnitSet busy) {
    Mover mover = {builder, target_of(builder->function), busy, {0}};
    split_groups(&mover, &moves);
    EACH (move, moves) {
        units_add(&mover.busy, mover.target, move.to.reg);
        units_add(&mover.busy, mover.target, move.from.reg);
        count_reader(&mover, move.from, 1);
    }
    while (moves.count) {
        uint32_t before = moves.count;
        for (uint32_t at = 0; at < moves.count;) {
            if (is_blocked(&mover, &moves, at)) {
                at++;
                continue;
            }
            build_move(&mover, moves.items[at]);
            count_reader(&mover, moves.items[at].from, -1);
            moves.items[at] = POP(moves);
        }
        if (moves.count == before) break_cycle(&mover, &moves.items[first_blocker(mover.target, &moves, 0)]);
    }
}
