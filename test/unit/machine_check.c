/* The machine checker refuses operands, packets, IT blocks and loops that the hardware would not run as meant. */
#include "check/machine.h"
#include "test/unit/Inputs/harness.h"

// clang-format off
static const char shift_source[] =
    "define i32 @subject(i32 %a) {\n"
    "  %shifted = ashr i32 %a, 3\n"
    "  ret i32 %shifted\n"
    "}";

static const char store_sum_source[] =
    "define void @subject(ptr %to, i32 %a, i32 %b) {\n"
    "  %sum = add i32 %a, %b\n"
    "  store i32 %sum, ptr %to\n"
    "  ret void\n"
    "}";

#define HVX(version) " \"target-cpu\"=\"hexagon" version "\" \"target-features\"=\"+hvx" version ",+hvx-length128b\""
#define VECTOR_SOURCE(version, operation) \
    "define void @subject(ptr %to, ptr %from, <32 x i32> %a, <32 x i32> %b)" HVX(version) " {\n" \
    "  %loaded = load <32 x i32>, ptr %from\n" \
    "  %result = " operation " <32 x i32> %a, %loaded\n" \
    "  store <32 x i32> %result, ptr %to\n" \
    "  ret void\n" \
    "}"
static const char vector_source[] = VECTOR_SOURCE("v66", "shl"), early_vector_source[] = VECTOR_SOURCE("v60", "shl");

static const char qfloat_source[] =
    "define <32 x i32> @subject(<32 x i32> %a)" HVX("v79") " {\n"
    "  %square = call <32 x i32> @llvm.hexagon.V6.vmpy.qf32.sf.128B(<32 x i32> %a, <32 x i32> %a)\n"
    "  call void @other()\n"
    "  %sum = call <32 x i32> @llvm.hexagon.V6.vadd.qf32.128B(<32 x i32> %square, <32 x i32> %square)\n"
    "  ret <32 x i32> %sum\n"
    "}\n"
    "declare void @other()";

#define RETURNING(attributes) "define i32 @subject(i32 %a, i32 %b) " attributes " {\n ret i32 %a\n}"
static const char entry_source[] = RETURNING("\"cmse_nonsecure_entry\""), zeroing_source[] = RETURNING("\"zero-call-used-regs\"=\"all-gpr\""),
                  signing_source[] = RETURNING("\"sign-return-address\"=\"all\""), marking_source[] = RETURNING("\"branch-target-enforcement\"");
static const char non_secure_source[] =
    "define i32 @subject(ptr %callee) {\n"
    "  %result = call i32 %callee(i32 1) \"cmse_nonsecure_call\"\n"
    "  ret i32 %result\n"
    "}";
// clang-format on

/* ---- Operands ---- */

static bool has_tie(const Insn *insn) {
    EACH_USE (use, insn)
        if (use->tied && insn_accesses_memory(insn)) return true;
    return false;
}

static bool takes_immediate(const Insn *insn) {
    return !insn_is_generic(insn) && insn->count > 2 && insn->operands[2].kind == OPERAND_IMMEDIATE;
}

static void immediate_out_of_range(Function *function) { find_insn(function, takes_immediate)->operands[2].value = 33; }

static void tied_registers_differ(Function *function) {
    Insn *insn = find_insn(function, has_tie);
    EACH_USE (use, insn)
        if (use->tied) use->reg++;
}

static void tie_forgotten(Function *function) {
    Insn *insn = find_insn(function, has_tie);
    EACH_USE (use, insn) use->tied = 0;
}

static void register_of_another_class(Function *function) {
    find_insn(function, is_binary)->operands[1].reg = target_of(function)->classes[other_class(function)].registers[0];
}

static void load_into_stepped_base(Function *function) {
    Insn *load = find_insn(function, is_load);
    load->operands[0].reg = load->operands[load->info->base].reg;
}

/* ---- Hexagon's packets ---- */

/* Gives each instruction a packet of its own, so that a test's packet holds only what it puts there. */
static void unpack(Function *function) {
    EACH_FUNCTION_INSN (insn, function) {
        insn->flags &= ~INSN_JOINS;
        EACH_USE (use, insn) use->flags &= ~OPERAND_NEW;
    }
}

/* Each twin writes a register of its own. */
static void add_twins(Function *function, Insn *insn, unsigned count) {
    unpack(function);
    for (Insn *last = insn; count--; last = last->next) {
        Insn *twin = insn_clone(function, last);
        twin->operands[0].reg++;
        place_beside(twin, last);
    }
}

static void five_instructions(Function *function) { add_twins(function, find_insn(function, is_binary), 4); }
static void three_loads(Function *function) { add_twins(function, find_insn(function, is_load), 2); }

static void two_writes_of_a_register(Function *function) {
    unpack(function);
    Insn *insn = find_insn(function, is_binary);
    place_beside(insn_clone(function, insn), insn);
}

static void new_predicate_without_producer(Function *function) {
    unpack(function);
    insn_guard(find_insn(function, is_predicated))->flags |= OPERAND_NEW;
}

static void new_value_without_producer(Function *function) {
    unpack(function);
    Insn *store = find_insn(function, is_store);
    store->operands[store->info->stored].flags |= OPERAND_NEW;
}

static void new_value_store_beside_store(Function *function) {
    unpack(function);
    Insn *store = find_insn(function, is_store);
    place_beside(store, find_insn(function, is_binary));
    place_beside(insn_clone(function, store), store);
    store->operands[store->info->stored].flags |= OPERAND_NEW;
}

static void branch_in_endloop_packet(Function *function) {
    unpack(function);
    Insn *end = find_opcode(function, OP_LOOP_END);
    insn_insert(end->block, end, insn_create(function, OP_JUMP, OPERANDS(end->operands[0])));
    end->flags |= INSN_JOINS;
}

static void loop_set_up_beside_call(Function *function) {
    unpack(function);
    Insn *call = insn_create(function, OP_CALL, OPERANDS(operand_indexed(OPERAND_SYMBOL, function->symbol)));
    place_beside(call, find_opcode(function, OP_LOOP_START));
}

static void loop_ends_at_another_level(Function *function) {
    find_opcode(function, OP_LOOP_END)->operands[1].value ^= 1;
}

/* ---- HVX's packets ---- */

/* As in Hexagon's header, which a build without that target cannot include. */
enum { INSN_CURRENT = INSN_FIRST_TARGET_FLAG << 1, INSN_TEMPORARY = INSN_FIRST_TARGET_FLAG << 2, VECTOR_BYTES = 128 };

static bool is_vector_shift(const Insn *insn) { return strcmp(insn->info->name, "V6_vaslwv") == 0; }

/* The load becomes a plain one too. */
static Insn *lone_vector_load(Function *function) {
    unpack(function);
    Insn *load = find_insn(function, is_load);
    load->flags &= ~(INSN_CURRENT | INSN_TEMPORARY);
    return load;
}

static void two_vector_shifts(Function *function) {
    lone_vector_load(function);
    add_twins(function, find_insn(function, is_vector_shift), 1);
}

static void two_vector_loads(Function *function) { add_twins(function, lone_vector_load(function), 1); }

static void far_vector_offset(Function *function) {
    Insn *load = lone_vector_load(function);
    load->operands[load->info->offset].value = 8 * VECTOR_BYTES;
}

static void new_vector_from_plain_load(Function *function) {
    Insn *shift = find_insn(function, is_vector_shift);
    place_beside(shift, lone_vector_load(function));
    shift->operands[2].flags |= OPERAND_NEW;
}

static void old_vector_beside_current_load(Function *function) {
    Insn *load = lone_vector_load(function);
    place_beside(find_insn(function, is_vector_shift), load);
    load->flags |= INSN_CURRENT;
}

static void loaded_vector_stored_as_new(Function *function) {
    Insn *load = lone_vector_load(function), *store = find_insn(function, is_store);
    place_beside(store, load);
    store->operands[store->info->stored].reg = insn_result(load);
    store->operands[store->info->stored].flags |= OPERAND_NEW;
}

static void temporary_load_read_later(Function *function) { lone_vector_load(function)->flags |= INSN_TEMPORARY; }

static void temporary_load_outlives_block(Function *function) {
    temporary_load_read_later(function);
    find_insn(function, is_load)->operands[0].reg += 9;
}

static void vector_store_beside_return(Function *function) {
    lone_vector_load(function);
    place_beside(find_opcode(function, OP_RETURN), find_insn(function, is_store));
}

/* ---- Thumb's IT blocks and loops ---- */

static bool is_it(const Insn *insn) { return strcmp(insn->info->name, "t2IT") == 0; }

static void condition_outside_it_block(Function *function) { drop(find_insn(function, is_it)); }
static void it_with_opposite_condition(Function *function) { find_insn(function, is_it)->operands[0].value ^= 1; }
static void it_mask_too_long(Function *function) { find_insn(function, is_it)->operands[1].value >>= 1; }
static void it_mask_empty(Function *function) { find_insn(function, is_it)->operands[1].value = 0; }

/* The block becomes ITE, over two instructions with one condition. */
static void it_mask_says_else(Function *function) {
    Insn *it = find_insn(function, is_it);
    place_after(insn_clone(function, it->next), it->next);
    it->operands[1].value = 0xc;
}

static void le_forwards(Function *function) {
    Insn *end = find_opcode(function, OP_LOOP_END);
    end->operands[0].block = end->block->last->operands[0].block;
}

static void stack_pointer_as_input(Function *function) {
    find_insn(function, is_binary)->operands[2].reg = target_of(function)->stack_pointer;
}

/* The renaming is consistent, so only the caller would notice. */
static void unsaved_register(Function *function) {
    Reg kept = insn_input(find_from(function, find_opcode(function, OP_CALL), is_binary), 1);
    EACH_FUNCTION_INSN (insn, function)
        EACH_REGISTER (operand, insn)
            if (operand->reg == kept && operand->stamp) operand->reg = kept + 4;
}

static void le_on_older_core(Function *function) {
    Machine *older = arena_copy(function->arena, function->machine, sizeof *older);
    older->emulates_loops = true;
    function->machine = older;
}

/* ---- qfloats ---- */

/* As in Hexagon's header too. */
enum { INSN_NARROWS = INSN_FIRST_TARGET_FLAG << 3, INSN_WIDENS = INSN_FIRST_TARGET_FLAG << 4 };

static void drop_conversions(Function *function, unsigned flags) {
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == OP_COPY) insn->flags &= ~flags;
}

static void qfloat_spilled_plainly(Function *function) { drop_conversions(function, INSN_NARROWS | INSN_WIDENS); }
static void qfloat_not_converted_back(Function *function) { drop_conversions(function, INSN_WIDENS); }
static void qfloat_only_converted_back(Function *function) { drop_conversions(function, INSN_NARROWS); }

/* ---- Thumb's safeguards ---- */

static void drop_step(Function *function, const char *opcode) {
    EACH_FUNCTION_INSN (insn, function)
        if (!strcmp(insn->info->name, "VERBATIM") && !strncmp(insn->verbatim->opcode, opcode, strlen(opcode))) {
            drop(insn);
            return;
        }
    lacks(function, opcode);
}

static void registers_uncleared(Function *function) { drop_step(function, "t2CLRM"); }
static void floats_uncleared(Function *function) { drop_step(function, "VSCCLRM"); }
static void floats_not_put_away(Function *function) { drop_step(function, "VLSTM"); }
static void floats_not_brought_back(Function *function) { drop_step(function, "VLLDM"); }
static void address_left_secure(Function *function) { drop_step(function, "t2BICri"); }
static void register_not_zeroed(Function *function) { drop_step(function, "tMOVi8"); }
static void return_not_signed(Function *function) { drop_step(function, "t2PAC"); }
static void return_not_authenticated(Function *function) { drop_step(function, "t2AUT"); }
static void entry_not_marked(Function *function) { drop_step(function, "t2BTI"); }

static const Breakage breakages[] = {
    {NAMED(unsaved_register), call_source, "the frame does not keep", NULL},
    {NAMED(immediate_out_of_range), shift_source, "an immediate is out of range", NULL},
    {NAMED(tied_registers_differ), scale_loop_source, "tied operands differ", NULL},
    {NAMED(tie_forgotten), scale_loop_source, "a tie is lost", NULL},
    {NAMED(register_of_another_class), difference_source, "wrong register class", NULL},
    {NAMED(load_into_stepped_base), scale_loop_source, "two results overlap", NULL},

    {NAMED(five_instructions), difference_source, "the packet does not fit its slots", "hexagon"},
    {NAMED(three_loads), chase_source, "the packet does not fit its slots", "hexagon"},
    {NAMED(two_writes_of_a_register), difference_source, "a register is written twice", "hexagon"},
    {NAMED(new_predicate_without_producer), guarded_store_source, "gives the new value", "hexagon"},
    {NAMED(new_value_without_producer), store_sum_source, "gives the new value", "hexagon"},
    {NAMED(new_value_store_beside_store), store_sum_source, "it cannot issue beside a store", "hexagon"},
    {NAMED(branch_in_endloop_packet), scale_loop_source, "a branch in the packet that ends a loop", "hexagon"},
    {NAMED(loop_set_up_beside_call), scale_loop_source, "a loop is set up beside a call", "hexagon"},
    {NAMED(loop_ends_at_another_level), scale_loop_source, "a loop's set-up does not match its end", "hexagon"},

    {NAMED(two_vector_shifts), vector_source, "the packet does not fit the vector units", "hexagon"},
    {NAMED(two_vector_loads), vector_source, "two vector loads, or two vector stores", "hexagon"},
    {NAMED(far_vector_offset), vector_source, "an immediate is out of range", "hexagon"},
    {NAMED(new_vector_from_plain_load), vector_source, "gives the new value", "hexagon"},
    {NAMED(old_vector_beside_current_load), vector_source, "a load of its packet hides", "hexagon"},
    {NAMED(loaded_vector_stored_as_new), vector_source, "gives the new value", "hexagon"},
    {NAMED(temporary_load_read_later), vector_source, "it reads a temporary load too late", "hexagon"},
    {NAMED(temporary_load_outlives_block), vector_source, "may be read after its block", "hexagon"},
    {NAMED(vector_store_beside_return), early_vector_source, "beside an indirect branch", "hexagon"},
    {NAMED(qfloat_spilled_plainly), qfloat_source, "dropped the extended bits", "hexagon"},
    {NAMED(qfloat_not_converted_back), qfloat_source, "has not been converted back", "hexagon"},
    {NAMED(qfloat_only_converted_back), qfloat_source, "is still a qfloat", "hexagon"},

    {NAMED(two_writes_of_a_register), difference_source, "this target has no packets", "thumb"},
    {NAMED(condition_outside_it_block), guarded_store_source, "it has a condition outside an IT block", "thumb"},
    {NAMED(it_with_opposite_condition), guarded_store_source, "the IT block gives it another condition", "thumb"},
    {NAMED(it_mask_says_else), guarded_store_source, "the IT block gives it another condition", "thumb"},
    {NAMED(it_mask_too_long), guarded_store_source, "an instruction that has no condition", "thumb"},
    {NAMED(it_mask_empty), guarded_store_source, "an IT block is empty", "thumb"},
    {NAMED(le_forwards), scale_loop_source, "le goes forwards", "thumb"},
    {NAMED(stack_pointer_as_input), difference_source, "it cannot take SP or PC", "thumb"},
    {NAMED(le_on_older_core), scale_loop_source, "the CPU has no low-overhead loops", "thumb"},

    {NAMED(registers_uncleared), entry_source, "the secure state uncleared", "thumb"},
    {NAMED(floats_uncleared), entry_source, "the secure state uncleared", "thumb"},
    {NAMED(registers_uncleared), non_secure_source, "the secure state uncleared", "thumb"},
    {NAMED(floats_not_put_away), non_secure_source, "the secure state uncleared", "thumb"},
    {NAMED(floats_not_brought_back), non_secure_source, "its callee may change", "thumb"},
    {NAMED(address_left_secure), non_secure_source, "its callee would run in the secure state", "thumb"},
    {NAMED(register_not_zeroed), zeroing_source, "a register is not zeroed", "thumb"},
    {NAMED(return_not_signed), signing_source, "the return address is not signed first", "thumb"},
    {NAMED(return_not_authenticated), signing_source, "it does not authenticate its return address", "thumb"},
    {NAMED(entry_not_marked), marking_source, "the mark of a target", "thumb"},
};

int main(void) { return try_breakages((Stage){"seal", NULL, check_machine}, breakages, COUNT_OF(breakages)) != 0; }
