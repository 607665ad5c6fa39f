/* analysis/overlap.h: which accesses of a loop may overlap only for all that is known, and a test that they do not.
 *
 * Requires: generic code, and a loop of one block whose trip count is built. */
#ifndef LINDY_ANALYSIS_OVERLAP_H
#define LINDY_ANALYSIS_OVERLAP_H

#include "analysis/affine.h"
#include "analysis/known_bits.h"

enum { MAX_SPANS = 32 };

/* Accesses whose addresses differ by constants, or that index one table. */
typedef struct {
    Affine form; /* of its lowest address on a trip */
    int32_t step;
    uint32_t bytes;    /* from there to the end of its highest */
    uint32_t rivals;   /* a bit for each span that it may overlap, where one of the two stores */
    bool is_scattered; /* an access may lie anywhere in those bytes */
    InsnVector accesses;
} Span;

typedef struct {
    const AffineLoop *loop;
    VECTOR(Span) spans;
    Map numbers;
} Overlaps;

/* 1 + the index of an access's span, or 0. */
static inline uint32_t span_number(const Overlaps *overlaps, const Insn *access) {
    return (uint32_t)map_get(&overlaps->numbers, access->id);
}

/* False if no test could part any two accesses. */
bool find_overlaps(const AffineLoop *loop, KnownBitsTable *known, Overlaps *out);
unsigned count_rivalries(const Overlaps *overlaps);

/* Whether two accesses, of which one stores, must keep their order; before the test, or once it has passed. */
bool may_conflict(const Overlaps *overlaps, const Insn *first, const Insn *second, bool is_tested);

/* Whether two runs of bytes are apart. The second starts `distance` after the first, and a reach is a length less one. */
Reg build_extents_apart(Builder *builder, Reg distance, Reg first_reach, Reg second_reach);

/* Builds, in the preheader, a condition that holds only if no span meets a rival in that many trips. */
Reg build_overlap_test(const Overlaps *overlaps, KnownBitsTable *known, Reg count);

/* Gives a copy of an access the promise that the test has made good. `domain` is used for nothing else. */
void promise_apart(const Overlaps *overlaps, const Insn *access, Insn *copy, const LoopRecord *domain);

#endif
