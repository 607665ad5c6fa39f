/* Fills the free slots before a branch from the blocks that only it leads to. What moves up writes a register that
 * the other way does not need, and a load takes the branch's guard. A block that is left with just a branch becomes the
 * second jump of the packet. No packet is added, so no path gets longer. */
#include "analysis/unit_liveness.h"
#include "ir/cfg.h"
#include "regalloc/form_record.h"
#include "sched/passes.h"
#include "targets/hexagon/hexagon.h"
#include "targets/hexagon/passes/renaming.h"

enum { MOST_CANDIDATES = 16, MOST_PACKETS_UP = 4, LONGEST_LATENCY = 3 };

typedef struct {
    Function *function;
    UnitSet *live_in;
    Insn *branch;
    Block *source, *other;
} Filler;

static bool may_share_packet(const Insn *earlier, const Insn *insn) {
    EACH_REGISTER (operand, insn)
        if (hexagon_writes(earlier, operand->reg)) return false;
    return !is_fence(earlier) && !(insn_is(insn, READS_MEMORY) && insn_is(earlier, WRITES_MEMORY));
}

static bool may_pass(const Insn *earlier, const Insn *insn) {
    EACH_DEF (def, insn)
        if (hexagon_reads(earlier, def->reg)) return false;
    return may_share_packet(earlier, insn);
}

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
static Insn *find_room(const Filler *filler, const Insn *insn, unsigned packets) {
    Usage usage = hexagon_usage(filler->function, insn, false);
    Insn *best = NULL;
    for (Insn *last = filler->branch, *packet; last && packets--; last = packet->previous) {
        packet = packet_start(last);
        bool passes = true;
        EACH_IN_PACKET (member, packet) {
            if (!may_share_packet(member, insn)) return best;
            passes &= may_pass(member, insn);
        }
        if (hexagon_packet_takes(filler->function, packet, usage) && !would_stall(filler->function, packet, insn))
            best = packet;
        if (!passes) break;
    }
    return best;
}

static bool is_movable(const Filler *filler, const Insn *insn) {
    if (is_fence(insn) || insn_is(insn, IS_TERMINATOR | WRITES_MEMORY | IS_COSTLY) || insn_guard(insn) ||
        insn->flags & INSN_ANCHORED || (insn_is(insn, READS_MEMORY) && insn->memory->is_volatile) ||
        hexagon_usage(filler->function, insn, false).traits & (TRAIT_SATURATES | TRAIT_FLOATING))
        return false;
    EACH_REGISTER (operand, insn)
        if (operand->reg >= M0) return false;
    EACH_DEF (def, insn)
        if ((def->reg >= R29 && def->reg <= R31) || def->reg == D15 || hexagon_reads(filler->branch, def->reg) ||
            units_touch(&filler->live_in[filler->other->id], &hexagon_target, def->reg))
            return false;
    for (const Insn *earlier = insn->previous; earlier; earlier = earlier->previous)
        if (!may_pass(earlier, insn)) return false;
    return true;
}

static bool hoist_under_guard(const Filler *filler, Insn *load) {
    Function *function = filler->function;
    if (hexagon_jumps_on_new_value(filler->branch) || load->memory->object_kind == OBJECT_PRIVATE ||
        !hexagon_has_guarded_form(function, load))
        return false;
    Insn *guarded = insn_clone(function, load);
    insn_set_opcode(function, guarded, load->info->guarded);
    Insn *packet = find_room(filler, guarded, 1);
    if (!packet) return false;
    Operand guard = *insn_guard(filler->branch);
    guard.condition ^= filler->branch->operands[0].block != filler->source;
    rewrite_begin(function, load);
    insn_insert(load->block, load, guarded);
    insn_remove(load);
    join_packet(packet, guarded);
    insn_add_operand(function, guarded, guard);
    rewrite_end(guarded);
    return true;
}

static bool hoist(const Filler *filler, Insn *insn) {
    if (!is_movable(filler, insn)) return false;
    if (insn_is(insn, READS_MEMORY) && !(insn->flags & INSN_SPILLS)) return hoist_under_guard(filler, insn);
    Insn *packet = find_room(filler, insn, MOST_PACKETS_UP);
    if (packet) join_packet(packet, insn);
    return packet;
}

static bool hoist_renamed(const Filler *filler, Insn *insn) {
    Lifetime life = {.taken = filler->live_in[filler->source->id]};
    if (!hexagon_find_lifetime(filler->live_in, insn, &life)) return false;
    units_merge(&life.taken, &filler->live_in[filler->other->id]);
    for (const Insn *earlier = insn->previous; earlier; earlier = earlier->previous)
        EACH_REGISTER (operand, earlier) units_add(&life.taken, &hexagon_target, operand->reg);
    EACH_IN_PACKET (member, packet_start(filler->branch))
        EACH_WHERE (operand, member,
                    operand->kind == OPERAND_REG && (operand_is_def(operand) || member == filler->branch))
            units_add(&life.taken, &hexagon_target, operand->reg);
    Reg idle = hexagon_find_idle_register(&life);
    if (!idle) return false;
    hexagon_rename_lifetime(&life, idle);
    if (hoist(filler, insn)) return true;
    hexagon_rename_lifetime(&life, life.reg);
    return false;
}

static void fill_from_source(const Filler *filler) {
    bool changed = false;
    unsigned tried = 0;
    EACH_INSN (insn, filler->source) {
        if (tried++ == MOST_CANDIDATES || is_fence(insn)) break;
        if (!hoist(filler, insn) && !hoist_renamed(filler, insn)) continue;
        changed = true;
        EACH_DEF (def, insn) units_add(&filler->live_in[filler->source->id], &hexagon_target, def->reg);
    }
    if (changed) schedule_block_again(filler->function, filler->source);
}

/* An edge that renames values has a note, and what lies behind it knows them by their new names. */
static bool is_private(const Block *block, const Operand *edge) {
    return edge->block->predecessors.count == 1 && edge->block->order > block->order && !edge->index;
}

static void take_second_jump(Function *function, Insn *branch) {
    Insn *fall = branch->next, *packet = packet_start(branch);
    Block *block = branch->block, *next = fall->operands[0].block;
    Insn *second = next->first;
    if (fall->op != OP_FALL || !is_private(block, fall->operands) || branch->operands[0].block == next ||
        second->op != OP_JUMP || !insn_guard(second) ||
        !hexagon_packet_takes(function, packet, hexagon_usage(function, second, false)))
        return;
    EACH_IN_PACKET (member, packet) {
        if (!hexagon_writes(member, insn_guard(second)->reg)) continue;
        if (member->info->traits & TRAIT_LATE_PREDICATE || insn_result(member) != insn_guard(second)->reg) return;
    }
    EACH_IN_PACKET (member, packet)
        if (hexagon_writes(member, insn_guard(second)->reg)) insn_guard(second)->flags |= OPERAND_NEW;
    insn_remove(fall);
    second->flags |= INSN_JOINS;
    second->next->flags &= ~INSN_JOINS;
    EACH_INSN (insn, next) insn_move(block, NULL, insn);
}

static void fill_block(Function *function, UnitSet *live_in, Block *block) {
    Insn *branch = block_terminator(block);
    if (branch->op != OP_JUMP || !insn_guard(branch) || block->successors.count != 2) return;
    const Operand *edges[] = {block->last->operands, branch->operands};
    if (edge_frequency(block, edges[1]->block) > edge_frequency(block, edges[0]->block)) SWAP(edges[0], edges[1]);
    for (unsigned side = 0; side < 2; side++)
        if (is_private(block, edges[side]))
            fill_from_source(&(Filler){function, live_in, branch, edges[side]->block, edges[!side]->block});
    take_second_jump(function, branch);
}

void hexagon_fill_packets(Function *function) {
    UnitSet *live_in = find_live_units(function);
    BlockVector kept = {0};
    EACH (block, function->blocks) {
        if (!block->first) continue;
        PUSH(function->arena, kept, block);
        hexagon_form_compare_jump(function, block);
        if (!function->optimise_size) fill_block(function, live_in, block);
    }
    function->blocks = kept;
    cfg_link(function);
}
