/* Selection compares afresh for each reader of a condition. This removes the repeats, and the comparisons whose flags
 * a neighbouring sum can set. */
#include "ir/cfg.h"
#include "targets/thumb/thumb.h"

enum { SEARCH_LIMIT = 8, SHORT_ADDEND = 7, NO_CONDITION = IF_ALWAYS };

typedef uint8_t Translation[IF_ALWAYS];

// clang-format off
/* What each condition becomes when the operands change places, and when only the sign and zero flags are to be had. */
static const Translation swapped = {IF_EQ, IF_NE, IF_LS, IF_HI, NO_CONDITION, NO_CONDITION, NO_CONDITION, NO_CONDITION,
                                    IF_LO, IF_HS, IF_LE, IF_GT, IF_LT, IF_GE};
static const Translation by_sign = {IF_EQ, IF_NE, NO_CONDITION, NO_CONDITION, IF_MI, IF_PL, NO_CONDITION, NO_CONDITION,
                                    NO_CONDITION, NO_CONDITION, IF_PL, IF_MI, NO_CONDITION, NO_CONDITION};
/* And when the one bit that was tested becomes the sign. */
static const Translation by_top_bit = {IF_PL, IF_MI, NO_CONDITION, NO_CONDITION, NO_CONDITION, NO_CONDITION, NO_CONDITION,
                                       NO_CONDITION, NO_CONDITION, NO_CONDITION, NO_CONDITION, NO_CONDITION, NO_CONDITION, NO_CONDITION};
// clang-format on

static bool is_condition(const Insn *insn, const Operand *use) {
    uint32_t index = use - insn->operands;
    return use->flags & OPERAND_GUARD ||
           (index < insn->info->operand_count && insn->info->operands[index].role == EXPECTS_CONDITION);
}

/* Changes the conditions of all that read a comparison, or of none. */
static bool translate_readers(const Insn *compare, const Translation translation) {
    for (unsigned is_settled = 0; is_settled < 2; is_settled++)
        for (const Insn *insn = compare->next; insn; insn = may_set_flags(insn, FLAGS) ? NULL : insn->next)
            EACH_WHERE (use, insn, operand_is_use(use) && use->reg == FLAGS) {
                if (!is_condition(insn, use) || translation[use->condition] == NO_CONDITION) return false;
                if (is_settled) use->condition = translation[use->condition];
            }
    return true;
}

static bool repeats(const Insn *earlier, const Insn *insn) {
    if (!earlier || earlier->op != insn->op || insn->result_count || insn_is_generic(insn)) return false;
    for (uint32_t at = 0; at < insn->count; at++)
        if (!operands_equal(&earlier->operands[at], &insn->operands[at])) return false;
    return true;
}

static bool are_crossed(const Operand *first, const Operand *second) {
    return operands_equal(&first[0], &second[1]) && operands_equal(&first[1], &second[0]);
}

static bool mirrors(const Insn *earlier, const Insn *insn) {
    return earlier && earlier->op == t2CMPrr && insn->op == t2CMPrr && are_crossed(earlier->operands, insn->operands);
}

static void remove_repeats(Block *block, bool may_mirror) {
    const Insn *integer = NULL, *floating = NULL; /* what last set each of the two flag registers */
    EACH_INSN (insn, block) {
        bool sets_integer = may_set_flags(insn, FLAGS), sets_floating = may_set_flags(insn, FLOAT_FLAGS);
        if ((sets_integer && repeats(integer, insn)) || (sets_floating && repeats(floating, insn)) ||
            (may_mirror && mirrors(integer, insn) && translate_readers(insn, swapped))) {
            insn_remove(insn);
            continue;
        }
        if (sets_floating && integer && integer->op == FMSTAT) integer = NULL;
        if (sets_floating) floating = insn;
        if (sets_integer) integer = insn;
    }
}

/* The form of an instruction that sets the flags, or 0. */
static Opcode setting_form(const Insn *insn) {
    if (insn_guard(insn) || insn_is_generic(insn) || insn_names_physical(insn)) return 0;
    switch (insn->op) {
    case t2ADDrr: return ADDS;
    case t2SUBrr: return SUBS;
    case t2ANDrr: return ANDS;
    case t2ORRrr: return ORRS;
    case t2ANDri: return ANDS_CONSTANT;
    case ADD_IMMEDIATE:
        if (insn->operands[1].kind != OPERAND_REG || !is_modified_immediate(magnitude(insn->operands[2].value)))
            return 0;
        return insn->operands[2].value < 0 ? SUBS_CONSTANT : ADDS_CONSTANT;
    default: return 0;
    }
}

/* Whether the sum can set the flags in place of the comparison. If so, their readers are made ready for that. */
static bool stands_for(const Insn *sum, const Insn *compare) {
    Opcode form = setting_form(sum);
    if (!form) return false;
    const Operand *inputs = sum->operands + 1, *compared = compare->operands;
    if (compare->op == t2CMPrr)
        return form == SUBS && ((operands_equal(inputs, compared) && operands_equal(inputs + 1, compared + 1)) ||
                                (are_crossed(inputs, compared) && translate_readers(compare, swapped)));
    if (form == SUBS_CONSTANT && operands_equal(inputs, compared) && inputs[1].value == -compared[1].value) return true;
    return insn_result(sum) == compared->reg && !compared[1].value && translate_readers(compare, by_sign);
}

static bool is_read_before(const Insn *sum, const Insn *end) {
    for (const Insn *insn = sum->next; insn != end; insn = insn->next)
        if (insn_reads(insn, insn_result(sum))) return true;
    return false;
}

static Insn *sum_near(const Insn *compare) {
    Insn *before = compare->previous, *after = compare->next;
    for (unsigned steps = 0; steps < SEARCH_LIMIT && before; steps++, before = before->previous)
        if (setting_form(before) && !is_read_before(before, compare) && stands_for(before, compare)) return before;
    for (unsigned steps = 0; steps < SEARCH_LIMIT && after; steps++, after = after->next)
        if (stands_for(after, compare)) return after;
    return NULL;
}

static void fold_into_sum(Function *function, Insn *compare) {
    Insn *sum = insn_guard(compare) ? NULL : sum_near(compare);
    if (!sum) return;
    Opcode form = setting_form(sum);
    if (form == SUBS_CONSTANT) sum->operands[2].value = -sum->operands[2].value;
    Insn *setting = target_insn(function, form, sum->operands, 3);
    setting->location = sum->location;
    insn_insert(compare->block, compare, setting);
    insn_remove(compare);
    insn_remove(sum);
}

/* A short form takes a register for its result, which kernels cannot spare. */
static bool may_take_register(const Function *function, const Insn *test) {
    const Loop *loop = test->block->loop;
    return !insn_guard(test) && !(loop && loop_is_one_block(loop) && !function->optimise_size);
}

static void replace_test(Function *function, Insn *test, Opcode op, int64_t constant) {
    Insn *other = target_insn(function, op,
                              OPERANDS(operand_def(reg_create_in_class(function, CLASS_WORD)), test->operands[0],
                                       operand_immediate(constant)));
    insert_before(test, other);
    insn_remove(test);
}

/* A sum has a 16-bit form, which a comparison with a negative number lacks. */
static void compare_by_adding(Function *function, Insn *compare) {
    int64_t addend = compare->op == t2CMNri ? compare->operands[1].value : -sign_extend(compare->operands[1].value, 32);
    if (addend > 0 && addend <= SHORT_ADDEND && may_take_register(function, compare))
        replace_test(function, compare, ADDS_CONSTANT, addend);
}

/* So has a shift, which a test of a constant lacks. */
static void test_by_shifting(Function *function, Insn *test) {
    uint32_t mask = test->operands[1].value;
    if (may_take_register(function, test) && !(mask >> 31) &&
        (is_low_mask(mask) || (is_power_of_two(mask) && translate_readers(test, by_top_bit))))
        replace_test(function, test, LSLS, 32 - bit_length(mask));
}

static void share_in_block(Function *function, Block *block) {
    remove_repeats(block, false);
    remove_repeats(block, true);
    InsnVector compares = {0};
    EACH_INSN (insn, block)
        if (insn->op == t2CMPri || insn->op == t2CMPrr) PUSH(function->scratch, compares, insn);
    EACH (compare, compares) fold_into_sum(function, compare);
    EACH_INSN (insn, block)
        if (insn->op == t2TSTri && insn->operands[1].value) test_by_shifting(function, insn);
        else if (insn->op == t2CMPri || insn->op == t2CMNri) compare_by_adding(function, insn);
}

void thumb_share_flags(Function *function) {
    EACH (block, function->blocks) share_in_block(function, block);
}
