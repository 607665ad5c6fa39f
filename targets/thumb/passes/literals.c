/* Literal pools. Loading a word that lies in the code takes six bytes, or two if it is there already, where `movw` and
 * `movt` take eight. A pool follows a block that nothing falls out of, and lies after the loads that read it. */
#include "layout/relax.h"
#include "targets/thumb/thumb.h"

/* The reaches allow for the program counter's lead and its rounding. */
enum { NARROW_REACH = 1020, WIDE_REACH = 4092, WORD_BYTES = 4, PAIR_BYTES = 8, INLINE_BYTES = 12 };

static uint32_t reach_of(const Insn *load) { return is_low_register(insn_result(load)) ? NARROW_REACH : WIDE_REACH; }

static bool may_be_pooled(const Function *function, const Insn *insn) {
    if (insn->op != MOVE_WORD) return false;
    const Operand *value = &insn->operands[1];
    return value->kind == OPERAND_IMMEDIATE ||
           (value->kind == OPERAND_SYMBOL && !module_symbol(function->module, value->index)->specifier);
}

static bool is_pooled(const Insn *insn) { return insn->op == MOVE_WORD && insn->flags & INSN_POOLED; }

static uint64_t key_of_literal(const Insn *load) {
    const Operand *value = &load->operands[1];
    return key_of_pair(value->kind == OPERAND_SYMBOL ? value->index : 0, (uint32_t)value->value);
}

static bool reaches(const Extents *extents, const Insn *load, uint32_t pool_end) {
    return pool_end - insn_table_get(&extents->offsets, load) <= reach_of(load);
}

/* A load into a high register is wide, and gains only by sharing its word. */
static void build_pool(Function *function, Block *block, InsnVector loads, const Extents *extents) {
    uint32_t end = extents->blocks[block->id].end;
    Map savings = {0}, numbers = {0};
    EACH (load, loads)
        if (reaches(extents, load, end))
            *map_at(function->scratch, &savings, key_of_literal(load)) +=
                (function->machine->features & FEATURE_NO_MOVT ? INLINE_BYTES : PAIR_BYTES) -
                (is_low_register(insn_result(load)) ? 2 : 4);
    EACH (load, loads) {
        if (!reaches(extents, load, end) || map_get(&savings, key_of_literal(load)) <= WORD_BYTES) continue;
        uint64_t *number = map_at(function->scratch, &numbers, key_of_literal(load));
        if (!*number) {
            PUSH(function->arena, block->literals, load->operands[1]);
            *number = block->literals.count;
        }
        load->flags |= INSN_POOLED;
        insn_add_operand(function, load, operand_immediate(key_of_pair(block->id, *number - 1)));
    }
}

static uint32_t next_gap(const Function *function, uint32_t order) {
    while (order + 1 < function->blocks.count && function->blocks.items[order]->last->op == OP_FALL) order++;
    return order;
}

/* Each pool is put off for as long as the first load that waits for it allows. The offsets are those of the code
 * without pools, which is longer. */
void thumb_pool_literals(Function *function) {
    bool is_wanted =
        (function->optimise_size && function->options.level) || function->machine->features & FEATURE_NO_MOVT;
    if (!is_wanted || function->machine->is_execute_only || function->frame.is_naked) return;
    Extents extents = measure_code(function);
    Block **blocks = function->blocks.items;
    InsnVector waiting = {0};
    for (uint32_t at = 0; at < function->blocks.count; at++) {
        EACH_INSN (insn, blocks[at])
            if (may_be_pooled(function, insn)) PUSH(function->scratch, waiting, insn);
        if (!waiting.count || blocks[at]->last->op == OP_FALL) continue;
        if (at + 1 < function->blocks.count && extents.blocks[blocks[next_gap(function, at + 1)]->id].end -
                                                       insn_table_get(&extents.offsets, waiting.items[0]) <=
                                                   NARROW_REACH)
            continue;
        build_pool(function, blocks[at], waiting, &extents);
        waiting.count = 0;
    }
}

void thumb_move_literals(Function *function, Block *from, Block *to) {
    if (!from->literals.count) return;
    SWAP(from->literals, to->literals);
    EACH_FUNCTION_INSN (insn, function)
        if (is_pooled(insn) && insn->operands[2].value >> 32 == from->id)
            insn->operands[2].value = (int64_t)key_of_pair(to->id, (uint32_t)insn->operands[2].value);
}

bool thumb_settle_literals(Function *function) {
    Extents extents = {0};
    bool changed = false;
    EACH_FUNCTION_INSN (insn, function) {
        if (!is_pooled(insn)) continue;
        if (!extents.blocks) extents = measure_code(function);
        uint64_t literal = insn->operands[2].value;
        if (reaches(&extents, insn, extents.blocks[literal >> 32].end + WORD_BYTES * ((uint32_t)literal + 1))) continue;
        insn->flags &= ~INSN_POOLED;
        changed = true;
    }
    return changed;
}
