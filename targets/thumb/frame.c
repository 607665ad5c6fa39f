/* Prologues and epilogues: room for saved arguments, any frame record, core registers, floating registers, then the body. */
#include "targets/thumb/thumb.h"

typedef struct {
    uint32_t record, core; /* a bit for each register, from R0; the two of a record are pushed first, to lie together */
    uint32_t doubles;      /* this many from D8 */
    uint32_t body_size;
} Saves;

enum {
    FIRST_SAVED_DOUBLE = D0 + 8,
    SCRATCH = R0 + 4, /* for realigning, since few instructions take SP */
    LR_BIT = 1 << (LR - R0),
    CODE_BIT = 1 << (R12 - R0), /* authenticates the return address */
    ARGUMENT_BITS = 0x000f,
    CALLEE_SAVED_BITS = 0x0ff0
};

static Saves plan_saves(const Function *function, const FramePlan *plan) {
    Saves saves = {.body_size = plan->body_size};
    for (Reg reg = R0 + 4; reg < R12; reg++)
        saves.core |= (uint32_t)units_touch(&plan->written, &thumb_target, reg) << (reg - R0);
    for (Reg reg = FIRST_SAVED_DOUBLE; reg < D0 + 16; reg++)
        if (units_touch(&plan->written, &thumb_target, reg)) saves.doubles = reg - FIRST_SAVED_DOUBLE + 1;
    if (function->frame.align) saves.core |= 1 << (SCRATCH - R0);
    /* With LR in the list, the pop is also the return. */
    if (saves.core || plan->has_calls || units_touch(&plan->written, &thumb_target, LR)) saves.core |= LR_BIT;
    if (function->frame.has_record) saves.record = LR_BIT | 1 << (function->machine->frame_pointer - R0);
    if (function->safeguards.signing == SIGN_ALWAYS || (function->safeguards.signing && (saves.core || saves.record)))
        saves.core |= CODE_BIT | LR_BIT;
    saves.core &= ~saves.record;
    /* An odd number of words is made even, by one more register or by padding, if anything needs the stack aligned. */
    if (__builtin_parity(saves.core) == saves.body_size / 4 % 2 ||
        (!function->frame.align && !plan->has_calls && !plan->has_assembly && !saves.body_size && !saves.doubles &&
         !function->frame.is_dynamic))
        return saves;
    uint32_t spare = ~(saves.core | saves.record) & CALLEE_SAVED_BITS;
    if (function->machine->reserved) spare &= ~(1u << (function->machine->reserved - R0));
    if (spare && !saves.body_size) saves.core |= spare & -spare;
    else saves.body_size += 4;
    return saves;
}

static void move_stack_pointer(Function *function, Insn *position, int64_t bytes) {
    if (bytes)
        insn_insert(
            position->block, position,
            target_insn(function, ADD_IMMEDIATE, OPERANDS(operand_def(SP), operand_use(SP), operand_immediate(bytes))));
}

static Insn *transfer(Function *function, Insn *position, Opcode op, Reg first, uint32_t mask) {
    if (!mask) return NULL;
    Insn *insn = target_insn(function, op, NULL, 0);
    for (; mask; mask &= mask - 1)
        insn_add_operand(function, insn,
                         (op == PUSH || op == PUSH_DOUBLES ? operand_use : operand_def)(first + trailing_zeros(mask)));
    insn_insert(position->block, position, insn);
    return insn;
}

static void copy(Function *function, Insn *position, Reg to, Reg from) {
    insn_insert(position->block, position,
                insn_create(function, OP_COPY, OPERANDS(operand_def(to), operand_use(from))));
}

static void set_stack_pointer(Function *function, Insn *position, Opcode op, Reg from, int64_t constant) {
    insn_insert(
        position->block, position,
        target_insn(function, op, OPERANDS(operand_def(SCRATCH), operand_use(from), operand_immediate(constant))));
    copy(function, position, SP, SCRATCH);
}

/* From then on only the frame record is at a known distance from the caller's frame. */
static void realign(Function *function, Insn *position) {
    copy(function, position, SCRATCH, SP);
    set_stack_pointer(function, position, t2BICri, SCRATCH, function->frame.align - 1);
    function->frame.anchor = function->machine->frame_pointer;
    function->frame.anchor_depth = function->frame.argument_save_size + 8;
}

/* Where size counts, a few idle registers below the saved ones move the stack pointer for nothing. They are the highest that do. */
static uint32_t fillers(const Function *function, Saves saves, const Insn *exit) {
    uint32_t words = saves.body_size / 4, idle = ARGUMENT_BITS;
    if (!function->optimise_size || !saves.core || saves.doubles || function->frame.align ||
        function->frame.is_dynamic || words > (function->minimise_size ? 4 : 2))
        return 0;
    if (exit)
        EACH_USE (use, exit) idle &= use->reg < S0 ? ~(1u << (use->reg - R0)) : ~0u;
    while ((uint32_t)__builtin_popcount(idle) > words) idle &= idle - 1;
    return (uint32_t)__builtin_popcount(idle) == words ? idle : 0;
}

static bool has_work_after_frame(const Function *function) {
    return function->frame.is_signed || function->safeguards.is_secure_entry || function->safeguards.zeroing;
}

/* Safeguards that keep something above the frame make their own room, in the place of that for arguments. */
static int64_t room_for_arguments(const Function *function) {
    return function->frame.argument_save_size - thumb_bytes_above_frame(function);
}

static void build_epilogue(Function *function, Insn *exit, Saves saves) {
    int64_t below_record = 4 * __builtin_popcount(saves.core) + 8 * saves.doubles + saves.body_size;
    if (function->frame.align)
        set_stack_pointer(function, exit, ADD_IMMEDIATE, function->machine->frame_pointer, -below_record);
    uint32_t filling = fillers(function, saves, exit);
    saves.core |= filling;
    if (!filling) move_stack_pointer(function, exit, saves.body_size);
    transfer(function, exit, POP_DOUBLES, FIRST_SAVED_DOUBLE, low_mask(saves.doubles));
    if (saves.record) {
        transfer(function, exit, POP, R0, saves.core);
        saves.core = saves.record;
    }
    if (function->frame.is_signed) insn_add_operand(function, exit, operand_use(R12));
    if (exit->op != OP_RETURN || !saves.core || function->frame.argument_save_size || has_work_after_frame(function)) {
        transfer(function, exit, POP, R0, saves.core);
        move_stack_pointer(function, exit, room_for_arguments(function));
        if (exit->op == OP_RETURN) insn_add_operand(function, exit, operand_use(LR));
        return;
    }
    Insn *pop = transfer(function, exit, POP_RETURN, R0, saves.core ^ LR_BIT ^ 1 << (PC - R0));
    EACH_USE (result, exit) insn_add_operand(function, pop, *result);
    insn_remove(exit);
}

static void push(Function *function, Insn *position, Opcode op, Reg first, uint32_t mask, uint32_t filling) {
    Frame *frame = &function->frame;
    transfer(function, position, op, first, mask | filling);
    for (unsigned at = bit_length(mask); at-- > 0;)
        if (mask >> at & 1)
            PUSH(function->arena, frame->saved,
                 (SavedRegister){first + at, frame->anchor_depth += op == PUSH ? 4 : 8,
                                 first + at == R12 ? "RA_AUTH_CODE" : NULL});
}

uint32_t thumb_build_frame(Function *function, const FramePlan *plan) {
    Frame *frame = &function->frame;
    Saves saves = plan_saves(function, plan);
    Insn *start = plan->start;
    frame->is_signed = saves.core & CODE_BIT;
    frame->argument_save_size += thumb_bytes_above_frame(function);
    frame->lent_bytes = MAX(frame->lent_bytes, thumb_bytes_below_frame(function));
    move_stack_pointer(function, start, -room_for_arguments(function));
    frame->anchor = frame->is_dynamic ? thumb_target.frame_base : SP;
    frame->anchor_depth = frame->argument_save_size;
    push(function, start, PUSH, R0, saves.record, 0);
    if (saves.record) copy(function, start, function->machine->frame_pointer, SP);
    uint32_t filling = fillers(function, saves, NULL);
    push(function, start, PUSH, R0, saves.core, filling);
    push(function, start, PUSH_DOUBLES, FIRST_SAVED_DOUBLE, low_mask(saves.doubles), 0);
    if (!filling) move_stack_pointer(function, start, -(int64_t)saves.body_size);
    frame->anchor_depth += saves.body_size;
    uint32_t size = frame->anchor_depth - frame->argument_save_size;
    if (frame->align) realign(function, start);
    EACH (exit, plan->exits) build_epilogue(function, exit, saves);
    return size;
}

void thumb_step_frame(const Function *function, const Insn *insn, FrameState *state) {
    (void)function;
    if (insn->op == VERBATIM) state->depth += insn->operands[1].value;
    int sign = (insn->op == PUSH || insn->op == PUSH_DOUBLES) - (insn->op == POP || insn->op == POP_DOUBLES);
    EACH_WHERE (listed, insn, sign && listed->kind == OPERAND_REG && listed->reg != SP)
        state->depth += sign * 4 * thumb_registers[listed->reg].unit_count;
}
