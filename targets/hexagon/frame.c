/* Prologues and epilogues. Only a function that calls, if just to save registers, or moves the stack pointer, links a frame record. */
#include "layout/frame_states.h"
#include "targets/hexagon/hexagon.h"

enum { FRAME_RECORD_BYTES = 8, ALLOCFRAME_LIMIT = 16376, FIRST_SAVED_PAIR = D0 + 8, SAVED_PAIRS = 6, PAIR_BYTES = 8 };

static void insert_before(Insn *position, Insn *insn) { insn_insert(position->block, position, insn); }

static void move_stack_pointer(Function *function, Insn *position, int64_t bytes) {
    if (bytes)
        insert_before(position, target_insn(function, A2_addi,
                                            OPERANDS(operand_def(R29), operand_use(R29), operand_immediate(bytes))));
}

/* The pairs lie in order from just below the frame record, as the shared routines have them. */
typedef struct {
    Reg pairs[SAVED_PAIRS]; /* the last may be a single register */
    uint32_t count;
    uint32_t size; /* with the body, but not the record */
    bool links, uses_routines;
} Saves;

/* A stub on the way to a routine would change registers, so the routines are hidden and must be near. The call itself
 * changes the return address. */
static bool may_use_routines(const Function *function) {
    const Machine *machine = function->machine;
    EACH_DEF (def, function->blocks.items[0]->first)
        if (def->reg == R31) return false;
    return function->optimise_size && !machine->has_long_calls && !machine->reserved;
}

/* The fewest saved pairs that are worth a call. */
enum { PAIRS_FOR_LEAST_SIZE = 2, PAIRS_FOR_SIZE = 3 };

static Saves plan_saves(const Function *function, const FramePlan *plan) {
    Saves saves = {.uses_routines = may_use_routines(function)};
    Reg last = 0;
    for (Reg pair = FIRST_SAVED_PAIR; pair < FIRST_SAVED_PAIR + SAVED_PAIRS; pair++)
        if (units_touch(&plan->written, &hexagon_target, pair)) last = pair;
    saves.uses_routines &=
        last + 1 >= FIRST_SAVED_PAIR + (Reg)(function->minimise_size ? PAIRS_FOR_LEAST_SIZE : PAIRS_FOR_SIZE);
    for (Reg pair = FIRST_SAVED_PAIR; pair <= last; pair++)
        if (saves.uses_routines || units_touch(&plan->written, &hexagon_target, pair))
            saves.pairs[saves.count++] = pair;
    saves.size = align_up(plan->body_size, PAIR_BYTES) + PAIR_BYTES * saves.count;
    const uint8_t *halves = hexagon_registers[last].halves;
    if (last && plan->body_size % PAIR_BYTES && !saves.uses_routines &&
        !units_touch(&plan->written, &hexagon_target, halves[1]))
        saves.pairs[saves.count - 1] = halves[0], saves.size -= PAIR_BYTES;
    saves.links = plan->has_calls || units_touch(&plan->written, &hexagon_target, R31) || function->frame.is_dynamic ||
                  function->frame.has_record || function->frame.align || hexagon_vector_scratch(function) == R31 ||
                  saves.uses_routines;
    return saves;
}

/* The pairs lie above the body, and any gap that realigns it. */
static void transfer_saved(Function *function, const Saves *saves, Insn *position, bool is_store) {
    for (uint32_t at = 0; at < saves->count; at++) {
        Insn *access =
            target_slot_access(function, is_store, saves->pairs[at], function->frame.slots.count,
                               saves->size - PAIR_BYTES * at - 4 * hexagon_registers[saves->pairs[at]].unit_count);
        access->operands[access->info->base] = operand_use(function->frame.align ? R30 : R29);
        if (function->frame.align) access->operands[access->info->offset].value -= saves->size;
        insert_before(position, access);
    }
}

static Insn *go_to_routine(Function *function, const Saves *saves, Opcode op) {
    const char *name =
        arena_format(function->module->arena, "__%s_r16_through_r%u%s%s", op == CALL_SAVE ? "save" : "restore",
                     15 + 2 * saves->count, op == CALL_SAVE ? "" : "_and_deallocframe",
                     op == CALL_RESTORE ? "_before_tailcall" : "");
    Insn *insn = target_insn(function, op, NULL, 0);
    SymbolId routine = module_symbol_named(function->module, name);
    if (function->module->is_position_independent && routine >= function->module->first_own)
        module_symbol(function->module, routine)->visibility = VISIBILITY_HIDDEN;
    insn_add_operand(function, insn, operand_indexed(OPERAND_SYMBOL, routine));
    for (uint32_t at = 0; at < saves->count; at++)
        insn_add_operand(function, insn, (op == CALL_SAVE ? operand_use : operand_def)(saves->pairs[at]));
    return insn;
}

static void build_epilogue(Function *function, const Saves *saves, Insn *exit) {
    uint32_t saved_arguments = function->frame.argument_save_size;
    bool links = saves->links, returns = links && exit->op == OP_RETURN && !saved_arguments;
    if (!saves->uses_routines) transfer_saved(function, saves, exit, false);
    Insn *unlink = saves->uses_routines ? go_to_routine(function, saves, returns ? JUMP_TO_RESTORE : CALL_RESTORE)
                                        : target_insn(function, returns ? L4_return : L2_deallocframe,
                                                      OPERANDS(operand_def(D15), operand_use(R30)));
    if (links) insert_before(exit, unlink);
    move_stack_pointer(function, exit, saved_arguments + (links ? 0 : saves->size));
    if (exit->op == OP_RETURN && links && !returns) insn_add_operand(function, exit, operand_use(R31));
    if (!returns) return;
    EACH_USE (result, exit) insn_add_operand(function, unlink, *result);
    insn_remove(exit);
}

static void describe_frame(Function *function, const Saves *saves) {
    Frame *frame = &function->frame;
    frame->anchor = saves->links ? R30 : R29;
    frame->anchor_depth = frame->argument_save_size + (saves->links ? FRAME_RECORD_BYTES : 0);
    if (saves->links) PUSH(function->arena, frame->saved, (SavedRegister){R31, .depth = frame->anchor_depth - 4});
    if (saves->links) PUSH(function->arena, frame->saved, (SavedRegister){R30, .depth = frame->anchor_depth});
    uint32_t depth = frame->anchor_depth;
    for (uint32_t at = 0; at < saves->count; at++)
        for (unsigned half = hexagon_registers[saves->pairs[at]].unit_count; half-- > 0;)
            PUSH(function->arena, frame->saved,
                 (SavedRegister){R0 + hexagon_registers[saves->pairs[at]].first_unit + half, .depth = depth += 4});
}

uint32_t hexagon_build_frame(Function *function, const FramePlan *plan) {
    Saves saves = plan_saves(function, plan);
    uint32_t with_record = saves.links && saves.size <= ALLOCFRAME_LIMIT ? saves.size : 0;
    Insn *start = plan->start;
    move_stack_pointer(function, start, -(int64_t)function->frame.argument_save_size);
    if (saves.links) {
        insert_before(start, target_insn(function, S2_allocframe,
                                         OPERANDS(operand_def(R29), operand_use(R29), operand_immediate(with_record))));
    }
    describe_frame(function, &saves);
    move_stack_pointer(function, start, (int64_t)with_record - saves.size);
    if (function->frame.align)
        insert_before(start, target_insn(function, A2_andir,
                                         OPERANDS(operand_def(R29), operand_use(R29),
                                                  operand_immediate(-(int64_t)function->frame.align))));
    if (saves.uses_routines) insert_before(start, go_to_routine(function, &saves, CALL_SAVE));
    else transfer_saved(function, &saves, start, true);
    EACH (exit, plan->exits) build_epilogue(function, &saves, exit);
    return saves.size + (saves.links ? FRAME_RECORD_BYTES : 0);
}

void hexagon_step_frame(const Function *function, const Insn *insn, FrameState *state) {
    if (insn->op == S2_allocframe || insn->op == CALL_SAVE)
        state->base = R30, state->saved |= saved_among(function, D15);
    if (insn->op == L2_deallocframe || insn->op == CALL_RESTORE)
        *state = (FrameState){R29, function->frame.argument_save_size, state->saved & ~saved_among(function, D15)};
}
