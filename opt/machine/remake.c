/* A class of one register holds one value at a time. Making a value late, or again, is quicker than setting it aside. */
#include "ir/cfg.h"
#include "machine/target.h"
#include "opt/passes.h"

/* One that reads vectors would keep them alive for longer, which costs more than it saves. */
static bool can_remake(const Function *function, const Insn *def) {
    if (!insn_is_pure(def) || def->result_count != 1 || insn_is_generic(def)) return false;
    EACH_USE (use, def)
        if (operand_class(function, use) != target_of(function)->word_class) return false;
    return true;
}

static bool may_clobber(const Insn *insn) { return insn_is(insn, IS_CALL) || insn_is_assembly(insn); }

static bool is_alone_in(const Function *function, const Loop *loop, Reg reg) {
    EACH_LOOP_BLOCK (block, function, loop)
        EACH_INSN (insn, block) {
            if (may_clobber(insn)) return false;
            EACH_WHERE (operand, insn, operand_is_virtual(operand))
                if (operand->reg != reg && sole_register(function, operand->reg)) return false;
        }
    return true;
}

/* Whether a value from another block may be taken to arrive in the register. */
static bool arrives(const Function *function, const Block *block, Reg reg) {
    return block->loop && block->loop->is_innermost && is_alone_in(function, block->loop, reg);
}

static bool names_sole_value(const Function *function, const Insn *insn, bool as_result) {
    EACH_WHERE (operand, insn, operand_is_virtual(operand) && operand_is_def(operand) == as_result)
        if (sole_register(function, operand->reg)) return true;
    return false;
}

/* A value goes down to its first reader if another takes the register on the way. */
static void make_late(Function *function, Insn *def) {
    enum { FARTHEST = 64 };
    if (def->result_count != 1 || insn_is_generic(def) || !names_sole_value(function, def, true) ||
        names_sole_value(function, def, false) || !insn_may_speculate(function, def))
        return;
    bool has_rival = false;
    Insn *reader = def->next;
    for (unsigned steps = 0; !insn_count_reads(reader, insn_result(def)); reader = reader->next) {
        if (!reader->next || steps++ == FARTHEST) return;
        has_rival |= names_sole_value(function, reader, true) || names_sole_value(function, reader, false);
    }
    if (has_rival) insn_move(def->block, reader, def);
}

static void remake_in_block(Function *function, Block *block) {
    Reg held = 0, holder = 0; /* the value in the register, and its present name */
    EACH_INSN (insn, block) {
        EACH_WHERE (use, insn,
                    insn->op != OP_PHI && operand_is_use(use) && operand_is_virtual(use) &&
                        sole_register(function, use->reg)) {
            const Insn *def = reg_def(function, use->reg);
            if (use->reg != held) holder = use->reg;
            if (use->reg != held && can_remake(function, def) && !arrives(function, block, use->reg)) {
                Insn *again = insn_clone(function, def);
                insn_set_result(function, again, 0, holder = reg_create_like(function, use->reg));
                insn_insert(block, insn, again);
            }
            held = use->reg;
            use->reg = holder;
        }
        EACH_VIRTUAL_DEF (def, insn)
            if (sole_register(function, def->reg)) held = holder = def->reg;
        if (may_clobber(insn)) held = 0;
    }
}

void remake_crowded_values(Function *function) {
    if (!function->machine->vectors) return;
    uint32_t registers = function->registers.count;
    EACH (block, function->blocks) {
        EACH_INSN_REVERSED (insn, block) make_late(function, insn);
        remake_in_block(function, block);
    }
    if (function->registers.count != registers) remove_dead_code(function);
}
