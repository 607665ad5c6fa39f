/* lower/transfer.h: replaces values of an entry, a call or a return by several, and keeps the signature in step. */
#ifndef LINDY_LOWER_TRANSFER_H
#define LINDY_LOWER_TRANSFER_H

#include "ir/builder.h"

typedef struct {
    Builder before, after; /* for what an input needs, and for what follows from a result */
    bool in_arguments;
    OperandVector operands;
    VECTOR(ArgumentFacts) arguments;
} Transfer;

/* Calls transfer_add() for each operand that takes the place of this one, or for itself. */
typedef void (*OperandSplitter)(void *context, Transfer *transfer, Operand operand, ArgumentFacts facts);

static inline bool is_transfer(const Insn *insn) {
    return insn->op == OP_ENTRY || insn->op == OP_CALL || insn->op == OP_RETURN;
}

void transfer_add(Transfer *transfer, Operand operand, ArgumentFacts facts);
void split_transfer(Function *function, Insn *insn, OperandSplitter split, void *context);

/* A call's signature may be shared, so this gives it one of its own to change. */
Signature *own_signature(Function *function, Insn *call);

#endif
