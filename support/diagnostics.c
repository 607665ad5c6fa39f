#include "support/diagnostics.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 400, LONGEST_DETAIL = 1024 };

/* Without printf, so that a signal's handler may use it. */
static void append_some(Diagnostics *diagnostics, const char *text, size_t most) {
    size_t used = strlen(diagnostics->message), room = sizeof diagnostics->message - used - 1;
    strncat(diagnostics->message, text, most < room ? most : room);
}

static void append(Diagnostics *diagnostics, const char *text) { append_some(diagnostics, text, LONGEST_DETAIL); }

static void append_name(Diagnostics *diagnostics, const char *before, const char *name, const char *after) {
    append(diagnostics, before);
    append_some(diagnostics, name, LONGEST_NAME);
    append(diagnostics, after);
}

static void append_number(Diagnostics *diagnostics, uint32_t number) {
    char digits[sizeof ":4294967295"] = {0}, *first = &digits[sizeof digits - 1];
    do *--first = (char)('0' + number % 10);
    while (number /= 10);
    *--first = ':';
    append(diagnostics, first);
}

static void record(Diagnostics *diagnostics, const char *kind, const char *detail) {
    diagnostics->message[0] = '\0';
    const SourceLocation *place = diagnostics->location && diagnostics->location->file ? diagnostics->location : NULL;
    append(diagnostics, place ? place->file : diagnostics->file ? diagnostics->file : "lindy");
    if (place) append_number(diagnostics, place->line), append_number(diagnostics, place->column);
    append(diagnostics, ": error: ");
    if (diagnostics->function) append_name(diagnostics, "in function '", diagnostics->function, "': ");
    append(diagnostics, kind);
    append(diagnostics, detail);
}

static void record_internal(Diagnostics *diagnostics, const char *detail) {
    record(diagnostics, "internal error in pass ", "");
    append_name(diagnostics, "'", diagnostics->pass ? diagnostics->pass : "driver", "': ");
    append(diagnostics, detail);
    append(diagnostics,
           "\nnote: this is a fault in Lindy. To report it, send the flags and the IR, which lindy-cc writes "
           "with -S -emit-llvm.");
    if (diagnostics->function)
        append_name(diagnostics, "\nnote: for a smaller reproducer: llvm-extract-" LINDY_LLVM_MAJOR " -S --func='",
                    diagnostics->function, "' FILE.ll -o reproducer.ll");
}

#define FORMAT_DETAIL(detail, format)                                                                                  \
    do {                                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        vsnprintf(detail, sizeof(detail), format, arguments);                                                          \
        va_end(arguments);                                                                                             \
    } while (0)

void fail(Diagnostics *diagnostics, const char *format, ...) {
    char detail[LONGEST_DETAIL];
    FORMAT_DETAIL(detail, format);
    record(diagnostics, "", detail);
    longjmp(diagnostics->escape, 1);
}

void fail_verbatim(Diagnostics *diagnostics, const char *message) {
    snprintf(diagnostics->message, sizeof diagnostics->message, "%s", message);
    longjmp(diagnostics->escape, 1);
}

void fail_internally(Diagnostics *diagnostics, const char *format, ...) {
    char detail[LONGEST_DETAIL];
    FORMAT_DETAIL(detail, format);
    record_internal(diagnostics, detail);
    longjmp(diagnostics->escape, 1);
}

void describe_crash(Diagnostics *diagnostics, const char *cause) {
    if (diagnostics->is_reading) record(diagnostics, "the input is damaged: LLVM's reader stopped with ", cause);
    else record_internal(diagnostics, cause);
}
