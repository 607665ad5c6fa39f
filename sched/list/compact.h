/* sched/list/compact.h: moves instructions between the packets of a schedule, where that makes the code shorter.
 *
 * Requires: allocated code, on a target with `packet_bytes`.
 * Ensures:  dependences of distance 0 and the machine's resources are respected. Only code that is optimised for
 *           size gains stalls or packets.
 * Effort:   a bounded number of places is tried for each instruction. */
#ifndef LINDY_SCHED_LIST_COMPACT_H
#define LINDY_SCHED_LIST_COMPACT_H

#include "sched/list/list.h"

/* Afterwards `cycle` only tells the packets apart. */
void compact_schedule(const DepGraph *graph, GraphKind kind, ListSchedule *schedule);

#endif
