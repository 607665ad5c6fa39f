/* lower/convention.h: where a calling convention puts each value, worked out from the target's table. */
#ifndef LINDY_LOWER_CONVENTION_H
#define LINDY_LOWER_CONVENTION_H

#include "machine/target.h"

typedef struct {
    Diagnostics *diagnostics;
    const Convention *convention;
    bool uses_float_registers, has_unnamed_on_stack, takes_one_vector;
    bool packs_integers, packs_floats; /* a pair of words need not start at an even register */
    uint32_t next_word, word_count;
    uint32_t taken_singles; /* a bit for each */
    uint32_t next_member;   /* the single at which a block of floats goes on, while `members_left` is not 0 */
    uint32_t members_left, packed_halves_left;
    uint32_t stack_size;
} Assigner;

/* A value is in one register, or in a run of word registers, or on the stack. A copied struct may
 * start in word registers and go on in the stack. */
typedef struct {
    Reg whole;
    uint32_t first_word, word_count;
    uint32_t offset, size;
} Placement;

Assigner assigner_for_arguments(const Function *function, const Signature *signature);
Assigner assigner_for_results(const Function *function, const Signature *signature);

/* Call it for each value in turn. */
Placement assign_value(Assigner *assigner, Type type, const ArgumentFacts *facts, bool is_named);

/* large_results.c: if not, it goes through memory. */
bool result_fits_registers(const Function *function, const Signature *signature);

static inline bool placed_in_registers(Placement placement) { return placement.whole || placement.word_count; }

#endif
