/* A tail-predicated loop cannot be pipelined, since its mask would apply to the stages of other trips. Where pipelining
 * would gain much, the last trip is peeled off with its mask, and the loop runs the full ones with none. */
#include "ir/cfg.h"
#include "sched/bounds.h"
#include "sched/list/polish.h"
#include "targets/thumb/thumb.h"

enum { LONGEST_BODY = 32, FEWEST_TRIPS = 8, LEAST_SAVED_CYCLES = 2, LEAST_SAVED_PERCENT = 15 };

/* The mask is made again wherever a comparison has taken its register. */
static bool makes_mask(const Insn *insn, const Insn *mask) {
    return insn->op == mask->op && !insn_mask(insn) && insn_input(insn, 0) == insn_input(mask, 0);
}

static bool is_under(const Function *function, const Insn *insn, const Insn *mask) {
    return insn_mask(insn) && makes_mask(reg_def(function, insn_mask(insn)->reg), mask);
}

/* Steps of pointers go into the accesses, and nothing will be left of the mask. */
static bool will_vanish(const Function *function, const Insn *insn, const Insn *mask) {
    return insn->op == ADD_IMMEDIATE || makes_mask(insn, mask) ||
           (insn->op == MVE_VPSEL && is_under(function, insn, mask));
}

static DepGraph graph_of_full_trip(Function *function, Block *body, const Insn *mask, GraphKind kind) {
    DepGraph graph = graph_build(function, block_body(body), block_terminator(body), kind);
    for (Node *node = graph.nodes; node < graph.nodes + graph.count; node++) {
        if (will_vanish(function, node->insn, mask)) node->usage = (Usage){0};
        if (!is_under(function, node->insn, mask)) continue;
        node->insn = insn_clone(function, node->insn);
        node->insn->block = body;
        insn_remove_operand(node->insn, insn_mask(node->insn));
    }
    return graph;
}

static bool gains_by_pipelining(Function *function, Block *body, const Insn *mask) {
    DepGraph plain = graph_of_full_trip(function, body, mask, GRAPH_LOOP);
    uint32_t order[LONGEST_BODY];
    for (uint32_t at = 0; at < plain.count; at++) order[at] = at;
    polish_order(&plain, order, true, NULL, NULL);
    uint32_t length = time_order(&plain, order, true);
    DepGraph overlapped = graph_of_full_trip(function, body, mask, GRAPH_PIPELINED);
    uint32_t bound = interval_bound(&overlapped, false);
    return length >= bound + LEAST_SAVED_CYCLES && 100 * (length - bound) >= LEAST_SAVED_PERCENT * length;
}

/* The inner loops of nests tend to be short, and would not repay the longer way in and out. */
static bool is_candidate(Function *function, Block *body, HardwareLoop loop) {
    const CodeOptions *options = &function->options;
    if (options->level < 2 || !options->pipeliner || function->optimise_size || function->is_excerpt || !loop.start ||
        !loop.end || loop.end->block != body || !body->loop || body->loop->parent || !loop_is_one_block(body->loop) ||
        loop.start->op != OP_LOOP_START || loop.start->block != loop_preheader(body->loop) || body->has_exact_trips ||
        body->expected_trips < FEWEST_TRIPS)
        return false;
    LoopHints hints = loop_record(function, body->loop)->hints;
    uint32_t length = 0;
    EACH_INSN (insn, body)
        if (++length > LONGEST_BODY || (is_barrier(function, insn) && !insn_is(insn, IS_TERMINATOR))) return false;
    return !hints.no_pipelining && !hints.only_forced &&
           loop_record(function, body->loop)->version != VERSION_OVERLAPPING;
}

static void rename_registers(Function *function, Insn *insn, const Map *renamed) {
    EACH_REGISTER (operand, insn)
        if (map_get(renamed, operand->reg)) operand->reg = map_get(renamed, operand->reg);
    for (uint32_t at = 0; at < insn->result_count; at++)
        if (operand_is_virtual(&insn->operands[at])) insn_set_result(function, insn, at, insn->operands[at].reg);
}

/* The copy keeps the old registers, which are all that later code knows. */
static void copy_trip(Function *function, Block *body, Block *last, Map *renamed) {
    EACH_INSN (insn, body)
        EACH_VIRTUAL_DEF (def, insn)
            *map_at(function->scratch, renamed, def->reg) = reg_create_like(function, def->reg);
    for (Insn *insn = body->first; !insn_is(insn, IS_TERMINATOR); insn = insn->next) {
        Insn *copy = insn_clone(function, insn);
        insn_insert(last, NULL, copy);
        rename_registers(function, copy, &(Map){0});
        rename_registers(function, insn, renamed);
        if (insn->op == OP_PHI) *phi_input(copy, body) = *phi_input(insn, body);
    }
}

static void drop_mask(Function *function, const Block *body, const Insn *mask) {
    EACH_INSN (insn, body) {
        if (!is_under(function, insn, mask)) continue;
        if (insn->op == MVE_VPSEL) insn_replace(function, insn, insn_input(insn, 0));
        else insn_remove_operand(insn, insn_mask(insn));
    }
}

static Reg build_word_with(Builder *builder, Opcode op, const Operand *inputs, uint32_t count) {
    Operand operands[MAX_LISTED_OPERANDS] = {operand_def(reg_create_in_class(builder->function, CLASS_WORD))};
    memcpy(operands + 1, inputs, count * sizeof *inputs);
    Insn *insn = target_insn(builder->function, op, operands, count + 1);
    insn->location = builder->location;
    insn_insert(builder->block, builder->position, insn);
    return insn_result(insn);
}

/* Gives the loop one trip less, which may leave none. Returns the new count. */
static Reg start_with_test(Function *function, Insn *start, Block *body, Block *last) {
    Block *guard = start->block;
    cfg_split_edge(function, guard, body);
    Builder builder = builder_at_end(function, guard);
    builder.location = start->location;
    Reg count = build_word_with(&builder, ADD_IMMEDIATE, OPERANDS(start->operands[0], operand_immediate(-1)));
    build_insn(&builder, OP_LOOP_TEST,
               OPERANDS(operand_use(count), start->operands[1], start->operands[2], operand_block(last),
                        operand_def(LR), operand_def(FLAGS)));
    insn_remove(start);
    return count;
}

bool thumb_peel_tail(Function *function, Insn *marker, HardwareLoop loop, unsigned lanes) {
    Block *body = marker->block;
    Reg mask = insn_input(marker, 1);
    Insn *after_marker = marker->next;
    insn_remove(marker);
    if (reg_def(function, mask)->block != body || !is_candidate(function, body, loop) ||
        !gains_by_pipelining(function, body, reg_def(function, mask))) {
        insn_insert(body, after_marker, marker);
        return false;
    }
    loop_record(function, body->loop)->why_not_tail_masked = "its last trip is peeled, so that the others can overlap";
    Block *last = block_create(function), *exit = body->last->operands[0].block;
    Map renamed = {0};
    copy_trip(function, body, last, &renamed);
    drop_mask(function, body, reg_def(function, map_get(&renamed, mask)));
    build_jump(&(Builder){.function = function, .block = last, .location = body->last->location}, exit);
    block_rename_predecessor(exit, body, last);
    body->last->operands[0].block = last;
    Reg count = start_with_test(function, loop.start, body, last);
    Builder builder = builder_before(function, block_terminator(reg_def(function, count)->block));
    Operand shift = operand_immediate(shifted(SHIFT_LSL, trailing_zeros(lanes)));
    Reg left = build_word_with(&builder, t2SUBrs, OPERANDS(marker->operands[0], operand_use(count), shift));
    const Insn *old = insn_clone(function, reg_def(function, mask));
    EACH_INSN (insn, last)
        if (makes_mask(insn, old)) insn->operands[1] = operand_use(left);
    return true;
}
