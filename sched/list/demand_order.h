/* sched/list/demand_order.h: an order that makes each value just before it is first read, the deepest input first.
 *
 * Requires: the nodes are all of a block but its phis, in SSA form. No dependence is read.
 * Ensures:  no access passes a store that it may overlap, and nothing an effect or an instruction that names a
 *           physical register. A budget bounds the tests of overlap. */
#ifndef LINDY_SCHED_LIST_DEMAND_ORDER_H
#define LINDY_SCHED_LIST_DEMAND_ORDER_H

#include "analysis/dependences.h"

uint32_t *order_by_demand(const DepGraph *graph);

#endif
