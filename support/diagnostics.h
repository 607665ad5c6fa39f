/* support/diagnostics.h: how a compilation stops.
 *
 * Both kinds of failure record one message and jump to `escape`. Whoever set it frees the arenas,
 * so a pass has no clean-up path of its own. Never fail while a C++ frame is on the stack. */
#ifndef LINDY_SUPPORT_DIAGNOSTICS_H
#define LINDY_SUPPORT_DIAGNOSTICS_H

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct {
    const char *file; /* NULL if the input does not say */
    uint32_t line, column;
    uint32_t point; /* of an instruction: see import/debug.h */
} SourceLocation;

typedef struct {
    jmp_buf escape;
    const SourceLocation *location; /* in the source, of what is being compiled; or NULL */
    const char *file;               /* the input's name, or NULL before there is one */
    const char *function;           /* the function being compiled, or NULL */
    const char *pass;               /* the pass that is running, or NULL */
    bool is_reading;                /* LLVM is parsing or verifying the input */
    char message[4096];
} Diagnostics;

/* The input or the command line is invalid, or asks for something unsupported. */
_Noreturn void fail(Diagnostics *diagnostics, const char *format, ...) PRINTF_LIKE(2);

/* As fail(), at a place in the source, which may be NULL. */
#define fail_at(diagnostics, place, ...) ((diagnostics)->location = (place), fail(diagnostics, __VA_ARGS__))

/* As fail(), for a message that already says where the fault lies. */
_Noreturn void fail_verbatim(Diagnostics *diagnostics, const char *message);

/* An invariant of Lindy's own is broken. */
_Noreturn void fail_internally(Diagnostics *diagnostics, const char *format, ...) PRINTF_LIKE(2);

/* Records the message for a crash, and returns. Safe in a signal's handler. */
void describe_crash(Diagnostics *diagnostics, const char *cause);

#endif
