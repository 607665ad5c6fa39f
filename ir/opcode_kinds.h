/* ir/opcode_kinds.h: names for the runs of generic opcodes that several rewrites test for. */
#ifndef LINDY_IR_OPCODE_KINDS_H
#define LINDY_IR_OPCODE_KINDS_H

#include "ir/opcode.h"

/* These access just the bytes that their facts count, from their address on; gathers, blocks and groups are left out. */
static inline bool is_load_opcode(Opcode op) { return op >= OP_LOAD && op <= OP_LOAD_S16; }
static inline bool is_store_opcode(Opcode op) { return op >= OP_STORE && op <= OP_STORE_16; }
static inline bool is_access_opcode(Opcode op) { return is_load_opcode(op) || is_store_opcode(op); }

/* Arithmetic and conversions, but no comparison. */
static inline bool is_floating_opcode(Opcode op) { return op >= OP_FADD && op <= OP_FLOAT_TO_UNSIGNED; }
static inline bool is_float_test(Opcode op) { return op >= OP_FEQ && op <= OP_FUNORDERED; }

#endif
