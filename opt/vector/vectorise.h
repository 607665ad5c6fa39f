/* opt/vector/vectorise.h: runs the trips of loops side by side in the lanes of vectors, where that saves modelled cycles.
 *
 * Requires: generic code as it is imported, before any type is lowered.
 * Ensures:  results are the source's, but for floats: sums are regrouped where their flags allow it, and the unit may flush
 *           what is too small to be normal. Each loop's record says what was done, or what stood in the way. */
#ifndef LINDY_OPT_VECTOR_VECTORISE_H
#define LINDY_OPT_VECTOR_VECTORISE_H

#include "opt/loop/reshape.h"

/* Comes first: puts loops that clang has packed into short vectors back into scalars, where that is faster in the end. */
void unpack_loops(Function *function, Estimator *estimator);
/* Takes either the loops that hold others, or the innermost ones. */
void vectorise_loops(Function *function, bool takes_nests, Estimator *estimate);

#endif
