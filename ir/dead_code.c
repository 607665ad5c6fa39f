#include "ir/dead_code.h"

typedef enum { VALUE_UNSEEN, VALUE_UNREAD, VALUE_NEEDED } ValueState;

/* A definition that was passed over as unread goes on the list. */
static inline void need_inputs(const Function *function, const Insn *insn, uint8_t *states, InsnVector *revived) {
    const Operand *end = insn->operands + insn->count;
    for (const Operand *use = insn->operands + insn->result_count; use < end; use++) {
        if (!operand_is_virtual(use)) continue;
        if (states[use->reg] == VALUE_UNREAD) PUSH(function->scratch, *revived, reg_def(function, use->reg));
        states[use->reg] = VALUE_NEEDED;
    }
}

static bool gives_needed_value(const Insn *insn, const uint8_t *states) {
    for (uint32_t at = 0; at < insn->result_count; at++)
        if (states[insn->operands[at].reg] == VALUE_NEEDED) return true;
    return false;
}

/* Going backwards, most readers are met before what they read, so one walk serves. */
void remove_dead_code(Function *function) {
    uint8_t *states = NEW_ARRAY(function->scratch, uint8_t, function->registers.count);
    InsnVector unread = {0}, revived = {0};
    EACH_REVERSED (block, function->blocks)
        EACH_INSN_REVERSED (insn, block) {
            if (gives_needed_value(insn, states) || insn_must_stay(insn)) {
                need_inputs(function, insn, states, &revived);
                continue;
            }
            EACH_DEF (def, insn) states[def->reg] = VALUE_UNREAD;
            PUSH(function->scratch, unread, insn);
        }
    while (revived.count) need_inputs(function, POP(revived), states, &revived);
    EACH (insn, unread)
        if (!gives_needed_value(insn, states)) insn_remove(insn);
}
