/* The machine checker's rules for IT blocks, the flags, low-overhead loops and register choices that
 * the architecture leaves unpredictable. MC itself refuses a branch that is out of range. */
#include "ir/print.h"
#include "targets/thumb/thumb.h"

static void require(const Function *function, const Insn *insn, bool holds, const char *breach) {
    REQUIRE(function, holds, "machine check: %s: '%s'", breach, insn_text(function, insn));
}

static bool is_conditional(const Insn *insn) { return insn_guard(insn) && !insn_is(insn, IS_TERMINATOR); }

/* Returns the last instruction of the IT block. */
static const Insn *check_it_block(const Function *function, const Insn *it) {
    unsigned first = it->operands[0].value, mask = it->operands[1].value, length = 4 - trailing_zeros(mask | 16);
    const Insn *insn = it;
    require(function, it, length, "an IT block is empty");
    for (unsigned at = 0; at < length; at++) {
        insn = insn->next;
        require(function, it, insn && is_conditional(insn), "an IT block covers an instruction that has no condition");
        require(function, insn, insn_guard(insn)->condition == (first ^ (mask >> (4 - at) & 1)),
                "the IT block gives it another condition");
        Encoding encoding = {0};
        thumb_encode(function, insn, &encoding);
        require(function, insn, encoding.count == 1, "it is several instructions inside an IT block");
    }
    return insn;
}

static void check_it_blocks(const Function *function, const Block *block) {
    for (const Insn *insn = block->first; insn; insn = insn->next) {
        require(function, insn, !is_conditional(insn), "it has a condition outside an IT block");
        if (insn->op == t2IT) insn = check_it_block(function, insn);
    }
}

/* The value checker follows the flags through their declared writers; 16-bit forms are the undeclared ones. */
static void check_flags(const Function *function, const Block *block) {
    bool are_intact = false;
    EACH_INSN (insn, block) {
        EACH_USE (use, insn)
            require(function, insn, use->reg != FLAGS || are_intact,
                    "it reads flags that a 16-bit form may have changed");
        if (insn->flags & INSN_FLAGS_DEAD && !is_conditional(insn)) are_intact = false;
        EACH_DEF (def, insn) are_intact |= def->reg == FLAGS;
    }
}

static void check_joined(const Function *function, const Insn *insn) {
    const Insn *next = insn->next;
    require(function, insn, next && next->flags & INSN_ABSORBED && !insn_guard(insn) && !insn_guard(next),
            "it has lost the instruction that it was joined with");
    const Operand *own = insn->operands, *other = next->operands;
    require(function, insn, own[1].reg == other[1].reg, "the two have different bases");
    require(function, insn,
            next->op == insn->op && magnitude(own[2].value - other[2].value) == 4 &&
                MIN(insn->memory->align, next->memory->align) >= 4,
            "the two words are not aligned neighbours");
    require(function, insn, !insn->result_count || (own[0].reg != other[0].reg && own[0].reg != own[1].reg),
            "the first load overwrites a register of the second");
}

static void check_listed(const Function *function, const Insn *insn) {
    const Insn *end = end_of_listed(insn);
    uint32_t list = thumb_listed_registers(insn, end);
    require(function, insn, list, "its words are not in the order of their registers");
    if (!end || !(end->flags & INSN_ABSORBED)) return;
    Reg base = insn->operands[insn->info->base].reg;
    require(function, insn,
            thumb_list_is_narrow(insn, list, true) && end->op == ADD_IMMEDIATE && end->count == 3 &&
                insn_result(end) == base && insn_input(end, 0) == base &&
                end->operands[2].value == 4 * __builtin_popcount(list),
            "it does not step its base so");
}

static void check_insn(const Function *function, const Insn *insn) {
    if (insn->flags & INSN_LEADS) check_joined(function, insn);
    if (insn->flags & INSN_LISTS) check_listed(function, insn);
    if (insn_is(insn, POST_INCREMENTS) && insn_is(insn, WRITES_MEMORY))
        require(function, insn, insn_count_reads(insn, insn->operands[insn->info->base].reg) == 1,
                "it stores the base that it steps");
    for (int at = 0; at < insn->info->operand_count; at++) {
        bool may_be_stack = at == insn->info->base || insn->op == ADD_IMMEDIATE;
        if (insn->operands[at].kind == OPERAND_REG)
            require(function, insn, insn->operands[at].reg != PC && (insn->operands[at].reg != SP || may_be_stack),
                    "it cannot take SP or PC");
    }
    require(function, insn, !is_choice(insn) || function->machine->features & FEATURE_V8_1,
            "the CPU lacks this instruction");
    require(function, insn,
            !function->machine->emulates_loops || !(insn->flags & INSN_LOOPS_BACK || insn->op == OP_LOOP_START ||
                                                    insn->op == OP_LOOP_TEST || insn->op == OP_LOOP_END),
            "the CPU has no low-overhead loops");
    if (insn->flags & INSN_FALLS_BACK) return;
    if (insn->op == OP_LOOP_END || insn->flags & INSN_LOOPS_BACK)
        require(function, insn, insn->operands[0].block->order <= insn->block->order, "le goes forwards");
    if (insn->op == OP_LOOP_TEST)
        require(function, insn, insn->operands[3].block->order > insn->block->order, "wls goes backwards");
}

void thumb_check(const Function *function) {
    EACH (block, function->blocks) {
        check_it_blocks(function, block);
        check_flags(function, block);
        EACH_INSN (insn, block) check_insn(function, insn);
    }
    thumb_check_vectors(function);
    thumb_check_safeguards(function);
}
