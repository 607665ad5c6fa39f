#include "regalloc/value_record.h"

#include "machine/target.h"
#include "regalloc/form_record.h"
#include "regalloc/passes.h"

static unsigned units_of(const Function *function, const Operand *operand) {
    const Target *target = target_of(function);
    return reg_is_virtual(operand->reg) ? target->classes[operand_class(function, operand)].unit_count
                                        : target->registers[operand->reg].unit_count;
}

static uint32_t new_stamp(Function *function, unsigned units) {
    IndexVector *words = &function->values->words;
    for (unsigned at = 0; at < units; at++) PUSH(function->arena, *words, words->count);
    return words->count - units;
}

static void stamp_use(const Function *function, Operand *use, const uint32_t *stamps) {
    use->stamp = stamps[use->reg] + part_index(use->part) * units_of(function, use);
}

bool is_plain_constant(const Insn *insn) {
    if (insn_is_generic(insn) || insn->result_count != 1 || insn->count != 2 || insn->flags || insn->info->lane_span ||
        insn_is(insn, READS_MEMORY | HAS_EFFECTS))
        return false;
    return insn->operands[1].kind == OPERAND_IMMEDIATE || insn->operands[1].kind == OPERAND_SYMBOL;
}

static void share_constant(Function *function, Map *constants, const Insn *insn) {
    if (!is_plain_constant(insn) || !insn->operands[0].stamp || units_of(function, insn->operands) != 1) return;
    uint64_t *first = map_at(function->scratch, constants,
                             hash_mix(key_of_pair(insn->op, insn->operands[1].index), insn->operands[1].value));
    if (!*first) *first = (uintptr_t)insn;
    const Insn *twin = (const Insn *)(uintptr_t)*first;
    if (twin->op == insn->op && operands_equal(&twin->operands[1], &insn->operands[1]))
        function->values->words.items[insn->operands[0].stamp] = twin->operands[0].stamp;
}

/* What only moves registers about makes no new value. */
static void stamp_insn(Function *function, Insn *insn, uint32_t *stamps, const uint32_t *counters) {
    const Target *target = target_of(function);
    bool counts = insn->op == OP_LOOP_START || insn->op == OP_LOOP_TEST || insn->op == OP_LOOP_END;
    if (insn->op != OP_PHI)
        EACH_USE (use, insn) stamp_use(function, use, stamps);
    EACH_DEF (def, insn) {
        bool is_reserved = !reg_is_virtual(def->reg) && target->registers[def->reg].is_reserved;
        def->stamp = stamps[def->reg] = is_reserved ? 0 : new_stamp(function, units_of(function, def));
    }
    uint32_t *words = function->values->words.items, next = insn->count ? insn->operands[0].stamp : 0;
    if (insn->op == OP_COPY || insn->op == OP_PAIR || insn->op == OP_JOIN || insn->op == OP_SPLIT)
        EACH_USE (use, insn)
            for (unsigned at = 0; next && at < units_of(function, use); at++, next++)
                if (use->stamp) words[next] = words[use->stamp + at];
    for (unsigned at = 0; insn->op == OP_UNDEFINED && at < units_of(function, insn->operands); at++)
        words[next + at] = ANY_VALUE;
    if (counts)
        EACH_REGISTER (operand, insn)
            if (operand->reg == target->loops.counters[insn->operands[1].value])
                operand->stamp = counters[insn->operands[2].value];
}

/* Returns the note's index, or 0 if the edge renames nothing. */
static uint32_t note_edge(Function *function, Block *from, Block *to, const uint32_t *stamps) {
    ValueRecord *record = function->values;
    EdgeNote note = {0};
    EACH_PHI (phi, to) {
        Operand *input = phi_input(phi, from);
        stamp_use(function, input, stamps);
        for (unsigned at = 0; at < units_of(function, input); at++) {
            PUSH(function->arena, note.renamed, phi->operands[0].stamp + at);
            *map_at(function->arena, &note.renames, LAST(note.renamed)) = record->words.items[input->stamp + at];
        }
    }
    if (!note.renames.count) return 0;
    PUSH(function->arena, record->edges, note);
    return record->edges.count - 1;
}

static void note_edges(Function *function, const uint32_t *stamps) {
    uint32_t *note_into = NEW_ARRAY(function->scratch, uint32_t, function->block_count);
    EACH (block, function->blocks) {
        EACH (successor, block->successors) note_into[successor->id] = note_edge(function, block, successor, stamps);
        EACH_TERMINATOR (terminator, block)
            EACH_TARGET (target, terminator) target->index = note_into[target->block->id];
    }
}

void note_values(Function *function) {
    function->values = NEW(function->arena, ValueRecord);
    new_stamp(function, 1);
    PUSH(function->arena, function->values->edges, (EdgeNote){0});
    uint32_t *stamps = NEW_ARRAY(function->arena, uint32_t, function->registers.count);
    function->values->stamps = stamps;
    uint32_t *counters = NEW_ARRAY(function->scratch, uint32_t, function->hardware_loop_count);
    for (uint32_t at = 0; at < function->hardware_loop_count; at++) counters[at] = new_stamp(function, 1);
    Map constants = {0};
    EACH_FUNCTION_INSN (insn, function)
        stamp_insn(function, insn, stamps, counters), share_constant(function, &constants, insn);
    note_edges(function, stamps);
    note_forms(function);
}

Operand operand_half(const Function *function, Operand whole, unsigned half) {
    const RegisterInfo *registers = target_of(function)->registers;
    whole.reg = registers[whole.reg].halves[half];
    if (whole.stamp) whole.stamp += half * registers[whole.reg].unit_count;
    return whole;
}

uint32_t stamp_of_halves(Function *function, const Operand *low, const Operand *high) {
    PUSH(function->arena, function->values->words, value_in(function, low, 0));
    PUSH(function->arena, function->values->words, value_in(function, high, 0));
    return function->values->words.count - 2;
}

uint32_t join_edge_notes(Function *function, uint32_t first, uint32_t second) {
    if (!first || !second) return first | second;
    PUSH(function->arena, function->values->edges, (EdgeNote){.first = first, .second = second});
    return function->values->edges.count - 1;
}

uint32_t value_before_edge(const ValueRecord *record, uint32_t edge, uint32_t value) {
    const EdgeNote *note = &record->edges.items[edge];
    if (note->first) return value_before_edge(record, note->first, value_before_edge(record, note->second, value));
    uint32_t renamed = map_get(&note->renames, value);
    return renamed ? renamed : value;
}

static void restamp(Function *function, Operand *operand, uint32_t edge) {
    IndexVector *words = &function->values->words;
    uint32_t stamp = words->count;
    bool is_renamed = false;
    for (unsigned unit = 0; unit < units_of(function, operand); unit++) {
        uint32_t value = value_in(function, operand, unit);
        PUSH(function->arena, *words, value_before_edge(function->values, edge, value));
        is_renamed |= LAST(*words) != value;
    }
    if (is_renamed) operand->stamp = stamp;
    else words->count = stamp;
}

void move_above_edge(Function *function, Insn *insn, uint32_t edge) {
    if (!edge) return;
    rewrite_begin(function, insn);
    EACH_REGISTER (operand, insn)
        if (operand->stamp) restamp(function, operand, edge);
    if (insn->form) rewrite_end(insn);
    EACH_TARGET (target, insn)
        if (insn_is(insn, IS_TERMINATOR)) target->index = join_edge_notes(function, edge, target->index);
}
