/* opt/loop/excerpt.h: a function that is just one loop of another, on which a rewrite can be tried to see what it costs.
 *
 * It has the branches that guard the loop and the last steps that make its inputs, so passes know about as much as they would
 * in the whole. It is never run. It lives in the other's scratch arena, and changes nothing outside that. */
#ifndef LINDY_OPT_LOOP_EXCERPT_H
#define LINDY_OPT_LOOP_EXCERPT_H

#include "ir/ir.h"

/* `count` is at hand in the preheader, and is replaced by its like in the excerpt. What is newer than
 * instruction `first_new` is copied however long its chain. `uses` is from count_uses(). The excerpt's last loop is the copy. */
Function *excerpt_loop(Function *function, const Loop *loop, const uint32_t *uses, uint32_t first_new, Reg *count);

#endif
