/* ir/builder.h: inserts generic instructions at one place. It folds nothing; the simplifier does. */
#ifndef LINDY_IR_BUILDER_H
#define LINDY_IR_BUILDER_H

#include "ir/ir.h"

typedef struct {
    Function *function;
    Block *block;
    Insn *position; /* new instructions go before it, or at the block's end if it is NULL */
    const SourceLocation *location;
} Builder;

Builder builder_before(Function *function, Insn *insn);
/* Before the terminators, if the block has any yet. */
Builder builder_at_end(Function *function, Block *block);

Insn *build_insn(Builder *builder, Opcode op, const Operand *operands, uint32_t count);

/* One result of the given type from up to three inputs; the inputs left over are 0.
 * A scalar type gets the lanes of a vector input, except in a BITCAST. */
Reg build_typed(Builder *builder, Opcode op, Type type, Reg first, Reg second, Reg third);
/* These take the result's type from the first input, or make it i1 for a comparison. */
Reg build_unary(Builder *builder, Opcode op, Reg value);
Reg build_binary(Builder *builder, Opcode op, Reg left, Reg right);
Reg build_with(Builder *builder, Opcode op, Reg left, int64_t right);
Reg build_not(Builder *builder, Reg value);
Reg build_select(Builder *builder, Reg condition, Reg if_true, Reg if_false);

/* No instruction is made if the value has that type already. */
Reg build_convert(Builder *builder, Opcode op, Type type, Reg value);
/* The same bits as an integer. */
Reg build_bits(Builder *builder, Reg value);
/* Truncates or extends an integer. */
Reg build_resize(Builder *builder, Extension extension, Type type, Reg value);
/* Replaces all above the low `bits` with zeros or with copies of the highest of them. */
Reg build_extend_within(Builder *builder, Extension extension, Reg value, unsigned bits);
/* A UADD_SAT or a USUB_SAT of scalars, from other opcodes. */
Reg build_unsigned_saturated(Builder *builder, Opcode op, Reg left, Reg right);
Reg build_half(Builder *builder, Opcode low_or_high, Reg value);
Reg build_pair(Builder *builder, Reg low, Reg high);

/* One, two or four vector registers as a group of this type, and the reverse. */
Reg build_join(Builder *builder, Type type, const Reg *parts, unsigned count);
void build_split(Builder *builder, Reg group, Type part, Reg *parts, unsigned count);
Reg build_load(Builder *builder, Opcode op, Type type, Reg address, MemoryFacts facts);
void build_store(Builder *builder, Opcode op, Reg value, Reg address, MemoryFacts facts);
/* A call with no attributes to a function of the C library or the runtime. Returns the instruction. */
Insn *build_library_call(Builder *builder, const char *name, Type result, const Reg *arguments, uint32_t count,
                         ConventionKind convention);

/* The address of a new object in the frame. */
Reg build_slot(Builder *builder, uint32_t size, uint32_t align);
/* The same, for a value that is stored and read back at once. All such of one shape are one object. */
Reg build_brief_slot(Builder *builder, uint32_t size, uint32_t align);
/* Defines a register that exists already. */
void build_copy(Builder *builder, Reg to, Reg from);

/* Ends the builder's block with a jump to a new one, and goes on there. */
Block *build_next_block(Builder *builder);
void build_jump(Builder *builder, Block *target);
void build_branch(Builder *builder, Reg condition, Block *if_true, Block *if_false);

static inline Type built_type(const Builder *builder, Reg reg) { return reg_type(builder->function, reg); }
/* A constant of the same type as `like`. */
Reg build_constant_like(Builder *builder, Reg like, int64_t value);
/* The least signed integer of a type of any width. */
Reg build_sign_bit(Builder *builder, Type type);
static inline Reg build_word(Builder *builder, int64_t value) {
    return reg_constant(builder->function, TYPE_I32, value);
}
static inline Reg build_is_negative(Builder *builder, Reg value) { return build_with(builder, OP_SLE, value, -1); }

/* The facts of `size` bytes that lie `offset` bytes into an access. */
MemoryFacts memory_piece(const MemoryFacts *whole, uint32_t offset, uint32_t size);

#endif
