/* A step that only a phi reads goes after the other readers of its base, so that it can overwrite that. */
#include "targets/hexagon/hexagon.h"

void hexagon_sink_steps(Function *function) {
    uint32_t *uses = count_uses(function);
    EACH (block, function->blocks)
        EACH_PHI (phi, block)
            EACH_PHI_INPUT (input, phi) {
                Insn *step = reg_def(function, input->reg);
                if (uses[input->reg] == 1 && step->block == input[1].block && step->block != block &&
                    !step->block->kernel.stages && insn_is(step, ADDS_IMMEDIATE) && insn_is_pure(step))
                    insn_move(step->block, block_terminator(step->block), step);
            }
}
