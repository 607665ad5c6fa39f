/* The value checker refuses final code in which a read would see another value. */
#include "check/values.h"
#include "test/unit/Inputs/harness.h"

// clang-format off
/* More values cross the call than either target has callee-saved registers. */
static const char spill_source[] =
    "declare void @other()\n"
    "define void @subject(ptr %place) {\n"
    "  %values = load [20 x i32], ptr %place\n"
    "  call void @other()\n"
    "  store [20 x i32] %values, ptr %place\n"
    "  ret void\n"
    "}";

static const char second_argument_source[] =
    "define i32 @subject(i32 %a, i32 %b) {\n"
    "  ret i32 %b\n"
    "}";

/* A demand goes round this loop once for each phi, which is often enough for the checker to index its packets. */
#define PHI(name, before) "  %" name " = phi i32 [0, %entry], [%" before ", %loop]\n"
#define PHIS(name, before) PHI(name "1", before) PHI(name "2", name "1") PHI(name "3", name "2") PHI(name, name "3")
#define MANY_PHIS(name, before) \
    PHIS(name "a", before) PHIS(name "b", name "a") PHIS(name "c", name "b") PHIS(name, name "c")
static const char delay_line_source[] =
    "declare i32 @other(i32)\n"
    "define void @subject() {\n"
    "entry:\n"
    "  br label %loop\n"
    "loop:\n"
    MANY_PHIS("p", "new") MANY_PHIS("q", "p") MANY_PHIS("r", "q") MANY_PHIS("s", "r")
    "  %new = call i32 @other(i32 %s)\n"
    "  br label %loop\n"
    "}";
// clang-format on

static bool is_spill(const Insn *insn) { return insn->flags & INSN_SPILLS && is_store(insn); }
static bool is_reload(const Insn *insn) { return insn->flags & INSN_SPILLS && is_load(insn); }
static bool has_new_guard(const Insn *insn) { return insn_guard(insn) && insn_guard(insn)->flags & OPERAND_NEW; }

static void swapped_registers(Function *function) {
    Insn *insn = find_insn(function, is_binary);
    Reg first = insn_input(insn, 0);
    insn->operands[1].reg = insn_input(insn, 1);
    insn->operands[2].reg = first;
}

static void dropped_spill(Function *function) { drop(find_insn(function, is_spill)); }
static void dropped_reload(Function *function) { drop(find_insn(function, is_reload)); }
static void dropped_copy(Function *function) { drop(find_opcode(function, OP_COPY)); }

static void reload_from_another_slot(Function *function) {
    Insn *reload = find_insn(function, is_reload);
    reload->operands[reload->info->offset].value += 4;
}

static void reader_before_writer(Function *function) {
    Insn *first = find_insn(function, is_load);
    place_after(first, find_from(function, first->next, is_load));
}

static void reader_beside_writer(Function *function) {
    Insn *first = find_insn(function, is_load);
    place_beside(find_from(function, first->next, is_load), first);
}

static Reg unused_caller_saved(const Function *function) {
    const Target *target = target_of(function);
    UnitSet used = {0};
    EACH_FUNCTION_INSN (insn, function)
        EACH_REGISTER (operand, insn) units_add(&used, target, operand->reg);
    for (const uint8_t *reg = target->classes[target->word_class].registers; *reg; reg++)
        if (!target->registers[*reg].is_callee_saved && !units_touch(&used, target, *reg)) return *reg;
    lacks(function, "a free caller-saved register");
}

/* The renaming is consistent, so only the call makes it wrong. */
static void caller_saved_across_call(Function *function) {
    Reg kept = insn_input(find_from(function, find_opcode(function, OP_CALL), is_binary), 1);
    Reg other = unused_caller_saved(function);
    EACH_FUNCTION_INSN (insn, function)
        EACH_REGISTER (operand, insn)
            if (operand->reg == kept) operand->reg = other;
}

/* The loop's first trip is right, so only the back edge shows it. */
static void step_into_another_register(Function *function) {
    Insn *load = find_insn(function, is_load);
    if (!insn_is(load, POST_INCREMENTS)) lacks(function, "a post-increment");
    load->operands[load->result_count - 1].reg = unused_caller_saved(function);
}

static void old_predicate_in_packet(Function *function) {
    insn_guard(find_insn(function, has_new_guard))->flags &= ~OPERAND_NEW;
}

static bool writes_flags(const Insn *insn) { return insn->info->implicit_results[0]; }

static void flags_overwritten(Function *function) {
    Insn *compare = find_insn(function, writes_flags), *stranger = insn_clone(function, compare);
    EACH_DEF (def, stranger) def->stamp = 0;
    place_after(stranger, compare);
}

static bool is_branch(const Insn *insn) { return insn_guard(insn); }

static void another_opcode(Function *function) {
    Insn *insn = find_insn(function, is_binary);
    insn_set_opcode(function, insn, insn->op + 1);
}

static void another_offset(Function *function) {
    Insn *load = find_insn(function, is_load);
    load->operands[load->info->offset].value += 4;
}

static void another_sense(Function *function) { insn_guard(find_insn(function, is_branch))->condition ^= 1; }

static void another_order(Function *function) {
    Insn *insn = find_insn(function, is_binary);
    SWAP(insn->operands[1], insn->operands[2]);
}

static void made_anew(Function *function) {
    Insn *insn = find_insn(function, is_binary);
    place_after(insn_create(function, insn->op, insn->operands, insn->count), insn);
    drop(insn);
}

static bool is_spill_in_loop(const Insn *insn) { return is_spill(insn) && insn->block->loop; }

static void dropped_first_link(Function *function) { drop(find_insn(function, is_spill_in_loop)); }

static void dropped_last_link(Function *function) {
    Insn *last = find_insn(function, is_spill_in_loop);
    EACH_FUNCTION_INSN (insn, function) last = is_spill_in_loop(insn) ? insn : last;
    drop(last);
}

static const Breakage breakages[] = {
    {NAMED(another_opcode), difference_source, "is not the instruction that was selected", NULL},
    {NAMED(another_offset), chase_source, "is not the instruction that was selected", NULL},
    {NAMED(another_sense), guarded_store_source, "is not the instruction that was selected", NULL},
    {NAMED(another_order), difference_source, "is not the instruction that was selected", NULL},
    {NAMED(made_anew), difference_source, "is not the instruction that was selected", NULL},
    {NAMED(swapped_registers), difference_source, "value check: ", NULL},
    {NAMED(dropped_spill), spill_source, "value check: ", NULL},
    {NAMED(dropped_reload), spill_source, "value check: ", NULL},
    {NAMED(reload_from_another_slot), spill_source, "value check: ", NULL},
    {NAMED(dropped_first_link), delay_line_source, "value check: ", NULL},
    {NAMED(dropped_last_link), delay_line_source, "value check: ", NULL},
    {NAMED(dropped_copy), second_argument_source, "value check: ", NULL},
    {NAMED(reader_before_writer), chase_source, "value check: ", NULL},
    {NAMED(caller_saved_across_call), call_source, "@other' overwrites a value that is still needed", NULL},
    {NAMED(step_into_another_register), scale_loop_source, "value check: ", NULL},
    {NAMED(reader_beside_writer), chase_source, "value check: ", "hexagon"},
    {NAMED(old_predicate_in_packet), guarded_store_source, "does not hold its value on every path", "hexagon"},
    {NAMED(flags_overwritten), guarded_store_source, "overwrites a value that is still needed", "thumb"},
};

int main(void) { return try_breakages((Stage){"seal", NULL, check_values}, breakages, COUNT_OF(breakages)) != 0; }
