/* lindy/lindy.h: compiles LLVM IR to Hexagon or Cortex-M code, in memory.
 *
 * Any number of threads may compile at once. The library needs no set-up and reports errors in its results: it never
 * exits. Later versions only add functions, flags and outputs. */
#ifndef LINDY_LINDY_H
#define LINDY_LINDY_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* All that one compilation made. It never changes, so threads may share it. */
typedef struct LindyResult LindyResult;

typedef enum {
    LINDY_CODE = 0, /* assembly or an ELF object, as -filetype asks */
    LINDY_DIAGNOSTICS =
        1, /* lines for a terminal: the error, or else warnings, remarks, times and what was validated */
    LINDY_LOOP_REPORT = 2, /* with -loop-report[=text|json|html] */
    LINDY_REMARKS = 3,     /* YAML, with -pass-remarks-output=- */
    LINDY_STACK_USAGE = 4, /* a line for each function, with -stack-usage-file=- */
    LINDY_SPLIT_DWARF = 5  /* an ELF object, with -split-dwarf-output=- */
} LindyOutput;

/* Compiles `size` bytes of IR, as text or bitcode, which messages call `name`; NULL stands for "<input>".
 * `flags` is NULL, or a list of the lindy command's flags that ends with NULL. No file that a flag names is written.
 * The arguments are not used after the call. The result is never NULL, and is the caller's to free. */
LindyResult *lindy_compile(const char *name, const void *input, size_t size, const char *const *flags);

/* After a failure, LINDY_DIAGNOSTICS says why and the other outputs are empty. */
bool lindy_succeeded(const LindyResult *result);

/* The output's bytes, followed by a zero that *size does not count; `size` may be NULL. They last as long as the
 * result. An output that was not asked for, or that this version does not know, is empty. */
const char *lindy_output(const LindyResult *result, LindyOutput output, size_t *size);

/* Does nothing with NULL. */
void lindy_free(LindyResult *result);

/* "MAJOR.MINOR.PATCH" */
const char *lindy_version(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
