/* ir/limits.h: the largest input that Lindy takes. Each limit lies far above real use, and far below what would
 * exhaust the stack, the memory or the user's patience. */
#ifndef LINDY_IR_LIMITS_H
#define LINDY_IR_LIMITS_H

#include <stdint.h>

enum {
    MAX_NESTING = 1000, /* of types, and of brackets in text */
    MAX_LANES = 1024,
    MAX_INTEGER_BITS = 4096,
    MAX_VECTOR_BITS = 1 << 17,
    MAX_PACKED_BITS = 1 << 14, /* of a vector whose lanes are not whole bytes */
    MAX_MEMBERS = 1 << 16,     /* of an aggregate that is a value, and not just in memory */
    MAX_OBJECT_BYTES = INT32_MAX,
    MAX_STACK_BYTES = 1 << 30, /* of a frame, and of a call's arguments */
};

#endif
