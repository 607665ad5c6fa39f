/* An instruction in an IT block does the work of the `csel` that would read it. The `it` is shorter, and pairs with the
 * comparison. */
#include "opt/machine/choices.h"
#include "targets/thumb/thumb.h"

enum { SEARCH_LIMIT = 8 };

/* One instruction on core registers, whatever its operands turn out to be. */
static bool suits_it_block(const Function *function, const Insn *insn) {
    if (insn_is_generic(insn) || insn->result_count != 1 || insn->op == MOVE_WORD || insn->op == ADDRESS_FROM_PC ||
        insn_is(insn, IS_STICKY))
        return false;
    for (const Operand *operand = insn->operands; operand < insn->operands + insn->info->operand_count; operand++)
        if (operand->kind != OPERAND_IMMEDIATE &&
            (!operand_is_virtual(operand) || operand->tied || operand_class(function, operand) != CLASS_WORD))
            return false;
    return true;
}

/* A load that has the choice's own guard already, and can move down to it. */
static bool is_guarded_load(const Insn *load, const Insn *choice, unsigned condition) {
    if (!insn_is(load, READS_MEMORY) || insn_must_stay(load) || !insn_guard(load) ||
        insn_guard(load)->condition != condition || load->count != load->info->operand_count + 1u)
        return false;
    const Insn *insn = load->next;
    for (unsigned steps = 0; insn != choice && steps < SEARCH_LIMIT; steps++, insn = insn->next)
        if (insn_is(insn, WRITES_MEMORY | HAS_EFFECTS) || may_set_flags(insn, FLAGS)) return false;
    return insn == choice;
}

static bool guard_producer(Function *function, const uint32_t *uses, Insn *choice, unsigned side) {
    Insn *producer = private_producer(function, uses, choice, &choice->operands[1 + side]);
    Operand kept = choice->operands[2 - side], guard = operand_guard(FLAGS, choice->operands[3].condition ^ side);
    if (!producer || !suits_it_block(function, producer) || !dies_at_choice(function, uses, choice, &kept) ||
        !(insn_is_pure(producer) || is_guarded_load(producer, choice, guard.condition)))
        return false;
    producer->operands[0] = choice->operands[0];
    Insn *guarded = target_insn(function, producer->op, producer->operands, producer->info->operand_count);
    if (insn_accesses_memory(producer)) guarded->memory = producer->memory;
    replace_choice(function, choice, guarded, kept, guard);
    insn_remove(producer);
    return true;
}

void thumb_guard_choices(Function *function) {
    const uint32_t *uses = count_uses(function);
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == t2CSEL && !guard_producer(function, uses, insn, 0)) guard_producer(function, uses, insn, 1);
}
