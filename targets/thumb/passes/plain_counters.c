/* A core without low-overhead loops has had its loops pipelined as if it had them. Here each count becomes a value like any other,
 * which may have any register and whose step may fill a stall. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "targets/thumb/thumb.h"

static void jump_if(Function *function, Insn *branch, Operand target, unsigned condition) {
    insn_rewrite(function, branch, OP_JUMP, OPERANDS(target, operand_guard(FLAGS, condition)));
}

static Reg replace_start(Function *function, Insn *start) {
    Reg count = reg_create_in_class(function, CLASS_WORD);
    insert_before(start, insn_create(function, OP_COPY, OPERANDS(operand_def(count), start->operands[0])));
    if (start->op == OP_LOOP_START) {
        insn_remove(start);
        return count;
    }
    insert_before(start, target_insn(function, t2CMPri, OPERANDS(operand_use(count), operand_immediate(0))));
    jump_if(function, start, start->operands[3], IF_EQ);
    return count;
}

static void replace_end(Function *function, Insn *end, Reg count) {
    Block *header = end->operands[0].block;
    Reg left = reg_create_in_class(function, CLASS_WORD), next = reg_create_in_class(function, CLASS_WORD);
    Insn *counter = phi_create(function, header, left);
    EACH (predecessor, header->predecessors)
        phi_add(function, counter, predecessor == end->block ? next : count, predecessor);
    insert_before(end, target_insn(function, SUBS_CONSTANT,
                                   OPERANDS(operand_def(next), operand_use(left), operand_immediate(1))));
    jump_if(function, end, end->operands[0], IF_NE);
    if (record_around(end)) record_around(end)->why_no_form = "the CPU has no hardware loops";
}

void thumb_count_in_registers(Function *function) {
    if (!function->machine->emulates_loops || !function->hardware_loop_count) return;
    const HardwareLoop *loops = find_hardware_loops(function);
    for (const HardwareLoop *loop = loops; loop < loops + function->hardware_loop_count; loop++) {
        Reg count = loop->start ? replace_start(function, loop->start) : 0;
        if (loop->end) replace_end(function, loop->end, count);
    }
    function->hardware_loop_count = 0;
}
