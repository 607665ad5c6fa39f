/* sched/modulo/pipeliner.h: pipelines the hardware loops of one block where that is cheaper, one at a time.
 *
 * Requires: isolated phis and ties. The record of each other loop says why it stays as it is. The caller checks each
 * expansion, and selects its generic instructions, before it asks for the next. */
#ifndef LINDY_SCHED_MODULO_PIPELINER_H
#define LINDY_SCHED_MODULO_PIPELINER_H

#include "ir/cfg.h"
#include "sched/modulo/expand.h"

typedef struct {
    Function *function;
    const HardwareLoop *hardware;
    const bool *outlives; /* by register: it is read outside its block */
    Arena between_loops;
    uint32_t next;
} Pipeliner;

Pipeliner pipeliner_start(Function *function);
/* Expands one more loop; *out lives until the next call. After the last it tidies the CFG, and returns false. */
bool pipeliner_next(Pipeliner *pipeliner, Expansion *out);

#endif
