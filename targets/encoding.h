/* targets/encoding.h: helpers with which a target's encoder builds MC instructions. */
#ifndef LINDY_TARGETS_ENCODING_H
#define LINDY_TARGETS_ENCODING_H

#include "machine/target.h"

static inline McOperand encoded_immediate(int64_t value) { return (McOperand){.kind = MC_IMMEDIATE, .value = value}; }

/* Register 0 is MC's "no register". */
static inline McOperand encoded_register(const Target *target, Reg reg) {
    return (McOperand){.kind = MC_REGISTER, .name = target->registers[reg].name};
}

static inline McOperand encoded_operand(const Target *target, const Operand *operand) {
    switch (operand->kind) {
    case OPERAND_REG: return encoded_register(target, operand->reg);
    case OPERAND_BLOCK: return (McOperand){.kind = MC_BLOCK, .index = operand->block->id};
    case OPERAND_SYMBOL: return (McOperand){.kind = MC_SYMBOL, .index = operand->index, .value = operand->value};
    case OPERAND_TABLE: return (McOperand){.kind = MC_TABLE, .index = operand->index, .value = operand->value};
    default: return encoded_immediate(operand->value);
    }
}

static inline void encoded_add(McInsn *insn, McOperand operand) { insn->operands[insn->count++] = operand; }

static inline McInsn *encoded_insn(Encoding *out, const char *opcode, uint32_t bytes, const McOperand *operands,
                                   uint32_t count) {
    McInsn *insn = &out->insns[out->count++];
    insn->opcode = opcode;
    insn->count = 0;
    for (uint32_t at = 0; at < count; at++) encoded_add(insn, operands[at]);
    out->bytes += bytes;
    return insn;
}

#define ENCODE(out, opcode, bytes, ...)                                                                                \
    encoded_insn(out, opcode, bytes, (McOperand[]){__VA_ARGS__}, sizeof((McOperand[]){__VA_ARGS__}) / sizeof(McOperand))

#endif
