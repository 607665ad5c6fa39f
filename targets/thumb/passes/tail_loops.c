/* From `dlstp` to the last `letp`, every beat-wise instruction is cut short on the last trip. What the allocator
 * has added there must not be, since other lanes may be read after the loop. */
#include "check/order.h"
#include "ir/cfg.h"
#include "regalloc/form_record.h"
#include "regalloc/value_record.h"
#include "targets/thumb/thumb.h"

bool thumb_is_beatwise(const Function *function, const Insn *insn) {
    return insn->info->lane_span || (insn->op == OP_COPY && reg_class(function, insn_result(insn)) == CLASS_VECTOR);
}

static bool reads(const Insn *insn, Reg reg) { return insn_reads_part_of(&thumb_target, insn, reg); }
static bool writes(const Insn *insn, Reg reg) { return insn_writes_part_of(&thumb_target, insn, reg); }

/* Whether the copy is only made to be overwritten, by an instruction that needs no more than the lanes that are on. */
static bool may_be_cut_short(const Insn *copy) {
    Reg copied = insn_result(copy);
    const Insn *reader = copy->next;
    while (reader && !reads(reader, copied) && !writes(reader, copied)) reader = reader->next;
    if (!reader || (reader->flags & (INSN_TAIL_MASKED | INSN_KEEPS_TAIL)) != INSN_TAIL_MASKED) return false;
    return writes(reader, copied);
}

/* Moves and accesses of doubles take no mask. */
static void split_into_doubles(Function *function, Insn *insn) {
    for (unsigned half = 0; half < 2; half++) {
        Insn *part = insn_clone(function, insn);
        if (insn->op != OP_COPY) {
            insn_set_opcode(function, part, insn_is(insn, WRITES_MEMORY) ? VSTRD : VLDRD);
            part->operands[part->info->offset].value += 8 * half;
        }
        EACH_WHERE (operand, part, operand->kind == OPERAND_REG && reg_class(function, operand->reg) == CLASS_VECTOR)
            *operand = operand_half(function, *operand, half);
        insn_insert(insn->block, insn, part);
    }
    insn_remove(insn);
}

static bool is_in_tail_loop(const HardwareLoop *loops, uint32_t count, const Block *block) {
    for (const HardwareLoop *loop = loops; block->loop && loop < loops + count; loop++)
        if (loop->end && loop->end->flags & INSN_TAIL_MASKED && loop->end->block->loop == block->loop) return true;
    return false;
}

void thumb_shield_from_tails(Function *function) {
    if (!function->masked_lanes) return;
    const HardwareLoop *loops = find_hardware_loops(function);
    EACH (block, function->blocks) {
        if (!is_in_tail_loop(loops, function->hardware_loop_count, block)) continue;
        EACH_INSN (insn, block) {
            if (!thumb_is_beatwise(function, insn) || (insn->op != OP_COPY && !(insn->flags & INSN_SPILLS))) continue;
            if (insn->op == OP_COPY && may_be_cut_short(insn)) insn->flags |= INSN_TAIL_MASKED;
            else split_into_doubles(function, insn);
        }
    }
}

/* What lies between a loop's start and the loop. */
typedef struct {
    Block *last;
    bool has_vectors; /* or assembly, which may */
    bool changes_count;
} Approach;

static Approach approach_of(const Function *function, const HardwareLoop *loop) {
    Approach approach = {0};
    for (const Insn *insn = loop->start->next; insn->block->loop != loop->end->block->loop;
         insn = insn->next ? insn->next : insn->operands[0].block->first) {
        approach.last = insn->block;
        approach.has_vectors |= thumb_is_beatwise(function, insn) || insn_is_assembly(insn);
        approach.changes_count |= writes(insn, insn_input(loop->start, 0));
    }
    return approach;
}

/* The old start stays, as a plain one, if the count has to wait in LR. */
static void start_later(Function *function, Insn *start, Approach approach) {
    Operand counter = start->operands[3 + (start->op == OP_LOOP_TEST)], count = start->operands[0];
    rewrite_begin(function, start);
    if (start->op == OP_LOOP_TEST || approach.changes_count) {
        count = counter, count.flags = 0;
        start->flags &= ~INSN_TAIL_MASKED;
    } else {
        note_replaced(function, start);
        insn_remove(start);
    }
    Insn *later =
        insn_create(function, OP_LOOP_START, OPERANDS(count, start->operands[1], start->operands[2], counter));
    later->flags = INSN_TAIL_MASKED;
    later->location = start->location;
    rewrite_end(later);
    insn_insert(approach.last, block_terminator(approach.last), later);
}

/* A `wlstp` that is out of reach needs a block for its `dlstp`. */
static Block *add_block_after(Function *function, Block *block) {
    Block *added = block_create(function);
    added->loop = block->loop;
    insn_move(added, NULL, block->last);
    thumb_move_literals(function, block, added);
    insn_insert(block, NULL, insn_create(function, OP_FALL, OPERANDS(operand_block(added))));
    for (uint32_t at = function->blocks.count - 1; at > block->order + 1; at--)
        SWAP(function->blocks.items[at], function->blocks.items[at - 1]);
    cfg_link(function);
    return added;
}

bool thumb_settle_tail_starts(Function *function) {
    if (!function->masked_lanes) return false;
    const HardwareLoop *loops = find_hardware_loops(function);
    bool changed = false;
    for (const HardwareLoop *loop = loops; loop < loops + function->hardware_loop_count; loop++) {
        if (!loop->start || !(loop->start->flags & INSN_TAIL_MASKED)) continue;
        Approach approach = approach_of(function, loop);
        if (!approach.has_vectors && !(loop->start->flags & INSN_FALLS_BACK)) continue;
        if (loop->start->op == OP_LOOP_TEST && approach.last == loop->start->block)
            approach.last = add_block_after(function, approach.last);
        start_later(function, loop->start, approach);
        changed = true;
    }
    return changed;
}
