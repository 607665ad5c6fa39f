/* Prologues and epilogues. Only a function that calls, or moves the stack pointer, links a frame record. */
#include "targets/hexagon/hexagon.h"

enum { FRAME_RECORD_BYTES = 8, ALLOCFRAME_LIMIT = 16376 };

static void insert_before(Insn *position, Insn *insn) { insn_insert(position->block, position, insn); }

static void move_stack_pointer(Function *function, Insn *position, int64_t bytes) {
    if (bytes)
        insert_before(position, target_insn(function, A2_addi,
                                            OPERANDS(operand_def(R29), operand_use(R29), operand_immediate(bytes))));
}

/* Saves or restores by pairs, just above the body. Returns the offset after the last. */
static uint32_t transfer_saved(Function *function, const FramePlan *plan, Insn *position, bool saves) {
    uint32_t offset = plan->body_size;
    for (Reg pair = D0; pair < D15; pair++) {
        if (!hexagon_registers[pair].is_callee_saved || !units_touch(&plan->written, &hexagon_target, pair)) continue;
        if (position) {
            Insn *access = target_slot_access(function, saves, pair, function->frame.slots.count, offset);
            access->operands[access->info->base] = operand_use(R29);
            insert_before(position, access);
        }
        offset += 8;
    }
    return offset;
}

static void unlink_frame(Function *function, Insn *exit) {
    Insn *unlink = target_insn(function, exit->op == OP_RETURN ? L4_return : L2_deallocframe,
                               OPERANDS(operand_def(D15), operand_use(R30)));
    insert_before(exit, unlink);
    if (exit->op != OP_RETURN) return;
    EACH_USE (result, exit) insn_add_operand(function, unlink, *result);
    insn_remove(exit);
}

uint32_t hexagon_build_frame(Function *function, const FramePlan *plan) {
    uint32_t size = transfer_saved(function, plan, NULL, true);
    bool links = plan->has_calls || units_touch(&plan->written, &hexagon_target, R31) || function->frame.is_dynamic;
    uint32_t with_record = links && size <= ALLOCFRAME_LIMIT ? size : 0;
    Insn *start = function->blocks.items[0]->first->next;
    if (links)
        insert_before(start, target_insn(function, S2_allocframe,
                                         OPERANDS(operand_def(R29), operand_use(R29), operand_immediate(with_record))));
    move_stack_pointer(function, start, (int64_t)with_record - size);
    transfer_saved(function, plan, start, true);
    EACH (block, function->blocks)
        if (insn_is(block->last, LEAVES_FUNCTION)) {
            transfer_saved(function, plan, block->last, false);
            if (links) unlink_frame(function, block->last);
            else move_stack_pointer(function, block->last, size);
        }
    return size + (links ? FRAME_RECORD_BYTES : 0);
}
