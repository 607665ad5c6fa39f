/* Allocation gives short-lived values the same few registers, which orders instructions that need no order. Where
 * other registers lie idle and that would shorten a block of a loop, the values move there. */
#include "targets/hexagon/passes/renaming.h"

#include "analysis/unit_liveness.h"
#include "sched/list/list.h"
#include "targets/hexagon/hexagon.h"

enum { LONGEST_BLOCK = 96 };

static bool is_live_out(const UnitSet *live_in, const Block *block, Reg reg) {
    EACH (successor, block->successors)
        if (units_touch(&live_in[successor->id], &hexagon_target, reg)) return true;
    return hexagon_registers[reg].is_callee_saved && !block->successors.count;
}

bool hexagon_find_lifetime(const UnitSet *live_in, Insn *writer, Lifetime *life) {
    if (writer->result_count != 1 || insn_is_generic(writer) || is_fence(writer) || is_hvx(writer)) return false;
    Reg reg = life->reg = insn_result(writer);
    if (!writer->operands[0].stamp || (reg >= R28 && (reg < P0 || reg >= P0 + PREDICATES))) return false;
    life->operands[life->count++] = writer->operands;
    EACH_USE (use, writer)
        if (use->tied) return false;
    unsigned steps = 0;
    for (Insn *insn = writer->next; insn; insn = insn->next) {
        if (is_fence(insn) || is_hvx(insn) || insn->flags & INSN_ON_EDGE || steps++ == LONGEST_LIFETIME) return false;
        EACH_REGISTER (operand, insn) {
            units_add(&life->taken, &hexagon_target, operand->reg);
            if (operand_is_def(operand) || !registers_overlap(&hexagon_target, operand->reg, reg)) continue;
            if (operand->reg != reg || operand->tied || !operand->stamp || life->count == LONGEST_LIFETIME ||
                insn_is(insn, LEAVES_FUNCTION))
                return false;
            life->operands[life->count++] = operand;
        }
        if (hexagon_writes(insn, reg)) return true;
    }
    return !is_live_out(live_in, writer->block, reg);
}

Reg hexagon_find_idle_register(const Lifetime *life) {
    Reg first = life->reg >= P0 ? P0 : R0, end = life->reg >= P0 ? P0 + PREDICATES : R0 + SCRATCH_WORDS;
    for (Reg reg = first; reg < end; reg++)
        if (!units_touch(&life->taken, &hexagon_target, reg)) return reg;
    return 0;
}

void hexagon_rename_lifetime(const Lifetime *life, Reg reg) {
    for (uint32_t at = 0; at < life->count; at++) life->operands[at]->reg = reg;
}

static uint32_t length_of(Function *function, Block *block) {
    Insn *end = block->last->op == OP_FALL ? block->last : NULL;
    DepGraph graph = graph_build(function, block->first, end, GRAPH_STRAIGHT);
    return list_schedule(&graph, ANY_ORDER).length;
}

static void rename_in_block(Function *function, const UnitSet *live_in, Block *block) {
    UnitSet taken = live_in[block->id], written = {0}, rewritten = {0};
    uint32_t count = 0, before = 0;
    EACH_INSN (insn, block) {
        if (count++ == LONGEST_BLOCK || insn->op == OP_RECEIVE) return;
        EACH_REGISTER (operand, insn) units_add(&taken, &hexagon_target, operand->reg);
        EACH_DEF (def, insn) {
            bool is_shared = units_touch(&written, &hexagon_target, def->reg) ||
                             units_touch(&live_in[block->id], &hexagon_target, def->reg);
            units_add(is_shared ? &rewritten : &written, &hexagon_target, def->reg);
        }
    }
    EACH (successor, block->successors) units_merge(&taken, &live_in[successor->id]);
    VECTOR(Lifetime) renamed = {0};
    EACH_INSN (insn, block) {
        Lifetime life = {.taken = taken};
        if (!hexagon_find_lifetime(live_in, insn, &life) || !units_touch(&rewritten, &hexagon_target, life.reg))
            continue;
        Reg idle = hexagon_find_idle_register(&life);
        if (!idle) continue;
        if (!renamed.count) before = length_of(function, block);
        hexagon_rename_lifetime(&life, idle);
        units_add(&taken, &hexagon_target, idle);
        PUSH(function->scratch, renamed, life);
    }
    if (renamed.count && length_of(function, block) >= before)
        EACH_POINTER (life, renamed) hexagon_rename_lifetime(life, life->reg);
}

void hexagon_rename_temporaries(Function *function) {
    if (!function->loops.count || function->minimise_size) return;
    const UnitSet *live_in = find_live_units(function);
    EACH (block, function->blocks)
        if (block->loop && !block->kernel.stages) rename_in_block(function, live_in, block);
}
