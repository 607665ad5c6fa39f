/* ir/limits.h: the largest input that Lindy takes. Each limit lies far above real use, and far below what would
 * exhaust the stack, the memory or the user's patience. */
#ifndef LINDY_IR_LIMITS_H
#define LINDY_IR_LIMITS_H

#include <llvm-c/Core.h>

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

#ifdef __cplusplus
extern "C" {
#else
#include "support/arena.h"

/* Fails on text that LLVM's parser could not get through. Does not look for other faults. */
void check_text_limits(Arena *arena, const char *text);
#endif

/* A message if a module that is not yet verified passes a limit, to be freed with LLVMDisposeMessage(); or NULL. */
char *llvm_check_limits(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif
#endif
