#include "support/diagnostics.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

PRINTF_LIKE(2) static void append(Diagnostics *diagnostics, const char *format, ...) {
    size_t used = strlen(diagnostics->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(diagnostics->message + used, sizeof diagnostics->message - used, format, arguments);
    va_end(arguments);
}

static void record(Diagnostics *diagnostics, const char *pass, const char *format, va_list arguments) {
    char detail[1024];
    vsnprintf(detail, sizeof detail, format, arguments);
    diagnostics->message[0] = '\0';
    append(diagnostics, "%s: error: ", diagnostics->file ? diagnostics->file : "lindy");
    if (diagnostics->function) append(diagnostics, "in function '%.400s': ", diagnostics->function);
    if (pass) append(diagnostics, "internal error in pass '%s': ", pass);
    append(diagnostics, "%s", detail);
}

void fail(Diagnostics *diagnostics, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(diagnostics, NULL, format, arguments);
    va_end(arguments);
    longjmp(diagnostics->escape, 1);
}

void fail_verbatim(Diagnostics *diagnostics, const char *message) {
    snprintf(diagnostics->message, sizeof diagnostics->message, "%s", message);
    longjmp(diagnostics->escape, 1);
}

void fail_internally(Diagnostics *diagnostics, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(diagnostics, diagnostics->pass ? diagnostics->pass : "driver", format, arguments);
    va_end(arguments);
    longjmp(diagnostics->escape, 1);
}
