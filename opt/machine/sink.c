/* An instruction goes down to the block where all its readers are, if that runs less often. A step that only its phi reads
 * goes after the other readers of its base, so that it can overwrite that. */
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/passes.h"

#define WORTH_SINKING 0.7f
enum { MOST_PASSED = 8 };

typedef struct {
    Function *function;
    Block **homes;        /* by register: the last block that dominates all the readers that have been seen */
    Block **last_readers; /* by register: the block of the last reader that is no phi, or NULL */
} Sinker;

static void note_read(Sinker *sinker, Reg reg, Block *block) {
    Block **home = &sinker->homes[reg];
    if (!*home) *home = block;
    while (!block_dominates(*home, block)) *home = (*home)->dominator;
}

/* An input that lived on for it would take the place of its result; a second is worth it only to leave a loop.
 * Work on lanes may be under its loop's own mask. */
static bool can_sink(const Function *function, const Insn *insn, bool leaves_loop) {
    if (insn_is_generic(insn) || !insn_may_speculate(function, insn) || insn_guard(insn) || insn->info->lane_span ||
        insn_mask(insn) || insn_is_constant(insn) || insn_names_vector(function, insn) ||
        sole_register(function, insn_result(insn)))
        return false;
    unsigned inputs = 0;
    EACH_USE (use, insn) inputs++;
    return inputs == 1 || (leaves_loop && inputs == 2);
}

static bool steps_phi(const Sinker *sinker, const Insn *insn, const Block *home) {
    const Operand *base = insn_is(insn, ADDS_IMMEDIATE) ? &insn->operands[insn->info->base] : NULL;
    return base && operand_is_virtual(base) && reg_def_if(sinker->function, base->reg, OP_PHI) &&
           home->loop == insn->block->loop && sinker->last_readers[base->reg] &&
           sinker->last_readers[base->reg] != insn->block && sinker->last_readers[base->reg]->order <= home->order;
}

static void sink(Sinker *sinker, Insn *insn) {
    Block *home = sinker->homes[insn_result(insn)], *block = insn->block;
    if (!home || home == block || home->first->op == OP_RECEIVE || (home->loop && !loop_contains(home->loop, block)))
        return;
    if (!can_sink(sinker->function, insn,
                  block->loop && !loop_contains(block->loop, home) && !lies_in_hardware_loop(block)))
        return;
    if (!steps_phi(sinker, insn, home) && home->frequency > WORTH_SINKING * block->frequency) return;
    Insn *position = block_body(home);
    while (!insn_is(position, IS_TERMINATOR) && !sinker->last_readers[insn_result(insn)]) position = position->next;
    insn_move(home, position, insn);
}

/* A value that leaves in the register in which its own input arrived is made after that input's other readers. */
static void follow_readers(const Function *function, const Insn *handover) {
    Insn *maker = reg_def(function, insn_input(handover, 0)), *last_reader = NULL;
    if (!maker || maker->block != handover->block || insn_is_generic(maker) || maker->result_count != 1 ||
        insn_must_stay(maker))
        return;
    Reg arrived = 0;
    EACH_REGISTER (operand, maker) {
        if (sole_register(function, operand->reg) || !reg_is_virtual(operand->reg) ||
            insn_names_vector(function, maker))
            return;
        const Insn *arrival = reg_def_if(function, operand->reg, OP_COPY);
        if (arrival && insn_input(arrival, 0) == insn_result(handover)) arrived = operand->reg;
    }
    unsigned steps = 0;
    for (Insn *later = maker->next; arrived && later != handover && steps++ < MOST_PASSED; later = later->next) {
        if (insn_must_stay(later) || insn_count_reads(later, insn_result(maker))) break;
        if (insn_count_reads(later, arrived)) last_reader = later;
    }
    if (last_reader) insn_move(maker->block, last_reader->next, maker);
}

void sink_values(Function *function) {
    EACH (block, function->blocks)
        EACH_INSN (insn, block)
            if (insn->op == OP_COPY && !reg_is_virtual(insn_result(insn)) && reg_is_virtual(insn_input(insn, 0)))
                follow_readers(function, insn);
    if (function->blocks.count == 1) return;
    Sinker sinker = {function, NEW_ARRAY(function->scratch, Block *, function->registers.count),
                     NEW_ARRAY(function->scratch, Block *, function->registers.count)};
    EACH (block, function->blocks)
        EACH_PHI (phi, block)
            EACH_PHI_INPUT (input, phi) note_read(&sinker, input->reg, input[1].block);
    EACH_REVERSED (block, function->blocks)
        EACH_INSN_REVERSED (insn, block) {
            if (insn->op == OP_PHI) break;
            if (insn->result_count == 1 && reg_is_virtual(insn_result(insn))) sink(&sinker, insn);
            EACH_VIRTUAL_USE (use, insn) {
                note_read(&sinker, use->reg, insn->block);
                if (!sinker.last_readers[use->reg]) sinker.last_readers[use->reg] = insn->block;
            }
        }
}
