/* Dead code elimination. */
#include "opt/passes.h"

typedef enum { VALUE_UNSEEN, VALUE_UNREAD, VALUE_NEEDED } ValueState;

/* A definition that was passed over as unread goes on the list. */
static void need_inputs(const Function *function, const Insn *insn, uint8_t *states, InsnVector *revived) {
    EACH_VIRTUAL_USE (use, insn) {
        if (states[use->reg] == VALUE_UNREAD) PUSH(function->scratch, *revived, reg_def(function, use->reg));
        states[use->reg] = VALUE_NEEDED;
    }
}

static bool gives_needed_value(const Insn *insn, const uint8_t *states) {
    EACH_DEF (def, insn)
        if (states[def->reg] == VALUE_NEEDED) return true;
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
