/* Gives each loop's set-up its start address, and extends the branches that do not reach. */
#include "ir/cfg.h"
#include "layout/relax.h"
#include "targets/hexagon/hexagon.h"

enum { LOOP_REACH = 1 << 8, NEW_VALUE_JUMP_REACH = 1 << 10, GUARDED_JUMP_REACH = 1 << 16, JUMP_REACH = 1 << 23 };

static bool packet_has_room(const Function *function, Insn *insn) {
    unsigned words = 0;
    insn = packet_start(insn);
    do {
        Usage usage = hexagon_usage(function, insn, false);
        words += !!usage.slots + !!usage.other_slots + usage.extra_slots;
    } while ((insn = insn->next) && insn->flags & INSN_JOINS);
    return words < packet_words(function);
}

/* A packet means the same as its members in order, so it can be cut anywhere, but they cannot change places. */
static void cut_packet(Insn *first) {
    first->flags &= ~INSN_JOINS;
    EACH_IN_PACKET (member, first)
        EACH_USE (use, member)
            if (member == first || !writer_in_packet(member->previous, use)) use->flags &= ~OPERAND_NEW;
}

/* A block may have two guarded jumps only if they share a packet. */
static Insn *place_to_cut(Insn *insn) {
    if (insn_guard(insn)) return block_terminator(insn->block);
    return insn->flags & INSN_JOINS ? insn : insn->next;
}

static bool widen(Function *function, Insn *insn, int64_t distance) {
    int64_t reach = insn->op == OP_LOOP_START ? LOOP_REACH : insn_guard(insn) ? GUARDED_JUMP_REACH : JUMP_REACH;
    if (hexagon_jumps_on_new_value(insn)) reach = NEW_VALUE_JUMP_REACH;
    if (insn->op == OP_LOOP_END || insn->flags & INSN_FAR || (distance >= -reach && distance < reach)) return false;
    if (function->machine->features & FEATURE_PACKETS && !packet_has_room(function, insn))
        cut_packet(place_to_cut(insn));
    insn->flags |= INSN_FAR;
    return true;
}

void hexagon_address_loops(Function *function) {
    const HardwareLoop *loops = find_hardware_loops(function);
    static const char *const forms[] = {"loop0", "loop1", "sp1loop0", "sp2loop0", "sp3loop0"};
    for (const HardwareLoop *loop = loops; loop < loops + function->hardware_loop_count; loop++) {
        if (!loop->start) continue;
        insn_add_operand(function, loop->start,
                         operand_block(loop->end ? loop->end->operands[0].block : loop->start->block));
        if (loop->end && record_around(loop->end))
            record_around(loop->end)->form = forms[hexagon_loop_kind(loop->start)];
    }
}

void hexagon_relax(Function *function) { relax_branches(function, widen); }
