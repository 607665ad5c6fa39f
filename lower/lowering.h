/* lower/lowering.h: the builders that the lowering passes share. */
#ifndef LINDY_LOWER_LOWERING_H
#define LINDY_LOWER_LOWERING_H

#include "ir/builder.h"

/* access.c: an access of 1 to 8 bytes at any alignment, as accesses that the machine has. */
Reg build_any_load(Builder *builder, Type type, Reg address, MemoryFacts facts, Extension extension);
void build_any_store(Builder *builder, Reg value, Reg address, MemoryFacts facts);
/* Builds a MEMCPY, MEMMOVE or MEMSET as loads and stores. False if it is too long, or of unknown length. */
bool expand_block_operation(Builder *builder, const Insn *insn);

/* vector/picks.c: one vector register with these bytes. */
Reg build_vector_constant(Builder *builder, const uint8_t *bytes);
/* The same register, with lanes of this element type. */
Reg build_as_lanes(Builder *builder, Reg part, Type element);

/* promote.c: how an opcode needs its inputs extended. EQ and NE take either, so long as both match. */
extern const uint8_t input_extensions[OP_FIRST_TARGET];

/* calls.c: applies the convention to a call that is no tail call. */
void lower_call(Function *function, Insn *call);

/* legalise.c: the C library's function of doubles or of bytes for an opcode, or NULL; and a call with an instruction's inputs. */
extern const char *const library_names[OP_FIRST_TARGET];
Insn *call_with_inputs(Builder *builder, const Insn *insn, const char *name, Type result, ConventionKind convention);

/* These build what an instruction computes from simpler opcodes, or return 0 if they cannot. */
Reg expand_division_by_constant(Builder *builder, const Insn *insn); /* divide.c */
Reg expand_operation(Builder *builder, const Insn *insn);            /* expand.c */
Reg expand_into_halves(Builder *builder, const Insn *insn);          /* halves.c */
/* wide_expand.c: a conversion between a float and an integer of more than 64 bits. */
Reg expand_wide_conversion(Builder *builder, Opcode op, Type type, Reg value);
/* halves.c: gives each half of the value a phi of its own. */
void split_phi(Function *function, Insn *phi);

#endif
