/* The machine checker's packet rules. They are stated afresh here, over finished packets, and include
 * those that MC and QEMU let pass. */
#include "ir/cfg.h"
#include "ir/print.h"
#include "targets/hexagon/hexagon.h"
#include "targets/hexagon/qfloats.h"

enum { MOST_MEMBERS = PACKET_WORDS + 1 };

typedef struct {
    const Function *function;
    const Insn *members[MOST_MEMBERS];
    uint32_t count;
} Packet;

static void require(const Packet *packet, const Insn *insn, bool holds, const char *breach) {
    REQUIRE(packet->function, holds, "machine check: %s: '%s'", breach, insn_text(packet->function, insn));
}

static bool is_store(const Insn *insn) { return insn_is(insn, WRITES_MEMORY) || insn->op == S2_allocframe; }
static bool is_branch(const Insn *insn) {
    return insn_is(insn, IS_CALL) || (insn_is(insn, IS_TERMINATOR) && insn->op != OP_LOOP_END);
}

static bool is_direct_jump(const Insn *insn) {
    return (insn->op == OP_JUMP && !hexagon_jumps_on_new_value(insn)) ||
           (insn->op == OP_TAIL_CALL && insn->operands[0].kind != OPERAND_REG);
}

static bool can_take_slots(const Packet *packet, uint32_t at, unsigned taken) {
    if (at == packet->count) return true;
    const Insn *insn = packet->members[at];
    Opcode op = hexagon_stand_in(packet->function, insn);
    if (!op) return can_take_slots(packet, at + 1, taken);
    unsigned slots = hexagon_stores_new_value(insn) ? 1 : timing_of(packet->function, op)->usage.slots;
    slots &= all_slots(core_of(packet->function));
    unsigned other = timing_of(packet->function, insn->op)->usage.other_slots;
    for (unsigned slot = 1; slot <= slots && !(other & taken); slot <<= 1)
        if (slots & ~taken & slot && can_take_slots(packet, at + 1, taken | slot | other)) return true;
    return false;
}

static bool can_take_units(const Packet *packet, uint32_t at, unsigned taken) {
    if (at == packet->count) return true;
    const Insn *insn = packet->members[at];
    unsigned sets = timing_of(packet->function, hexagon_stand_in(packet->function, insn))->usage.unit_sets;
    if (!sets || hexagon_stores_new_value(insn)) return can_take_units(packet, at + 1, taken);
    for (unsigned units = 1; sets >> units; units++)
        if (sets >> units & 1 && !(units & taken) && can_take_units(packet, at + 1, taken | units)) return true;
    return false;
}

static unsigned words_of(const Packet *packet, const Insn *insn) {
    unsigned extenders = insn->flags & INSN_FAR || insn->op == TRAP;
    for (uint32_t at = 0; at < insn->info->operand_count; at++)
        extenders += operand_needs_extension(&insn->info->operands[at], &insn->operands[at]);
    require(packet, insn, extenders <= 1, "two extenders");
    return extenders + (insn->op != OP_LOOP_END);
}

static bool is_produced(const Packet *packet, const Insn *reader, const Operand *use) {
    for (uint32_t at = 0; packet->members[at] != reader; at++) {
        const Insn *writer = packet->members[at];
        if (!writer->result_count || insn_result(writer) != use->reg || insn_guard(writer)) continue;
        if (writer->info->traits & TRAIT_LATE_PREDICATE && use->reg >= P0) return false;
        if (hexagon_jumps_on_new_value(reader) && writer->info->traits & TRAIT_FLOATING) return false;
        if (is_hvx(reader) && !is_store(reader)) return writer->flags & INSN_CURRENT;
        if (is_hvx(reader) && writer->info->traits & TRAIT_VECTOR_ACCESS) return false;
        return !is_store(writer) && !insn_is(writer, IS_CALL);
    }
    return false;
}

static void check_new_operands(const Packet *packet, const Insn *insn) {
    EACH_USE (use, insn) {
        if (!(use->flags & OPERAND_NEW)) continue;
        require(packet, insn, is_produced(packet, insn, use), "no instruction of the packet gives the new value");
        if (use->flags & OPERAND_GUARD || (is_hvx(insn) && !is_store(insn))) continue;
        require(packet, insn, use - insn->operands == insn->info->stored && insn->info->variants[VARIANT_NEW_VALUE],
                "this operand cannot be new");
        EACH_USE (other, insn)
            require(packet, insn, other == use || other->reg != use->reg, "a new value is also part of the address");
    }
}

/* `first` comes before `second`. */
static void check_two(const Packet *packet, const Insn *first, const Insn *second) {
    if (!insn_is(second, IS_CALL))
        EACH_DEF (one, first)
            EACH_DEF (other, second)
                require(packet, second, !registers_overlap(&hexagon_target, one->reg, other->reg),
                        "a register is written twice");
    require(packet, second, !is_branch(first) || second->op != OP_LOOP_END, "a branch in the packet that ends a loop");
    if (is_branch(first) && is_branch(second))
        require(packet, second, is_direct_jump(first) && insn_guard(first) && is_direct_jump(second),
                "these branches cannot pair");
    for (unsigned turn = 0; turn < 2; turn++) {
        const Insn *one = turn ? first : second, *other = turn ? second : first;
        if (hexagon_stores_new_value(one) || hexagon_jumps_on_new_value(one) || one->op == S2_allocframe ||
            one->op == L4_return || (insn_is(one, READS_MEMORY) && is_store(one) && !is_hvx(one)))
            require(packet, one, !is_store(other), "it cannot issue beside a store");
        require(packet, one, !(one->info->traits & TRAIT_ALONE) && !insn_is_assembly(one),
                "it needs a packet to itself");
        if (one->flags & INSN_CURRENT)
            EACH_USE (use, other)
                require(packet, other,
                        use->flags & OPERAND_NEW || !registers_overlap(&hexagon_target, use->reg, insn_result(one)),
                        "it reads a value that a load of its packet hides");
        require(
            packet, one,
            !(timing_of(packet->function, one->op)->usage.pipe & timing_of(packet->function, other->op)->usage.pipe),
            "two vector loads, or two vector stores");
        if (one->info->traits & TRAIT_VECTOR_ACCESS && !(packet->function->machine->features & FEATURE_V62))
            require(packet, one, !is_branch(other) || is_direct_jump(other),
                    "before v62 it cannot issue beside an indirect branch");
        if (one->op == OP_LOOP_START)
            require(packet, one, other->op != OP_LOOP_END && (!is_branch(other) || is_direct_jump(other)),
                    "a loop is set up beside a call, a return or a loop's end");
    }
}

/* Unlike a scalar access, it has no extender to reach far into the frame. */
static void check_vector_offset(const Packet *packet, const Insn *insn) {
    int index = insn->info->offset;
    if (is_hvx(insn) && index != NO_OPERAND)
        require(packet, insn, range_holds(&insn->info->operands[index].range, insn->operands[index].value),
                "an immediate is out of range");
}

static bool names_register(const Insn *insn, Reg reg, bool as_result) {
    EACH_REGISTER (operand, insn)
        if (operand_is_def(operand) == as_result && registers_overlap(&hexagon_target, operand->reg, reg)) return true;
    return false;
}

/* A temporary load leaves its register as it was, so its block must write that before any later packet reads it. */
static void check_temporary(const Packet *packet, const Insn *load) {
    bool is_written = false;
    const Insn *insn = packet->members[packet->count - 1]->next;
    for (; insn && (!is_written || insn->flags & INSN_JOINS); insn = insn->next) {
        require(packet, insn, !names_register(insn, insn_result(load), false), "it reads a temporary load too late");
        is_written |= names_register(insn, insn_result(load), true);
    }
    require(packet, load, is_written, "a temporary load may be read after its block");
}

static void check_packet(const Packet *packet) {
    unsigned words = 0;
    for (uint32_t at = 0; at < packet->count; at++) {
        words += words_of(packet, packet->members[at]);
        check_new_operands(packet, packet->members[at]);
        check_vector_offset(packet, packet->members[at]);
        if (packet->members[at]->flags & INSN_TEMPORARY) check_temporary(packet, packet->members[at]);
        for (uint32_t before = 0; before < at; before++)
            check_two(packet, packet->members[before], packet->members[at]);
    }
    require(packet, packet->members[0], words <= packet_words(packet->function) && can_take_slots(packet, 0, 0),
            "the packet does not fit its slots");
    require(packet, packet->members[0], can_take_units(packet, 0, 0), "the packet does not fit the vector units");
}

static void check_loops(const Function *function) {
    const HardwareLoop *loops = find_hardware_loops(function);
    for (const HardwareLoop *loop = loops; loop < loops + function->hardware_loop_count; loop++) {
        if (!loop->end) continue;
        const Insn *start = loop->start;
        bool agrees = start && start->operands[1].value == loop->end->operands[1].value &&
                      start->operands[start->count - 1].block == loop->end->operands[0].block;
        require(&(Packet){.function = function}, loop->end, agrees, "a loop's set-up does not match its end");
    }
}

void hexagon_check(const Function *function) {
    Packet packet = {.function = function};
    EACH_FUNCTION_INSN (insn, function) {
        require(&packet, insn, packet.count < MOST_MEMBERS, "the packet does not fit its slots");
        packet.members[packet.count++] = insn;
        if (insn->next && insn->next->flags & INSN_JOINS) continue;
        check_packet(&packet);
        packet.count = 0;
    }
    check_loops(function);
    hexagon_check_qfloats(function);
}
