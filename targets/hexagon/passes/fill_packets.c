/* Finds room for sched/list/hoisting.h in the free slots of the packets before a branch. A block that is left with just a
 * branch becomes the second jump of the packet. */
#include "analysis/unit_liveness.h"
#include "ir/cfg.h"
#include "regalloc/form_record.h"
#include "regalloc/value_record.h"
#include "sched/list/hoisting.h"
#include "sched/passes.h"
#include "targets/hexagon/hexagon.h"
#include "targets/hexagon/passes/renaming.h"

enum { MOST_PACKETS_UP = 4, LONGEST_LATENCY = 3 };

static bool would_stall(const Function *function, Insn *packet, const Insn *insn) {
    for (unsigned distance = 1; distance < LONGEST_LATENCY && packet->previous; distance++) {
        packet = packet_start(packet->previous);
        EACH_IN_PACKET (writer, packet)
            EACH_DEF (def, writer)
                EACH_USE (use, insn)
                    if (registers_overlap(&hexagon_target, def->reg, use->reg) &&
                        hexagon_latency(function, writer, def, insn, use) > distance)
                        return true;
    }
    return false;
}

static void join_packet(Insn *packet, Insn *insn) {
    Insn *position = packet;
    while (!insn_is(position, IS_TERMINATOR) && (position == packet || position->flags & INSN_JOINS))
        position = position->next;
    insn_move(packet->block, position, insn);
    insn->flags &= ~INSN_JOINS;
    EACH_USE (use, insn) use->flags &= ~OPERAND_NEW;
    (position == packet ? packet : insn)->flags |= INSN_JOINS;
}

/* The earliest of the last few packets that can take the instruction, or NULL. */
static Insn *find_room(const Hoist *hoist, const Insn *insn, unsigned packets) {
    Usage usage = hexagon_usage(hoist->function, insn, false);
    Insn *best = NULL;
    for (Insn *last = hoist->branch, *packet; last && packets--; last = packet->previous) {
        packet = packet_start(last);
        bool passes = true;
        EACH_IN_PACKET (member, packet) {
            if (!may_issue_with(hoist->function, member, insn)) return best;
            passes &= may_issue_before(hoist->function, member, insn);
        }
        if (hexagon_packet_takes(hoist->function, packet, usage) && !would_stall(hoist->function, packet, insn))
            best = packet;
        if (!passes) break;
    }
    return best;
}

/* A copy takes its guard as it is. */
static Insn *guarded_form(Function *function, const Insn *insn) {
    bool is_word_copy = insn->op == OP_COPY && insn->count == 2 && insn_result(insn) < D0 && insn_input(insn, 0) < D0;
    if (!is_word_copy && (insn->flags & INSN_SPILLS || !hexagon_has_guarded_form(function, insn))) return NULL;
    Insn *guarded = insn_clone(function, insn);
    if (!is_word_copy) insn_set_opcode(function, guarded, insn->info->guarded);
    guarded->flags |= INSN_ON_EDGE;
    return guarded;
}

static Insn *hoist_under_guard(const Hoist *hoist, Insn *insn) {
    Function *function = hoist->function;
    if (hexagon_jumps_on_new_value(hoist->branch) ||
        (insn_accesses_memory(insn) && insn->memory->object_kind == OBJECT_PRIVATE))
        return NULL;
    Insn *guarded = guarded_form(function, insn), *packet = guarded ? find_room(hoist, guarded, 1) : NULL;
    if (!packet) return NULL;
    Operand guard = *insn_guard(hoist->branch);
    guard.condition ^= hoist->branch->operands[0].block != hoist->source;
    rewrite_begin(function, insn);
    rewrite_end(guarded);
    move_above_edge(function, guarded, hoist->edge);
    insn_insert(insn->block, insn, guarded);
    insn_remove(insn);
    join_packet(packet, guarded);
    insn_add_operand(function, guarded, guard);
    rewrite_end(guarded);
    return guarded;
}

static bool is_movable(const Hoist *hoist, const Insn *insn) {
    return !(hexagon_usage(hoist->function, insn, false).traits & (TRAIT_SATURATES | TRAIT_FLOATING)) &&
           may_reach_branch(hoist, insn);
}

static Insn *hoist_plain(const Hoist *hoist, Insn *insn) {
    Insn *packet =
        is_movable(hoist, insn) && is_harmless_above(hoist, insn) ? find_room(hoist, insn, MOST_PACKETS_UP) : NULL;
    if (packet) move_above_edge(hoist->function, insn, hoist->edge), join_packet(packet, insn);
    return packet ? insn : NULL;
}

static Insn *hoist_as_it_is(const Hoist *hoist, Insn *insn) {
    if (!is_movable(hoist, insn)) return NULL;
    return is_harmless_above(hoist, insn) ? hoist_plain(hoist, insn) : hoist_under_guard(hoist, insn);
}

static Insn *hoist_renamed(const Hoist *hoist, Insn *insn) {
    Lifetime life = {.taken = hoist->live_in[hoist->source->id]};
    if (!hexagon_find_lifetime(hoist->live_in, insn, &life)) return NULL;
    units_merge(&life.taken, &hoist->live_in[hoist->other->id]);
    for (const Insn *earlier = insn->previous; earlier; earlier = earlier->previous)
        EACH_REGISTER (operand, earlier) units_add(&life.taken, &hexagon_target, operand->reg);
    EACH_IN_PACKET (member, packet_start(hoist->branch))
        EACH_WHERE (operand, member,
                    operand->kind == OPERAND_REG && (operand_is_def(operand) || member == hoist->branch))
            units_add(&life.taken, &hexagon_target, operand->reg);
    Reg idle = hexagon_find_idle_register(&life);
    if (!idle) return NULL;
    hexagon_rename_lifetime(&life, idle);
    Insn *moved = hoist_as_it_is(hoist, insn);
    if (!moved) hexagon_rename_lifetime(&life, life.reg);
    return moved;
}

/* With no guard it can go further up. */
static Insn *hoist_any_way(const Hoist *hoist, Insn *insn) {
    if (hoist->source->first == insn && insn->next && insn->next->op == OP_LOOP_END)
        return NULL; /* that takes a packet anyway */
    Insn *moved = hoist_plain(hoist, insn);
    if (!moved && !insn_accesses_memory(insn)) moved = hoist_renamed(hoist, insn);
    if (!moved) moved = hoist_as_it_is(hoist, insn);
    return moved || !insn_accesses_memory(insn) ? moved : hoist_renamed(hoist, insn);
}

/* Whether the packet has room for it, and any guard is to be had there. */
static bool may_jump_second(const Function *function, Insn *packet, const Insn *second) {
    if (second->op != OP_JUMP || !hexagon_packet_takes(function, packet, hexagon_usage(function, second, false)))
        return false;
    EACH_IN_PACKET (member, packet) {
        if (!insn_guard(second) || !hexagon_writes(member, insn_guard(second)->reg)) continue;
        if (member->info->traits & TRAIT_LATE_PREDICATE || insn_result(member) != insn_guard(second)->reg ||
            insn_guard(member))
            return false;
    }
    return true;
}

static void take_second_jump(Function *function, Insn *branch) {
    Insn *fall = branch->next, *packet = packet_start(branch);
    Block *block = branch->block, *next = fall->operands[0].block;
    Insn *second = next->first;
    if (fall->op != OP_FALL || !is_private_edge(block, fall->operands) || !may_jump_second(function, packet, second))
        return;
    EACH_IN_PACKET (member, packet)
        if (insn_guard(second) && hexagon_writes(member, insn_guard(second)->reg))
            insn_guard(second)->flags |= OPERAND_NEW;
    insn_remove(fall);
    block->second_odds = next->odds;
    second->flags |= INSN_JOINS;
    if (second->next) second->next->flags &= ~INSN_JOINS;
    EACH_INSN (insn, next) move_above_edge(function, insn, fall->operands[0].index), insn_move(block, NULL, insn);
}

/* A block that the branch has left with nothing but a jump. A new-value jump has been given room for its old reach. */
static void skip_emptied(Function *function, Insn *branch) {
    Operand *edge = branch->operands;
    Block *emptied = edge->block;
    if (!is_private_edge(branch->block, edge) || hexagon_jumps_on_new_value(branch) ||
        (!is_plain_jump(emptied->first) && emptied->first->op != OP_FALL))
        return;
    const Operand *onward = emptied->first->operands;
    if (onward->block == branch->next->operands[0].block) return;
    edge->index = join_edge_notes(function, edge->index, onward->index);
    edge->block = onward->block;
    insn_remove(emptied->first);
}

static void fill_block(Function *function, UnitSet *live_in, Block *block) {
    Insn *branch = block_terminator(block);
    if (branch->op != OP_JUMP || !insn_guard(branch) || block->successors.count != 2) return;
    hoist_over_branch(function, live_in, block, hoist_any_way);
    take_second_jump(function, branch);
    skip_emptied(function, branch);
}

void hexagon_fill_packets(Function *function) {
    UnitSet *live_in = find_live_units(function);
    BlockVector kept = {0};
    EACH (block, function->blocks) {
        if (!block->first) continue;
        PUSH(function->arena, kept, block);
        hexagon_form_compare_jump(function, block);
        if (!function->minimise_size) fill_block(function, live_in, block);
    }
    function->blocks = kept;
    cfg_link(function);
}
