/* The order checker refuses a schedule that loses an access, or breaks a dependence that no other checker follows. */
#include "check/order.h"
#include "test/unit/Inputs/harness.h"

// clang-format off
#define TWO_ACCESSES(first, second) \
    "define i32 @subject(ptr %place, ptr %other, i32 %a) {\n" \
    "  %inside = getelementptr i8, ptr %place, i32 3\n" \
    "  " first "\n" \
    "  " second "\n" \
    "  %wide = zext i8 %value to i32\n" \
    "  ret i32 %wide\n" \
    "}\n" \
    "declare void @callee()"

static const char two_tests_source[] =
    "define i32 @subject(i32 %a, i32 %b, i32 %c, i32 %d) {\n"
    "  %is_less = icmp slt i32 %a, %b\n"
    "  %first = select i1 %is_less, i32 %c, i32 %d\n"
    "  %is_same = icmp eq i32 %a, %c\n"
    "  %second = select i1 %is_same, i32 %first, i32 %b\n"
    "  ret i32 %second\n"
    "}";

static const char list_source[] =
    "define void @subject(ptr %first) {\n"
    "entry:\n"
    "  br label %loop\n"
    "loop:\n"
    "  %node = phi ptr [%first, %entry], [%next, %loop]\n"
    "  %place = getelementptr i32, ptr %node, i32 1\n"
    "  %value = load i32, ptr %place\n"
    "  %square = mul i32 %value, %value\n"
    "  store i32 %square, ptr %place\n"
    "  %next = load ptr, ptr %node\n"
    "  %is_done = icmp eq ptr %next, null\n"
    "  br i1 %is_done, label %done, label %loop, !prof !0\n"
    "done:\n"
    "  ret void\n"
    "}\n"
    "!0 = !{!\"branch_weights\", i32 1, i32 100}";
// clang-format on

static const char may_alias_source[] = TWO_ACCESSES("store i32 %a, ptr %place", "%value = load i8, ptr %other");
static const char overlap_source[] = TWO_ACCESSES("store i32 %a, ptr %place", "%value = load i8, ptr %inside");
static const char overwrite_source[] = TWO_ACCESSES("%value = load i8, ptr %inside", "store i32 %a, ptr %place");
static const char volatile_source[] =
    TWO_ACCESSES("load volatile i32, ptr %other", "%value = load volatile i8, ptr %inside");
static const char effect_source[] = TWO_ACCESSES("%value = load i8, ptr %inside", "call void @callee()");

static bool is_access(const Insn *insn) {
    return insn_accesses_memory(insn) && insn->memory->object_kind != OBJECT_PRIVATE;
}

static void swapped_accesses(Function *function) {
    Insn *first = find_insn(function, is_access);
    place_after(first, find_from(function, first->next, is_access));
}

static void load_after_call(Function *function) {
    place_after(find_insn(function, is_access), find_opcode(function, OP_CALL));
}

static void load_beside_store(Function *function) {
    place_beside(find_insn(function, is_load), find_insn(function, is_store));
}

static void dropped_store(Function *function) { drop(find_insn(function, is_store)); }

static void repeated_store(Function *function) {
    Insn *store = find_insn(function, is_store);
    place_after(insn_clone(function, store), store);
}

static bool writes_flags(const Insn *insn) { return insn->info->implicit_results[0]; }

static void test_before_reader_of_flags(Function *function) {
    Insn *first = find_insn(function, writes_flags);
    place_after(find_from(function, first->next, writes_flags), first);
}

static void overwritten_before_saved(Function *function) {
    Insn *copy = find_opcode(function, OP_COPY);
    place_after(copy, copy->block->first);
}

static bool is_store_in_repeat(const Insn *insn) {
    return insn->block->loop && insn->block->predecessors.count == 1 && is_store(insn);
}

static Insn *maker_of_stored(Function *function, const Insn *store) {
    for (Insn *insn = store->previous; insn; insn = insn->previous)
        if (insn->result_count && insn_result(insn) == store->operands[store->info->stored].reg) return insn;
    lacks(function, "what makes the stored value");
}

static void value_of_the_trip_before(Function *function) {
    Insn *store = find_insn(function, is_store_in_repeat);
    place_after(maker_of_stored(function, store), store);
}

static void value_never_made_again(Function *function) {
    drop(maker_of_stored(function, find_insn(function, is_store_in_repeat)));
}

static const Breakage on_both_sides[] = {
    {NAMED(swapped_accesses), may_alias_source, "overtakes", NULL},
    {NAMED(swapped_accesses), overlap_source, "overtakes", NULL},
    {NAMED(swapped_accesses), overwrite_source, "overtakes", NULL},
    {NAMED(swapped_accesses), volatile_source, "overtakes", NULL},
    {NAMED(load_after_call), effect_source, "overtakes", NULL},
    {NAMED(dropped_store), may_alias_source, "is lost", NULL},
    {NAMED(repeated_store), may_alias_source, "is repeated", NULL},
};

static const Breakage before_allocation[] = {
    {NAMED(test_before_reader_of_flags), two_tests_source, "overtakes", "thumb"},
};

static const Breakage in_final_code[] = {
    {NAMED(overwritten_before_saved), call_source, "overtakes", NULL},
    {NAMED(load_beside_store), may_alias_source, "shares a packet", "hexagon"},
    {NAMED(value_of_the_trip_before), list_source, "overtakes", "hexagon"},
    {NAMED(value_never_made_again), list_source, "is lost", "hexagon"},
};

int main(void) {
    Stage early = {"schedule", NULL, check_order}, late = {"seal", NULL, check_order};
    return try_breakages(early, on_both_sides, COUNT_OF(on_both_sides)) +
               try_breakages(late, on_both_sides, COUNT_OF(on_both_sides)) +
               try_breakages(early, before_allocation, COUNT_OF(before_allocation)) +
               try_breakages(late, in_final_code, COUNT_OF(in_final_code)) !=
           0;
}
