/* import/limits.h: holds the input to the limits of ir/limits.h, before LLVM would come to harm. */
#ifndef LINDY_IMPORT_LIMITS_H
#define LINDY_IMPORT_LIMITS_H

#include "ir/limits.h"

#include <llvm-c/Core.h>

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
