/* Takes out each FREEZE, once no pass will reason from poison again. */
#include "opt/passes.h"

/* An undefined vector is made anew for each reader, and selection may fold an operation on it into several readers.
 * So all of them that go into a frozen value become zero. */
static void define_sources(Function *function, Insn *freeze, Map *seen) {
    InsnVector work = {0};
    PUSH(function->scratch, work, freeze);
    while (work.count) {
        Insn *insn = POP(work);
        EACH_VIRTUAL_USE (use, insn) {
            Insn *def = reg_def(function, use->reg);
            if (def->op == OP_UNDEFINED) use->reg = reg_constant(function, reg_type(function, use->reg), 0);
            else if ((insn_is_pure(def) || def->op == OP_PHI) && !(*map_at(function->scratch, seen, use->reg))++)
                PUSH(function->scratch, work, def);
        }
    }
}

void thaw_values(Function *function) {
    InsnVector freezes = {0};
    bool has_undefined = false;
    EACH_FUNCTION_INSN (insn, function) {
        if (insn->op == OP_FREEZE) PUSH(function->scratch, freezes, insn);
        has_undefined |= insn->op == OP_UNDEFINED;
    }
    Map seen = {0};
    EACH (insn, freezes) {
        insn_set_opcode(function, insn, OP_COPY);
        Insn *source = reg_def(function, insn_input(insn, 0));
        while (source->op == OP_BITCAST || source->op == OP_COPY) source = reg_def(function, insn_input(source, 0));
        source->flags &= ~(INSN_NO_SIGNED_WRAP | INSN_NO_UNSIGNED_WRAP); /* its readers may now see it wrap */
        if (has_undefined) define_sources(function, insn, &seen);
    }
    if (freezes.count) merge_values(function);
}
