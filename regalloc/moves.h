/* regalloc/moves.h: puts a set of simultaneous moves in order.
 *
 * Requires: no two destinations overlap. Registers may overlap in any other way.
 * Ensures:  each destination ends up with what its source held at the start, and nothing else that
 *           is live changes. It needs no free register, though it is quicker with one. */
#ifndef LINDY_REGALLOC_MOVES_H
#define LINDY_REGALLOC_MOVES_H

#include "machine/target.h"

/* A register; or, if that is 0, a constant's instruction; or, if that is NULL, bytes of a spill slot. */
typedef struct {
    Reg reg;
    const Insn *constant;
    uint32_t slot, offset;
} Place;

typedef struct {
    Place to, from;
    unsigned register_class; /* of the value */
} Move;
typedef VECTOR(Move) MoveVector;

/* A new slot, in which a value of this class can wait. */
uint32_t spill_slot_create(Function *function, unsigned register_class);

/* `busy` has the units that hold live values besides those that the moves name. The vector is used up. */
void build_moves(Builder *builder, MoveVector moves, UnitSet busy);

#endif
