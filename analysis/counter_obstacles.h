/* analysis/counter_obstacles.h: the calls and inline assembly that a hardware loop's counter would not survive. */
#ifndef LINDY_ANALYSIS_COUNTER_OBSTACLES_H
#define LINDY_ANALYSIS_COUNTER_OBSTACLES_H

#include "ir/ir.h"

/* Why a loop counter cannot live through the block, or NULL. */
const char *counter_obstacle(const Function *function, const Block *block);

/* Keeps the start of a loop from being scheduled above assembly that changes a special register without saying so. */
void declare_counter_clobbers(Function *function);

#endif
