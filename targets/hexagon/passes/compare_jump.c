/* New-value jumps. A packet that only compares and jumps is folded into the one before it, if that
 * makes the compared value. The jump's guard is then that register, and its condition says how it is
 * compared with the operand before it. */
#include "check/order.h"
#include "regalloc/form_record.h"
#include "sched/resources.h"
#include "targets/hexagon/hexagon.h"

enum { LARGEST_IMMEDIATE = 31, PACKET_BYTES = 4 * PACKET_WORDS, NEAR_BYTES = 896 };

void hexagon_note_own_predicates(Function *function) {
    const uint32_t *uses = count_uses(function);
    EACH (block, function->blocks) {
        Insn *jump = block_terminator(block);
        if (jump->op == OP_JUMP && insn_guard(jump) && uses[insn_guard(jump)->reg] == 1)
            jump->flags |= INSN_OWNS_PREDICATE;
    }
}

unsigned hexagon_new_value_condition(const Insn *compare) {
    switch (compare->op) {
    case C2_cmpeq:
    case C2_cmpeqi: return IF_NEW_EQUAL;
    case C4_cmpneq:
    case C4_cmpneqi: return IF_NEW_EQUAL ^ 1;
    case C2_cmpgt:
    case C2_cmpgti: return IF_NEW_GREATER;
    case C4_cmplte:
    case C4_cmpltei: return IF_NEW_GREATER ^ 1;
    case C2_cmpgtu:
    case C2_cmpgtui: return IF_NEW_ABOVE;
    case C4_cmplteu:
    case C4_cmplteui: return IF_NEW_ABOVE ^ 1;
    default: return 0;
    }
}

static bool gives_new_value(const Insn *writer, Reg reg) {
    if (!writer->result_count || insn_result(writer) != reg || insn_guard(writer) || writer->op == OP_ENTRY)
        return false;
    return !(writer->info->traits & TRAIT_FLOATING);
}

/* Whether the jump surely needs no extender. Every packet counts as full, since it may yet be filled. */
static bool is_near(const Function *function, const Insn *jump) {
    uint32_t from = jump->block->order, to = jump->operands[0].block->order, bytes = 0;
    for (uint32_t at = MIN(from, to); at <= MAX(from, to); at++) {
        bytes += function->blocks.items[at]->align;
        EACH_INSN (insn, function->blocks.items[at]) {
            bool starts_packet = !(insn->flags & INSN_JOINS) && insn->op != OP_FALL;
            if (starts_packet || insn->op == OP_LOOP_END) bytes += PACKET_BYTES;
            if (insn_is_assembly(insn) || bytes > NEAR_BYTES) return false;
        }
    }
    return true;
}

/* A new-value jump cannot leave its packet, so a word is kept free if it may turn out to need an extender. */
bool hexagon_packet_takes(const Function *function, const Insn *packet, Usage usage) {
    Reservations table = {.function = function};
    EACH_IN_PACKET (member, packet) {
        Usage taken = hexagon_usage(function, member, hexagon_stores_new_value(member));
        taken.extra_slots += hexagon_jumps_on_new_value(member) && !is_near(function, member);
        if (!reserve(&table, taken, 0)) return false;
    }
    return reserve(&table, usage, 0);
}

static bool has_room(const Function *function, Insn *last, const Insn *jump) {
    Usage usage = timing_of(function, NEW_VALUE_JUMP)->usage;
    usage.extra_slots = !is_near(function, jump);
    return hexagon_packet_takes(function, packet_start(last), usage);
}

static void fold(Function *function, Insn *compare, Insn *jump) {
    Operand fresh = compare->operands[1], other = compare->operands[2];
    unsigned condition = hexagon_new_value_condition(compare);
    const Insn *first = writer_in_packet(compare->previous, &fresh),
               *second = writer_in_packet(compare->previous, &other);
    if (!first == !second ||
        (other.kind != OPERAND_REG && (other.kind != OPERAND_IMMEDIATE || (uint64_t)other.value > LARGEST_IMMEDIATE)))
        return;
    if (second) SWAP(fresh, other);
    if (second && condition >= IF_NEW_GREATER) condition += IF_NEW_LESS - IF_NEW_GREATER;
    if (!gives_new_value(first ? first : second, fresh.reg) || !has_room(function, compare->previous, jump)) return;
    fresh.flags = OPERAND_GUARD | OPERAND_NEW;
    fresh.condition = condition ^ insn_guard(jump)->condition;
    rewrite_begin(function, compare), rewrite_begin(function, jump);
    *insn_guard(jump) = fresh;
    insn_add_operand(function, jump, other);
    rewrite_end(jump);
    note_replaced(function, compare);
    insn_remove(compare);
}

void hexagon_form_compare_jump(Function *function, Block *block) {
    if (!(function->machine->features & FEATURE_NEW_VALUE_JUMPS)) return;
    Insn *jump = block_terminator(block), *compare = jump->previous;
    if (!(jump->flags & INSN_OWNS_PREDICATE) || !(jump->flags & INSN_JOINS) || jump->next->flags & INSN_JOINS) return;
    bool are_alone = !(compare->flags & INSN_JOINS) && compare->previous;
    if (are_alone && hexagon_new_value_condition(compare) && insn_result(compare) == insn_guard(jump)->reg)
        fold(function, compare, jump);
}
