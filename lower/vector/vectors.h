/* lower/vector/vectors.h: what the files that lower vectors share. Private to them.
 *
 * A vector of any type is held as scalars, one for each lane, or in vector registers under some layout. Each
 * instruction is done in the layout that the plan gives it, and asks for its inputs in that layout. All changes of
 * layout, and all shuffles, are permutations of bytes, which the target builds. */
#ifndef LINDY_LOWER_VECTOR_VECTORS_H
#define LINDY_LOWER_VECTOR_VECTORS_H

#include "ir/builder.h"
#include "ir/groups.h"
#include "lower/vector/lane_sources.h"
#include "machine/target.h"

/* Each lane lies in the low bits of a container, whose other bits hold anything. Successive lanes are dealt to `ways`
 * registers in turn, until those are full. With 0 bits, the lanes are scalars. */
typedef struct {
    uint16_t bits, ways;
} Layout;

/* A vector as it lies in one layout. */
typedef struct Form {
    Layout layout;
    Extension extension;
    const Reg *regs;
    struct Form *next;
} Form;

/* The values that instructions connect lane by lane. They have one number of lanes, and share a plan. */
typedef struct {
    uint16_t lanes, narrowest, widest;
    bool has_floats;                /* arithmetic that the vector unit can do */
    bool has_scalar_pairs;          /* its 64-bit lanes are worked on as scalars */
    float uniform_cost, dealt_cost; /* with every lane in the widest container; with each in its own, dealt */
} Web;

typedef struct {
    Form *home, *others; /* a constant, or a vector that is made of other lanes, has no home */
    Insn *anchor;        /* its home is ready after this */
    Reg whole;           /* the one scalar that its lanes were cut from, or 0 */
    Web *web;            /* on the leader of its group */
    int32_t sign_votes;  /* above 0 if more of its readers want it sign-extended than zero-extended */
    bool is_scalar;      /* it is quicker in scalars */
    uint8_t stride;      /* if its only readers each take every 2nd or 4th lane; else 1 or 0 */
} VectorValue;

typedef struct {
    Function *function;
    Builder builder;
    const VectorUnit *unit; /* or NULL */
    VectorValue *values;    /* by register */
    Reg *partners;          /* the groups that make webs */
    Map buffers;            /* for a vector register and a block: the slot that its lanes are read from there */
} Lowerer;

#define EACH_VECTOR(name, function, insn)                                                                              \
    EACH_WHERE (name, insn, name->kind == OPERAND_REG && type_lanes(reg_type(function, name->reg)))

/* The idioms, which are made only where the unit has a rule, and mean nothing in narrow scalars. */
static inline bool needs_vector_unit(Opcode op) {
    return (op >= OP_SAVERAGE && op <= OP_UDOT) || op == OP_SMUL_HIGH || op == OP_UMUL_HIGH;
}
/* Whether loads and stores can change the width of lanes, and gather and scatter them. */
static inline bool widens_in_memory(const VectorUnit *unit) { return !unit->build_access; }

/* The narrowest container of a lane of this type. */
static inline unsigned container_bits(Type type) { return MAX(1u << bit_length(type_bits(type) - 1), 8); }
/* How many containers a register has. */
static inline unsigned slots_of(const Lowerer *lowerer, Layout layout) { return lowerer->unit->bits / layout.bits; }
/* How many registers the vector takes. */
static inline unsigned parts_in(const Lowerer *lowerer, Type type, Layout layout) {
    return align_up(type_lanes(type), (uint64_t)slots_of(lowerer, layout) * layout.ways) / slots_of(lowerer, layout);
}
static inline Reg *new_registers(const Lowerer *lowerer, uint32_t count) {
    return NEW_ARRAY(lowerer->function->scratch, Reg, count);
}

/* plan.c */
void plan_vectors(Lowerer *lowerer);
Layout planned_layout(const Lowerer *lowerer, const Insn *insn);
/* In order, in the narrowest containers that fill a register. */
Layout natural_layout(const Lowerer *lowerer, Type type);
/* It is built in whatever layout is asked for. */
bool is_made_on_demand(const Function *function, Reg reg);

/* worth.c: for a unit that is far from the scalar core, marks the values that are quicker there. */
void find_scalar_values(Lowerer *lowerer);

/* Where a lane's container starts. */
typedef struct {
    Reg part;
    uint32_t byte;
} Place;

/* parts.c */
Place place_of_lane(const Lowerer *lowerer, Source source);
Type part_type(const Lowerer *lowerer, Type type, Layout layout);
void set_home(Lowerer *lowerer, Reg reg, Layout layout, const Reg *regs);
/* How many lanes of a LANE_MASK are on, or more. */
Reg lanes_on(Builder *builder, const Insn *mask);
Reg lane_of(Lowerer *lowerer, Reg reg, uint32_t lane);
/* A scalar counts for each of `lanes` lanes. */
const Reg *parts_of(Lowerer *lowerer, Reg reg, uint32_t lanes, Layout layout, Extension extension);

/* picks.c: one register with these lanes of this element type. Only constants and scalars are extended. */
Reg pick_lanes(Lowerer *lowerer, const Source *sources, Type element, unsigned bits, Extension extension);
Reg extract_lane(Lowerer *lowerer, Reg part, Type element, unsigned byte);

/* Each of these lowers an instruction in vector registers, or returns false and builds nothing that matters. */
bool lower_arithmetic(Lowerer *lowerer, const Insn *insn, Layout layout); /* arithmetic.c */
bool lower_access(Lowerer *lowerer, const Insn *insn, Layout layout);     /* memory.c */
bool lower_reduction(Lowerer *lowerer, const Insn *insn, Layout layout);  /* reductions.c */

/* An opcode, and the flags that say how exactly it must be done. */
typedef struct {
    Opcode op;
    uint32_t flags;
} Operation;
static inline Operation operation_of(const Insn *insn) { return (Operation){insn->op, insn->flags}; }

/* arithmetic.c: an opcode on registers whose containers hold these elements; 0 if the unit cannot do it. */
Reg build_in_containers(Builder *builder, Operation operation, Type element, const Reg inputs[3]);
/* How the opcode needs narrow lanes extended in their containers. */
Extension container_extension(Opcode op);

/* lanes.c: lowers any instruction but a phi or a transfer, to scalars. */
void lower_by_lanes(Lowerer *lowerer, const Insn *insn);
/* Piece number `index`, of this type, of the bits that `parts` make when laid end to end. */
Reg repack(Builder *builder, const Reg *parts, Type type, uint32_t index);
const Reg *lanes_of(Lowerer *lowerer, Reg reg);
/* Scalars that make the value's bits when laid end to end, and the reverse. */
const Reg *bits_of(Lowerer *lowerer, Reg reg);
void define_from_bits(Lowerer *lowerer, Reg reg, const Reg *parts);

/* ranges.c: does arithmetic in the narrowest lanes that hold its exact values, and widens a step at a time. */
void narrow_vector_arithmetic(Function *function);
/* long_lanes.c: does arithmetic on 64-bit lanes in two vectors of words. */
void split_long_lanes(Function *function);
/* strides.c: has loads take every second or third lane themselves. */
void move_picks_to_loads(Function *function);

/* addresses.c: takes what is common to all lanes out of the addresses of gathers and scatters, and
 * works out in scalars the lanes that are taken from an induction. */
void split_vector_addresses(Function *function);

/* transfers.c */
void lower_transfer(Lowerer *lowerer, Insn *insn);

#endif
