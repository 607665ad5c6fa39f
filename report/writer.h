/* report/writer.h: formatted output into memory, in which no string can be taken for the format's own syntax. */
#ifndef LINDY_REPORT_WRITER_H
#define LINDY_REPORT_WRITER_H

#include "report/llvm_bridge.h"
#include "support/vector.h"

#include <stdbool.h>

typedef struct {
    Arena *arena;
    Text text;
} Writer;

void put(Writer *writer, const char *format, ...) PRINTF_LIKE(2);
Sink writer_sink(Writer *writer);

static inline const char *without_byte_order_mark(const char *text) {
    return strncmp(text, "\xef\xbb\xbf", 3) ? text : text + 3;
}

/* A terminal shows the result as it stands: controls and stray bytes are spelt as in IR, like \1B. */
const char *escape_for_terminal(Arena *arena, const char *raw);

/* The same with markup escaped too, for an element's content or a quoted attribute. */
const char *escape_for_html(Arena *arena, const char *raw);

/* The same JSON, with those characters as \u escapes. */
const char *escape_json(Arena *arena, const char *json);

#endif
