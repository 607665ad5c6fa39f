/* What is settled for HVX after allocation. */
#include "targets/hexagon/hexagon.h"
#include "targets/hexagon/qfloats.h"

/* ---- The scratch register ---- */

Reg hexagon_vector_scratch(const Function *function) {
    if (!function->frame.has_vectors) return 0;
    EACH_FUNCTION_INSN (insn, function)
        if (hexagon_writes(insn, hexagon_vector_unit.scratch)) return R31;
    return hexagon_vector_unit.scratch;
}

/* What it holds: an offset from a base, or, with no base, a constant. */
typedef struct {
    Reg reg;
    bool is_set;
    Reg base;
    int64_t value;
} Scratch;

static void set_scratch(Function *function, Insn *reader, Scratch *held, Reg base, int64_t value) {
    if (held->is_set && held->base == base && held->value == value) return;
    *held = (Scratch){held->reg, true, base, value};
    Operand result = operand_def(held->reg), number = operand_immediate(value);
    insn_insert(reader->block, reader,
                base ? target_insn(function, A2_addi, OPERANDS(result, operand_use(base), number))
                     : target_insn(function, A2_tfrsi, OPERANDS(result, number)));
}

/* Neighbouring slots share one value of the register. */
static void reach_far_slot(Function *function, Insn *access, Scratch *held) {
    Operand *base = &access->operands[access->info->base], *offset = &access->operands[access->info->offset];
    const ImmediateRange *range = &access->info->operands[access->info->offset].range;
    if (range_holds(range, offset->value)) return;
    int64_t span = -2 * range->minimum,
            window = offset->value - (floor_modulo(offset->value - range->minimum, span) & -vector_bytes(function)) -
                     range->minimum;
    set_scratch(function, access, held, base->reg, window);
    base->reg = held->reg;
    offset->index = (uint32_t)window;
    offset->value -= window;
}

/* The scalar that a copy of a mask takes, or the one by which a float becomes a qfloat; or 0. */
static int32_t constant_of_copy(const Function *function, const Insn *insn) {
    enum { FLOAT_ONE = 0x3f800000, HALF_ONES = 0x3c003c00 };
    if (insn->op != OP_COPY) return 0;
    if (insn->flags & INSN_WIDENS) return insn->flags & INSN_ON_HALVES ? HALF_ONES : FLOAT_ONE;
    return -((reg_class(function, insn_result(insn)) == CLASS_MASK) !=
             (reg_class(function, insn_input(insn, 0)) == CLASS_MASK));
}

void hexagon_use_scratch(Function *function) {
    Reg scratch = hexagon_vector_scratch(function);
    if (!scratch) return;
    EACH (block, function->blocks) {
        Scratch held = {.reg = scratch};
        EACH_INSN (insn, block) {
            if (is_hvx(insn) && insn_is(insn, TAKES_SLOT)) reach_far_slot(function, insn, &held);
            if (constant_of_copy(function, insn)) {
                set_scratch(function, insn, &held, 0, constant_of_copy(function, insn));
                insn_add_operand(function, insn, operand_use(scratch));
            }
            held.is_set &= !insn_is(insn, IS_CALL);
            EACH_DEF (def, insn)
                held.is_set &= def->reg != held.base && !registers_overlap(&hexagon_target, def->reg, scratch);
        }
    }
}

/* ---- Loads that their own packet reads ---- */

static bool reads_as_new(const Insn *insn, Reg reg) {
    EACH_USE (use, insn)
        if (use->flags & OPERAND_NEW && registers_overlap(&hexagon_target, use->reg, reg)) return true;
    return false;
}

static bool is_overwritten_unread(const Insn *from, Reg reg) {
    bool is_written = false;
    for (const Insn *insn = from; insn && (!is_written || insn->flags & INSN_JOINS); insn = insn->next) {
        if (hexagon_reads(insn, reg) || insn_is(insn, IS_TERMINATOR)) return false;
        is_written |= hexagon_writes(insn, reg);
    }
    return is_written;
}

void hexagon_settle_vector_loads(Function *function) {
    if (!function->frame.has_vectors) return;
    EACH_FUNCTION_INSN (load, function) {
        if (!may_be_current(load)) continue;
        const Insn *after = load->next;
        for (; after && after->flags & INSN_JOINS; after = after->next)
            if (reads_as_new(after, insn_result(load))) load->flags |= INSN_CURRENT;
        if (load->flags & INSN_CURRENT && is_overwritten_unread(after, insn_result(load)))
            load->flags |= INSN_TEMPORARY;
    }
}
