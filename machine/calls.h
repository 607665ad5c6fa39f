/* machine/calls.h: how a target passes arguments and results, and which routines do what its instructions cannot. */
#ifndef LINDY_MACHINE_CALLS_H
#define LINDY_MACHINE_CALLS_H

#include "ir/ir.h"

typedef struct {
    const uint8_t *words;      /* registers for 32-bit arguments; a 64-bit one starts at an even index */
    const uint8_t *word_pairs; /* the same in pairs, or NULL if the halves travel apart */
    uint8_t word_count, result_word_count;
    /* The other bank, by ones, twos and fours: for vectors, and for floats if the convention puts them there. */
    const uint8_t *singles, *doubles, *vectors;
    uint8_t single_count, single_bytes;
    bool returns_one_vector; /* or one pair; more go through memory */
    bool keeps_filling;      /* a single may take a free register even after a double has gone on the stack */
    uint8_t byval_granule;   /* a copied struct's size and alignment are multiples of this */
    uint8_t least_byval_size;
    bool splits_aggregates;          /* an array or a copied struct may start in registers and go on in memory */
    bool aligns_unnamed_vectors;     /* va_arg finds one that is longer than a pair on the stack, aligned to its size */
    bool has_bfloat_on_top;          /* a bfloat travels as the float of the same value */
    Reg link_register;               /* holds the return address on entry */
    const uint8_t *veneer_registers; /* what a linker's stub on the way to a callee may change, ended by 0 */
    Reg tail_call_register;          /* holds the callee of an indirect tail call */
} Convention;

/* A vector is passed as scalars of one type that hold the bits of a vector with as many lanes or more, and as wide. */
typedef struct {
    Type widened;
    Type part; /* TYPE_NONE if Lindy cannot pass it as llc does */
    uint32_t period;
    ArgumentFacts facts; /* of the first part, and of every `period`th after it */
    Type stored;         /* if set, a result goes through memory, sign-extended to this type */
    /* The parts are vector registers or pairs; or those take their place where floats go in theirs. */
    bool is_in_vectors;
} VectorPassing;

/* A routine that does the work of a generic opcode, where it is not the C library's usual one. */
typedef struct {
    Opcode op;
    uint8_t result_bits, input_bits;
    const char *name;
    bool second_result; /* the routine returns two values, and this one is wanted */
} RuntimeRoutine;

typedef enum {
    VARIADICS_ON_STACK,   /* they never use registers, and a va_list is a pointer */
    VARIADICS_CONTIGUOUS, /* those in registers are saved next to those on the stack, and a va_list is a pointer */
    VARIADICS_TWO_AREAS,  /* a va_list points to the next saved register, to the end of those, and into the stack */
} Variadics;

typedef struct {
    const Convention *convention;
    VectorPassing (*vector_passing)(const Machine *machine, Type vector);
    const RuntimeRoutine *routines; /* ended by a NULL name */
    ConventionKind routine_convention;
    const char *aligned_copy;  /* a memcpy for many whole pairs of words that are likely to be aligned; or NULL */
    bool has_safeguards;       /* it honours a function's Safeguards, and calls that leave the secure state */
    bool has_plain_interrupts; /* the hardware saves what a callee may change */
} CallRules;

#endif
