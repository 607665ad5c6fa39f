/* machine/vector_unit.h: a target's vector registers, and what the lowering of vectors cannot learn from its rules. */
#ifndef LINDY_MACHINE_VECTOR_UNIT_H
#define LINDY_MACHINE_VECTOR_UNIT_H

#include "ir/builder.h"

enum { MAX_VECTOR_BYTES = 128, ANY_BYTE = -1 };

/* For each byte of a register: which byte of the sources, laid end to end, it takes; or ANY_BYTE. */
typedef struct {
    int16_t size; /* of a register */
    int16_t from[MAX_VECTOR_BYTES];
} ByteMap;

static inline ByteMap empty_byte_map(unsigned size) {
    ByteMap map;
    memset(&map, ANY_BYTE, sizeof map);
    map.size = (int16_t)size;
    return map;
}

/* An intrinsic that is imported as an opcode, or as another intrinsic. `arguments` has a letter for each:
 *   a  an input            f  the first input               u  no input: if it is not 0, `unsigned_op` is meant
 *   m  the mask operand    p  selects between the result and the `i` or `k` argument, as `m` does if there is one
 *   i  no input: the value where the mask is off             k  both that and an input
 * A c is an input that must be a constant, and a 0 adds that constant as an input. */
typedef struct {
    const char *name, *arguments;
    const char *plain; /* the other intrinsic, or NULL */
    Opcode op, unsigned_op, float_op;
} IntrinsicAlias;

/* A scalar intrinsic that the vectoriser can do in lanes. It applies `op` to each `bits` of two words; or, if that is
 * SATURATE_SIGNED or SATURATE_NATURAL, it clamps a word to as many bits as its second input says. */
typedef struct {
    const char *name;
    Opcode op;
    uint8_t bits;
} LaneIntrinsic;

/* A load or a store of a register's first `facts.size` bytes, or of those that are on in a mask. */
typedef struct {
    Reg value; /* 0 for a load, which gives zero where a mask is off, and anything past its size */
    Reg address, mask;
    Reg length; /* if set, the mask has just this many first bytes on */
    MemoryFacts facts;
} PartAccess;

/* A target whose rules cover LANE_MASK has a pass that takes each TAIL_MASK out of selected code. */
typedef struct {
    uint32_t bits;
    uint8_t classes[3], mask_class; /* for one, two and four registers */
    uint8_t slot_align; /* that its registers need in the frame; the target realigns a frame that has such slots */
    Reg scratch; /* if set, a function with vectors leaves it to the target, for far slots and for moving masks */
    bool forwards_loads;    /* a loaded vector may be read in the packet that loads it */
    bool flushes;           /* its floating instructions take and give zero for subnormals */
    bool emulates_floats;   /* it has lanes enough to work out in integers the floating operations that it lacks */
    bool tests_under_masks; /* a comparison can take a mask, so `and` joins two more cheaply than `or` */
    const IntrinsicAlias *aliases;        /* ended by a NULL name */
    const LaneIntrinsic *lane_intrinsics; /* the same, and the first is a signed clamp; or NULL */
    /* The sources have any types that fill a register, and so has the result. */
    Reg (*permute)(Builder *builder, const Reg *sources, const ByteMap *map);
    /* A constant whose lanes differ; or 0, and it is loaded from memory. May be NULL. */
    Reg (*build_constant)(Builder *builder, const uint8_t *bytes);
    /* If set, rules cover only plain accesses of whole registers, and this builds the others. Such a unit is taken to have
     * no widening loads and no gathers. */
    Reg (*build_access)(Builder *builder, const PartAccess *access);
    /* These are for the vectoriser, take registers of bytes, and may be NULL. The first adds to each word of `sums` the products of the
 * four bytes that lie there; `signs` is how many of the factors are signed, from the last. The second gives the bytes at these
 * indices in a table of `size`, which fills one register or part of one, or goes on in a second. */
    Reg (*add_products)(Builder *builder, Reg sums, const Reg factors[2], unsigned signs);
    Reg (*look_up)(Builder *builder, const Reg *table, uint32_t size, Reg indices);
} VectorUnit;

/* The type of one register whose lanes are these elements. */
static inline Type native_type(const VectorUnit *unit, Type element) {
    return type_vector(type_element(element), unit->bits / type_bits(element));
}

#endif
