/* A counter that is only compared with a limit counts what is left instead. The test is then against zero, which is
 * shorter or comes with the step, and the limit needs no register. The two agree modulo 2^32, whatever the step. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "opt/passes.h"

/* `next` is the counter after its step, and `limit` what the test compares it with. */
static void count_to_zero(Function *function, const uint32_t *uses, Insn *test, Reg next, Reg limit) {
    Insn *step = reg_def_if(function, next, OP_ADD);
    const Insn *phi = step ? reg_def_if(function, insn_input(step, 0), OP_PHI) : NULL;
    const Loop *loop = phi ? phi->block->loop : NULL;
    int64_t stride;
    if (!loop || loop->header != phi->block || reg_type(function, next) != TYPE_I32 ||
        !loop_contains(loop, test->block) || !reg_is_constant(function, insn_input(step, 1), &stride) ||
        loop_defines(function, loop, limit) || reg_equals(function, limit, 0) || uses[next] != 2 ||
        uses[insn_result(phi)] != 1)
        return;
    Block *preheader = loop_preheader(loop), *latch = loop_latch(loop);
    if (!preheader || !latch || phi_input(phi, latch)->reg != next) return;
    Builder builder = builder_at_end(function, preheader);
    Reg first = phi_input(phi, preheader)->reg, left = reg_create(function, TYPE_I32);
    Insn *counter = phi_create(function, loop->header, left);
    phi_add(function, counter, build_binary(&builder, OP_SUB, limit, first), preheader);
    builder = builder_before(function, step);
    left = build_with(&builder, OP_ADD, left, -stride);
    phi_add(function, counter, left, latch);
    insn_rewrite(function, test, test->op,
                 OPERANDS(test->operands[0], operand_use(left), operand_use(build_word(&builder, 0))));
}

void reverse_counters(Function *function) {
    if (!function->loops.count) return;
    const uint32_t *uses = count_uses(function);
    uint32_t known = function->registers.count;
    EACH_FUNCTION_INSN (test, function) {
        if ((test->op != OP_EQ && test->op != OP_NE) || !test->block->loop) continue;
        for (uint32_t side = 0; side < 2; side++)
            if (insn_input(test, side) < known)
                count_to_zero(function, uses, test, insn_input(test, side), insn_input(test, !side));
    }
    if (function->registers.count != known) remove_dead_code(function);
}
