/* Schedules allocated code, and forms packets where the target has them. */
#include "sched/list/compact.h"
#include "sched/list/list.h"
#include "sched/list/polish.h"
#include "sched/passes.h"

/* An instruction that reads what an earlier one of its packet writes must say so. */
static void mark_new_operands(const Target *target, Insn *insn) {
    for (const Insn *member = insn; member->flags & INSN_JOINS;) {
        member = member->previous;
        EACH_DEF (def, member)
            EACH_USE (use, insn)
                if (!(use->flags & OPERAND_PASSED) && registers_overlap(target, def->reg, use->reg))
                    use->flags |= OPERAND_NEW;
    }
}

static void schedule_run(Function *function, Insn *first, const Insn *end, GraphKind kind) {
    DepGraph graph = graph_build(function, first, end, kind);
    /* The order from before allocation, or a kernel's, is kept unless another is faster. */
    ListProblem problem = list_prepare(&graph);
    ListSchedule best = list_solve(&problem, IN_ORDER);
    bool is_polished = polish_applies(&graph);
    if (is_polished) best.length = time_order(&graph, best.order, kind == GRAPH_LOOP);
    static const uint32_t windows[] = {6, ANY_ORDER};
    for (size_t at = 0; function->options.level && graph.count > 2 && at < COUNT_OF(windows); at++) {
        if ((!is_polished && best.length <= problem.least_length) || (at && windows[at - 1] >= graph.count)) break;
        ListSchedule other = list_solve(&problem, windows[at]);
        if (is_polished) other.length = time_order(&graph, other.order, kind == GRAPH_LOOP);
        if (other.length < best.length) best = other;
    }
    if (is_polished) polish_order(&graph, best.order, kind == GRAPH_LOOP, NULL, NULL);
    if (function->options.level && target_of(function)->issue.packet_bytes) compact_schedule(&graph, kind, &best);
    list_apply(&graph, &best);
    for (uint32_t at = 1; target_of(function)->issue.has_packets && at < graph.count; at++) {
        if (best.cycle[best.order[at]] != best.cycle[best.order[at - 1]]) continue;
        graph.nodes[best.order[at]].insn->flags |= INSN_JOINS;
        mark_new_operands(target_of(function), graph.nodes[best.order[at]].insn);
    }
}

static bool takes_no_code(const Insn *insn) { return insn->op == OP_FALL || insn->op == OP_UNREACHABLE; }

static void schedule_block(Function *function, Block *block) {
    const Insn *terminator = block_terminator(block);
    bool repeats =
        terminator->count && terminator->operands[0].kind == OPERAND_BLOCK && terminator->operands[0].block == block;
    for (Insn *first = block->first->op == OP_ENTRY ? block->first->next : block->first, *end;
         first && !takes_no_code(first); first = end) {
        end = first;
        for (uint32_t count = 0; end && !takes_no_code(end) && count < MAX_GRAPH_NODES; count++) end = end->next;
        bool is_whole = first == block->first && (!end || takes_no_code(end));
        Arena before = *function->scratch;
        schedule_run(function, first, end, repeats && is_whole ? GRAPH_LOOP : GRAPH_STRAIGHT);
        arena_rewind(function->scratch, before);
    }
}

void schedule_block_again(Function *function, Block *block) {
    EACH_INSN (insn, block) {
        insn->flags &= ~INSN_JOINS;
        EACH_USE (use, insn) use->flags &= ~OPERAND_NEW;
    }
    schedule_block(function, block);
}

void schedule_after_allocation(Function *function) {
    if (function->options.level || target_of(function)->issue.has_packets)
        EACH (block, function->blocks) schedule_block(function, block);
}
