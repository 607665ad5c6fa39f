/* Reaches the far parts of a large frame through a register that is idle, and that neighbouring accesses share.
 * Where none is idle, the encoder borrows one for the access. */
#include "analysis/unit_liveness.h"
#include "targets/thumb/thumb.h"

enum { LOOK_AHEAD = 64 };

/* A register that lies `offset` above `base`. */
typedef struct {
    Reg reg, base;
    int64_t offset;
} Window;

typedef struct {
    Insn *insn;
    UnitSet live; /* before it */
} FarAccess;
typedef VECTOR(FarAccess) FarAccessVector;

static const ImmediateRange *reach_of(const Insn *access) {
    return &access->info->operands[access->info->offset].range;
}

static bool is_far(const Insn *insn) {
    return insn_is(insn, TAKES_SLOT) && insn_accesses_memory(insn) && !range_holds(reach_of(insn), access_offset(insn));
}

uint32_t thumb_free_registers(const Function *function) {
    const Frame *frame = &function->frame;
    uint32_t usable = 0xf << R0 | 1 << R12;
    EACH (saved, frame->saved)
        if (saved.reg <= LR) usable |= 1u << saved.reg;
    if (frame->has_record || frame->spares_frame_pointer) usable &= ~(1u << function->machine->frame_pointer);
    return frame->is_dynamic ? usable & ~(1u << thumb_target.frame_base) : usable;
}

/* The last comes first. */
static FarAccessVector find_far_accesses(const Function *function, const Block *block, const UnitSet *live_in) {
    FarAccessVector found = {0};
    UnitSet live = units_live_out(live_in, block);
    for (Reg reg = R0 + 4; insn_is(block->last, LEAVES_FUNCTION) && reg <= LR; reg++)
        if (reg != R12) units_add(&live, &thumb_target, reg);
    EACH_INSN_REVERSED (insn, block) {
        units_step_back(&live, &thumb_target, insn);
        if (is_far(insn)) PUSH(function->scratch, found, (FarAccess){insn, live});
    }
    return found;
}

static bool spoils(const Insn *insn, Reg reg) {
    return insn_writes_part_of(&thumb_target, insn, reg) || insn_is_assembly(insn) ||
           (insn_is(insn, IS_CALL) && !thumb_registers[reg].is_callee_saved);
}

/* The idle register that stays so for longest, or 0. */
static Reg idlest_register(const FarAccess *access, uint32_t usable) {
    Reg best = 0;
    unsigned longest = 0;
    for (Reg reg = R0; reg <= LR; reg++) {
        if (!(usable >> reg & 1) || units_touch(&access->live, &thumb_target, reg)) continue;
        unsigned length = 1;
        for (const Insn *insn = access->insn; insn && length < LOOK_AHEAD && !spoils(insn, reg); insn = insn->next)
            length++;
        if (length > longest) best = reg, longest = length;
    }
    return best;
}

static void reach(Function *function, const FarAccess *far, uint32_t usable, Window *window) {
    Insn *access = far->insn;
    Operand *base = &access->operands[access->info->base], *offset = &access->operands[access->info->offset];
    if (!window->reg || window->base != base->reg || !range_holds(reach_of(access), offset->value - window->offset)) {
        Reg idle = idlest_register(far, usable);
        if (!idle) return;
        /* A round number takes one instruction. */
        int64_t span = INT64_C(1) << (bit_length(reach_of(access)->maximum) - 1),
                odd = offset->value & (int64_t)low_mask(reach_of(access)->shift);
        *window = (Window){idle, base->reg, (offset->value & -span) + odd};
        insn_insert(
            access->block, access,
            target_insn(function, ADD_IMMEDIATE,
                        OPERANDS(operand_def(idle), operand_use(base->reg), operand_immediate(window->offset))));
    }
    base->reg = window->reg;
    offset->index = (uint32_t)window->offset;
    offset->value -= window->offset;
}

void thumb_reach_far_slots(Function *function) {
    bool has_far = false;
    EACH_FUNCTION_INSN (insn, function) has_far |= is_far(insn);
    if (!has_far) return;
    const UnitSet *live_in = find_live_units(function);
    uint32_t usable = thumb_free_registers(function);
    EACH (block, function->blocks) {
        FarAccessVector waiting = find_far_accesses(function, block, live_in);
        Window window = {0};
        EACH_INSN (insn, block) {
            if (waiting.count && LAST(waiting).insn == insn) reach(function, &POP(waiting), usable, &window);
            if (window.reg && (spoils(insn, window.reg) || insn_writes_part_of(&thumb_target, insn, window.base)))
                window.reg = 0;
        }
    }
}
