#include "analysis/counter_obstacles.h"

#include "machine/target.h"

#include <ctype.h>
#include <strings.h>

enum { FRAME_REGISTERS = 2 };

static bool has_word(const char *text, const char *word) {
    for (const char *at = text; *at; at++)
        if ((at == text || !isalnum((unsigned char)at[-1])) && !strncasecmp(at, word, strlen(word))) return true;
    return false;
}

/* Hand-written loops and calls seldom list the counter among their clobbers, so the text is searched too. */
static bool may_change_counter(const Function *function, const Insn *assembly) {
    const Target *target = target_of(function);
    UnitSet changed = assembly->assembly->clobbers;
    EACH_REGISTER (operand, assembly) units_add(&changed, target, operand->fixed);
    for (unsigned level = 0; level < function->machine->loop_levels; level++)
        if (units_touch(&changed, target, target->loops.counters[level])) return true;
    for (const char *const *word = target->assembly->loop_words; *word; word++)
        if (has_word(assembly->assembly->text, *word)) return true;
    return function->module->has_assembly_macros || assembly->assembly->has_labels;
}

/* Whether its operands and clobbers may leave no register for a counter that is an ordinary one. */
static bool may_need_counter(const Function *function, const Insn *assembly) {
    const Target *target = target_of(function);
    if (!target_allocates(target, target->loops.counters[0])) return false;
    unsigned class = target->registers[target->loops.counters[0]].register_class;
    int spare = -FRAME_REGISTERS;
    for (const uint8_t *reg = target->classes[class].registers; *reg; reg++)
        spare += !units_touch(&assembly->assembly->clobbers, target, *reg);
    EACH_REGISTER (operand, assembly)
        if (!operand->tied) spare--;
    return spare <= 0;
}

const char *counter_obstacle(const Function *function, const Block *block) {
    EACH_INSN (insn, block) {
        if (insn_is_assembly(insn) && may_change_counter(function, insn))
            return "it holds inline assembly that may change the loop counter";
        if (insn_is_assembly(insn) && may_need_counter(function, insn))
            return "it holds inline assembly that may need the loop counter's register";
        if (!insn_is(insn, IS_CALL)) continue;
        const Insn *callee = reg_def_if(function, insn_input(insn, 0), OP_ADDRESS);
        if (!callee || callee->operands[1].kind != OPERAND_SYMBOL) return "it holds a call";
        return arena_format(function->module->arena, "it calls %s",
                            module_symbol(function->module, callee->operands[1].index)->name);
    }
    return NULL;
}

static void clobber_counters(Function *function, Insn *insn) {
    const Target *target = target_of(function);
    Assembly *assembly = arena_copy(function->arena, insn->assembly, sizeof *assembly);
    for (unsigned level = 0; level < function->machine->loop_levels; level++)
        if (!target_allocates(target, target->loops.counters[level]))
            units_add(&assembly->clobbers, target, target->loops.counters[level]);
    insn->assembly = assembly;
}

void declare_counter_clobbers(Function *function) {
    EACH_FUNCTION_INSN (insn, function)
        if (insn_is_assembly(insn) && may_change_counter(function, insn)) clobber_counters(function, insn);
}
