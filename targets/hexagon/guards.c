/* The tests that Hexagon's rules make of their surroundings. */
#include "ir/cfg.h"
#include "isel/selector.h"
#include "targets/hexagon/hexagon.h"

bool takes_constant_store(const Selector *selector, Reg base) {
    Operand slot;
    return !match_address(selector, base, true, &slot);
}

bool is_invariant_here(const Selector *selector, Reg reg) {
    const Loop *loop = selector->builder.block->loop;
    return loop && loop->is_innermost && !loop_defines(selector->function, loop, reg);
}
