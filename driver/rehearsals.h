/* driver/rehearsals.h: the passes that cost their candidates by taking each through the passes that follow. */
#ifndef LINDY_DRIVER_REHEARSALS_H
#define LINDY_DRIVER_REHEARSALS_H

#include "ir/ir.h"

void reroll_loops(Function *function);
void unpack_vectors(Function *function);
void vectorise_nests(Function *function);
void vectorise_inner_loops(Function *function);
void order_nests(Function *function);
void jam_loops(Function *function);
void unroll_loops(Function *function);

#endif
