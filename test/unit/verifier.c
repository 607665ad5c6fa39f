/* The IR verifier refuses each kind of broken function: before selection, after it, and after allocation. */
#include "check/verify.h"
#include "test/unit/Inputs/harness.h"

// clang-format off
static const char diamond_source[] =
    "declare i32 @other(i32)\n"
    "define i32 @subject(i32 %a, i32 %b) {\n"
    "entry:\n"
    "  %is_greater = icmp sgt i32 %a, %b\n"
    "  br i1 %is_greater, label %then, label %done\n"
    "then:\n"
    "  %difference = sub i32 %a, %b\n"
    "  %result = call i32 @other(i32 %difference)\n"
    "  br label %done\n"
    "done:\n"
    "  %merged = phi i32 [%a, %entry], [%result, %then]\n"
    "  %product = mul i32 %merged, %b\n"
    "  ret i32 %product\n"
    "}";
// clang-format on

static void use_from_one_arm(Function *function) {
    find_opcode(function, OP_MUL)->operands[1].reg = insn_result(find_opcode(function, OP_SUB));
}

static void use_before_definition(Function *function) {
    Insn *first = find_insn(function, is_load);
    place_after(first, find_from(function, first->next, is_load));
}

static void removed_definition(Function *function) { insn_remove(find_insn(function, is_load)); }

static void undefined_register(Function *function) {
    find_insn(function, is_binary)->operands[1].reg = reg_create(function, TYPE_I32);
}

static void two_definitions(Function *function) {
    Insn *load = find_insn(function, is_load);
    place_after(insn_clone(function, load), load);
}

static void missing_terminator(Function *function) { insn_remove(find_opcode(function, OP_RETURN)); }

static void code_after_terminator(Function *function) {
    Insn *last = find_opcode(function, OP_RETURN);
    place_after(insn_clone(function, last), last);
}

static void missing_memory_facts(Function *function) { find_insn(function, is_load)->memory = NULL; }

static void phi_without_an_input(Function *function) { find_opcode(function, OP_PHI)->count -= 2; }

static void phi_with_one_predecessor_twice(Function *function) {
    Insn *phi = find_opcode(function, OP_PHI);
    memcpy(&phi->operands[3], &phi->operands[1], 2 * sizeof(Operand));
}

static void phi_below_the_top(Function *function) {
    Insn *phi = find_opcode(function, OP_PHI);
    place_after(phi, block_body(phi->block));
}

static void phi_of_another_type(Function *function) {
    find_opcode(function, OP_PHI)->operands[1].reg = reg_constant(function, TYPE_I64, 1);
}

static void input_of_another_type(Function *function) {
    find_opcode(function, OP_SUB)->operands[2].reg = reg_constant(function, TYPE_I64, 1);
}

static void word_as_guard(Function *function) {
    insn_guard(function->blocks.items[0]->last->previous)->reg = reg_constant(function, TYPE_I32, 1);
}

static void result_of_another_class(Function *function) {
    reg_info(function, insn_result(find_insn(function, is_binary)))->register_class = other_class(function);
}

static void unselected_constant(Function *function) {
    find_insn(function, is_binary)->operands[1].reg = reg_constant(function, TYPE_I32, 1);
}

static const Breakage in_ssa[] = {
    {NAMED(use_before_definition), chase_source, "a definition does not dominate its use", NULL},
    {NAMED(removed_definition), chase_source, "a definition was removed", NULL},
    {NAMED(undefined_register), difference_source, "a register has no definition", NULL},
    {NAMED(two_definitions), chase_source, "a register has two definitions", NULL},
    {NAMED(missing_terminator), difference_source, "control runs off the block", NULL},
    {NAMED(code_after_terminator), difference_source, "code follows a terminator", NULL},
    {NAMED(missing_memory_facts), chase_source, "memory facts are missing", NULL},
    {NAMED(phi_without_an_input), diamond_source, "a phi does not match the predecessors", NULL},
    {NAMED(phi_with_one_predecessor_twice), diamond_source, "a phi does not match the predecessors", NULL},
    {NAMED(phi_below_the_top), diamond_source, "a phi is not at the top", NULL},
};

static const Breakage generic[] = {
    {NAMED(use_from_one_arm), diamond_source, "a definition does not dominate its use", NULL},
    {NAMED(phi_of_another_type), diamond_source, "types differ", NULL},
    {NAMED(input_of_another_type), difference_source, "types differ", NULL},
    {NAMED(word_as_guard), diamond_source, "a guard is no i1", NULL},
};

static const Breakage selected[] = {
    {NAMED(result_of_another_class), difference_source, "wrong register class", NULL},
    {NAMED(unselected_constant), difference_source, "a constant was not selected", NULL},
};

static const Breakage allocated[] = {
    {NAMED(undefined_register), difference_source, "a virtual register is left", NULL},
    {NAMED(missing_terminator), difference_source, "control runs off the block", NULL},
};

int main(void) {
    Stage before_selection = {"split-conditions", NULL, verify_function};
    Stage after_selection = {"select", NULL, verify_function};
    unsigned failures = try_breakages(before_selection, in_ssa, COUNT_OF(in_ssa));
    failures += try_breakages(before_selection, generic, COUNT_OF(generic));
    failures += try_breakages(after_selection, in_ssa, COUNT_OF(in_ssa));
    failures += try_breakages(after_selection, selected, COUNT_OF(selected));
    failures += try_breakages((Stage){"seal", NULL, verify_function}, allocated, COUNT_OF(allocated));
    return failures != 0;
}
