/* check/validate/run.h: an interpreter of generic and target code, in SSA or allocated. It runs from one event to the next.
 *
 * Instructions read `now` and write `next`, which becomes `now` when their packet ends. */
#ifndef LINDY_CHECK_VALIDATE_RUN_H
#define LINDY_CHECK_VALIDATE_RUN_H

#include "check/validate/memory.h"
#include "check/validate/place.h"
#include "machine/target.h"

typedef enum { EVENT_CALL, EVENT_ASSEMBLY, EVENT_EFFECT, EVENT_RETURN } EventKind;

/* What the world outside a function sees of it, or does for it. */
typedef struct {
    EventKind kind;
    const Insn *insn;
    uint32_t callee;
    Place *inputs; /* of assembly or an effect: copies of the operands that are no results */
    uint32_t input_count;
} Event;

enum { LOOP_LEVELS = 2 };

typedef struct Run {
    Side side;
    const Function *function;
    const Addresses *addresses;
    Memory *memory;
    struct Steering *steering; /* the source's */
    bool has_frame;            /* its prologue and epilogues are in the code */
    Map passages, routines;    /* by instruction, and by address */
    bool *has_run;             /* by block, in any trial */
    uint32_t blocks_run;
    uint16_t *edge_counts; /* of the trial in hand, by a hash of the edge; or NULL */
    uint32_t edge_mask;

    Home *homes;
    Step **steps_by_insn;
    uint32_t size, physical_size, next_cell;
    uint32_t changed_size; /* no trial has changed a physical register past this, so those still hold noise */
    uint8_t *now, *next;   /* `size` bytes each, and then their doubts */
    uint8_t *at_entry;     /* the physical registers */
    uint32_t *origins;     /* by register */
    VECTOR(Home) written, clobbered;

    /* Of the trial in hand. */
    const Block *block, *target;
    const Insn *upcoming, *side_exit;
    Event events[2]; /* a packet may have an effect and a return */
    uint32_t event_count;
    uint64_t steps, step_limit;
    const Block *loop_starts[LOOP_LEVELS];
    uint32_t loop_lanes, stages_to_fill;
    bool surely_saturated, maybe_saturated; /* by an intrinsic, and by anything */
} Run;

/* ---- registers.c ---- */

/* Allocates the registers in the function's arena, and gives constants their values. */
void run_create_registers(Run *run);
/* What a register of this class holds, or a value of this type, takes this many bytes. */
uint32_t class_bytes(const Function *function, unsigned register_class);
static inline Place place_of_type(const Function *function, Type type, uint8_t *bytes) {
    uint32_t lanes = type_lane_count(type), stride = lane_bytes(type);
    const VectorUnit *unit = function->machine->vectors;
    if (unit && type_is_mask(type) && lanes > 1 && unit->bits / 8 % lanes == 0) stride = unit->bits / 8 / lanes;
    return (Place){bytes, lanes * stride, type, lanes, stride};
}
uint32_t physical_offset(const Function *function, Reg reg);

/* An immediate or an address is put in a scratch cell, which the next takes too; or else in one of its own, just once. */
Place run_input(Run *run, const Operand *operand);
Place run_lasting_input(Run *run, const Operand *operand);
Place run_result(Run *run, const Operand *operand);
uint8_t *run_spare_vector(const Run *run);
void run_commit(Run *run);
static inline void run_commit_home(const Run *run, Home home) {
    uint8_t *now = run->now + home.at, *next = run->next + home.at;
    size_t doubts = run->side == SOURCE ? run->size : 0;
    move_bytes(now, next, home.size);
    if (doubts) move_bytes(now + doubts, next + doubts, home.size);
}
/* Call it for a physical register that changes other than as a result. */
static inline void run_note_change(Run *run, Home home) {
    if (home.at < run->physical_size) run->changed_size = MAX(run->changed_size, home.at + home.size);
}
/* The low word of an operand, which must be in no doubt. */
uint32_t run_word(Run *run, const Operand *operand);
void run_set_word(Run *run, Reg reg, uint32_t value);
/* Cuts the value, or fills it up with zeros. */
void run_copy(const Run *run, Place to, Place from);
/* Gives a place a value that nothing may rely on. */
void run_spoil(Run *run, Place place);
/* At once, as a call does; or with none, as the caller does. */
void run_spoil_registers(Run *run, const Insn *call);

/* Ends the trial: as undefined if this is the source, and else with a difference. */
_Noreturn void run_fail(const Run *run, const char *what);

/* ---- operations.c ---- */

/* Any instruction that computes or accesses memory. Returns false if it is an effect with no meaning. */
bool run_operation(Run *run, const Insn *insn);
/* A quicker way through the upcoming packets, while each is one operation that has run before. Returns whether any was. */
bool run_simple_operations(Run *run);
/* A generic opcode on places that are no operands. */
void run_opcode(Run *run, Opcode op, Place result, const Place inputs[3]);
bool run_guard_holds(Run *run, const Insn *insn, const Operand *guard);

/* ---- moves.c ---- */

typedef void (*Performer)(Run *run, const Insn *insn);
/* For the generic opcodes that only move bytes. */
extern const Performer movers[OP_FIRST_TARGET];
/* A load or a store of lanes that are no whole bytes. */
void run_packed_access(Run *run, const Insn *insn);
/* `facts` are those of the destination and the source, or NULL. */
void run_block_operation(Run *run, Opcode op, const uint32_t arguments[3], const MemoryFacts *facts);

/* ---- run.c ---- */

void run_start(Run *run);
Event run_to_event(Run *run);
/* After a call or assembly: leaves by the side exit of this number, from 1, or goes on if it is 0. */
void run_resume(Run *run, const Event *event, uint32_t exit);
uint32_t run_side_exits(const Run *run, const Event *event);

#endif
