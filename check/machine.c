/* The machine checker's rules that hold on every target. */
#include "check/machine.h"
#include "analysis/unit_liveness.h"
#include "ir/print.h"
#include "machine/target.h"

static void require(const Function *function, const Insn *insn, bool holds, const char *breach) {
    REQUIRE(function, holds, "machine check: %s: '%s'", breach, insn_text(function, insn));
}

/* The encoder reaches any offset into the frame. */
static bool is_frame_offset(const Function *function, const Insn *insn, int index) {
    const Target *target = target_of(function);
    if (!insn_is(insn, TAKES_SLOT) || index != insn->info->offset || insn_guard(insn)) return false;
    Reg base = insn->operands[insn->info->base].reg;
    return base == target->stack_pointer || base == target->frame_base || base == function->machine->frame_pointer ||
           insn_result(insn) == target->stack_pointer;
}

static void check_operand(const Function *function, const Insn *insn, int index) {
    const Target *target = target_of(function);
    const OperandInfo *info = &insn->info->operands[index];
    const Operand *operand = &insn->operands[index];
    if (info->role != EXPECTS_IMMEDIATE) {
        require(function, insn, operand->kind == OPERAND_REG, "a register is missing");
        require(function, insn,
                info->role == EXPECTS_CONDITION ||
                    target->registers[operand->reg].register_class == info->register_class,
                "wrong register class");
        require(function, insn, operand->tied == info->tied, "a tie is lost");
        require(function, insn, operand->reg >= 32 || !(info->barred >> operand->reg & 1),
                "it cannot take that register");
    } else if (operand->kind != OPERAND_IMMEDIATE) {
        require(function, insn,
                info->range.extendable && (operand->kind == OPERAND_SYMBOL || operand->kind == OPERAND_TABLE),
                "an immediate is missing");
    } else if (!range_holds(&info->range, operand->value)) {
        bool is_word = operand->value >= INT32_MIN && operand->value <= UINT32_MAX;
        require(function, insn, is_word && (info->range.extendable || is_frame_offset(function, insn, index)),
                "an immediate is out of range");
    }
}

static void check_insn(const Function *function, const Insn *insn) {
    const Target *target = target_of(function);
    require(function, insn, !(insn->info->features & ~function->machine->features), "the CPU lacks this instruction");
    require(function, insn, target->issue.has_packets || !(insn->flags & INSN_JOINS), "this target has no packets");
    for (int index = 0; index < insn->info->operand_count; index++) check_operand(function, insn, index);
    EACH_USE (use, insn)
        require(function, insn, !use->tied || use->reg == insn->operands[use->tied - 1].reg, "tied operands differ");
    for (uint32_t second = 1; second < insn->result_count; second++)
        for (uint32_t first = 0; first < second; first++)
            require(function, insn, !registers_overlap(target, insn->operands[first].reg, insn->operands[second].reg),
                    "two results overlap");
    if (insn_is(insn, WRITES_EARLY))
        EACH_USE (use, insn)
            for (uint32_t at = 0; at < insn->result_count; at++)
                require(function, insn,
                        use->tied == at + 1 || !registers_overlap(target, use->reg, insn->operands[at].reg),
                        "a result overlaps an input");
    if (insn->op == OP_FALL)
        require(function, insn, insn->operands[0].block->order == insn->block->order + 1,
                "it falls into another block");
}

/* Of the caller's registers at some point: those that lie in the frame on every path, and those that are changed on any. */
typedef struct {
    UnitSet kept, changed;
    bool is_reached;
} Saves;

/* What moves registers to or from memory for the frame's sake gives them no stamp. */
static bool may_serve_frame(const Insn *insn) {
    return !(insn->flags & INSN_SPILLS) && !insn_is_generic(insn) &&
           insn_is(insn, READS_MEMORY | WRITES_MEMORY | HAS_EFFECTS | LEAVES_FUNCTION);
}

static void follow_saves(const Function *function, const Insn *insn, Saves *saves) {
    const Target *target = target_of(function);
    EACH_REGISTER (operand, insn) {
        if (!target->registers[operand->reg].is_callee_saved) continue;
        bool serves_frame = !operand->stamp && may_serve_frame(insn);
        if (!operand_is_def(operand)) {
            if (serves_frame && !units_touch(&saves->changed, target, operand->reg))
                units_add(&saves->kept, target, operand->reg);
        } else if (operand->reg != function->machine->reserved || !operand->stamp) {
            EACH_UNIT (unit, target, operand->reg)
                require(function, insn, units_have(&saves->kept, unit),
                        "it writes a register of the caller's that the frame does not keep");
            (serves_frame ? units_remove : units_add)(&saves->changed, target, operand->reg);
        }
    }
    require(function, insn,
            !insn_is(insn, LEAVES_FUNCTION) || !memcmp(&saves->changed, &(UnitSet){0}, sizeof saves->changed),
            "it leaves with a register of the caller's that the frame does not restore");
}

static bool meet_saves(Saves *known, const Saves *arriving) {
    Saves met = *arriving;
    for (size_t word = 0; known->is_reached && word < COUNT_OF(met.kept.words); word++)
        met.kept.words[word] &= known->kept.words[word], met.changed.words[word] |= known->changed.words[word];
    bool is_new = !known->is_reached || memcmp(&met, known, offsetof(Saves, is_reached)) != 0;
    *known = met;
    return is_new;
}

/* A pass forwards settles all but what loops change, so few passes are needed. */
static void check_callee_saved(const Function *function) {
    Saves *entering = NEW_ARRAY(function->scratch, Saves, function->block_count);
    bool *is_waiting = NEW_ARRAY(function->scratch, bool, function->block_count);
    entering[function->blocks.items[0]->id].is_reached = is_waiting[function->blocks.items[0]->id] = true;
    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        EACH (block, function->blocks) {
            if (!is_waiting[block->id]) continue;
            Saves saves = entering[block->id];
            is_waiting[block->id] = false;
            EACH_INSN (insn, block) follow_saves(function, insn, &saves);
            EACH (next, block->successors)
                if (meet_saves(&entering[next->id], &saves))
                    is_waiting[next->id] = true, goes_on |= next->order <= block->order;
        }
    }
}

void check_machine(Function *function) {
    EACH_FUNCTION_INSN (insn, function) check_insn(function, insn);
    if (!function->frame.is_naked) check_callee_saved(function);
    target_of(function)->check(function);
}
