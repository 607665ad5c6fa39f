#include "lower/transfer.h"

void transfer_add(Transfer *transfer, Operand operand, ArgumentFacts facts) {
    PUSH(transfer->before.function->scratch, transfer->operands, operand);
    if (transfer->in_arguments) PUSH(transfer->before.function->arena, transfer->arguments, facts);
}

Signature *own_signature(Function *function, Insn *call) {
    Signature *signature = arena_copy(function->arena, call->signature, sizeof *signature);
    call->signature = signature;
    return signature;
}

void split_transfer(Function *function, Insn *insn, OperandSplitter split, void *context) {
    Signature *signature = insn->op == OP_CALL ? own_signature(function, insn) : &function->signature;
    Transfer transfer = {.before = builder_before(function, insn), .after = builder_before(function, insn)};
    transfer.after.position = insn->next;
    uint32_t first = insn->op == OP_ENTRY  ? 0
                     : insn->op == OP_CALL ? insn->result_count + 1
                                           : insn->count,
             named = signature->named_count;
    for (uint32_t at = 0; at < insn->count; at++) {
        transfer.in_arguments = at >= first;
        split(context, &transfer, insn->operands[at],
              at >= first ? signature->arguments[at - first]
                          : (ArgumentFacts){.extension = signature->result_extension});
        if (at >= first && at + 1 == first + named) signature->named_count = transfer.arguments.count;
    }
    if (insn->op != OP_RETURN) signature->arguments = transfer.arguments.items;
    insn_rewrite(function, insn, insn->op, transfer.operands.items, transfer.operands.count);
}
