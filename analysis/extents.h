/* analysis/extents.h: a test, before a nest, that the bytes which some of its accesses reach on all trips are apart.
 *
 * A loop with none inside it counts as a nest too. */
#ifndef LINDY_ANALYSIS_EXTENTS_H
#define LINDY_ANALYSIS_EXTENTS_H

#include "analysis/known_bits.h"
#include "analysis/nest.h"

enum { MOST_REGIONS = 16 };

/* Accesses whose addresses differ by constants, or that index one table. */
typedef struct {
    Affine form; /* of the lowest */
    uint32_t bytes;
    uint32_t rivals; /* a bit for each region that it must not meet */
} Region;

/* It starts with the first two fields alone. */
typedef struct {
    const Nest *nest;
    KnownBitsTable *known;
    Region regions[MOST_REGIONS];
    uint32_t region_count, rivalries;
    Map regions_by_id; /* 1 + the index */
} Extents;

InsnVector nest_accesses(const Nest *nest);
/* The trips of the inner loop with this trip number, built before the nest; or 0. */
Reg nest_inner_count(const Nest *nest, KnownBitsTable *known, Reg number);
/* Unknown for a gather and its like. */
Affine address_form(const Nest *nest, const Insn *access);
/* Leaves aside the input's promises about scopes, which hold only within an inner loop. */
bool may_alias_anywhere(const Insn *first, const Insn *second);

/* False if no test could tell that the two are apart. */
bool extents_add_rivals(Extents *extents, const Insn *first, const Insn *second);
/* The condition, built in the preheader; or 0 if an inner loop is not counted. `count` is the outer loop's trips. */
Reg extents_build_test(const Extents *extents, Reg count);
/* The facts of a copy of an access that runs in `loop` once the test has passed. The domain is as in Apartness. */
const MemoryFacts *extents_promise(const Extents *extents, const Insn *access, const MemoryFacts *facts,
                                   const LoopRecord *loop, const void *domain);

#endif
