#include "import/constraint_syntax.h"

#include "import/tokens.h"
#include "support/bits.h"
#include "support/vector.h"

#include <ctype.h>

/* The opening quote of the constraints, or NULL if no statement follows the keyword. */
static const char *constraints_after(const char *keyword) {
    const char *at = next_token(keyword);
    while (token_is(at, "sideeffect") || token_is(at, "alignstack") || token_is(at, "inteldialect") ||
           token_is(at, "unwind"))
        at = next_token(at);
    if (*at != '"' || *(at = next_token(at)) != ',') return NULL;
    at = next_token(at);
    return *at == '"' && strchr(at + 1, '"') ? at : NULL;
}

/* The count leaves out the zero that follows. */
static Text unescaped(Arena *arena, const char *quote) {
    Text out = {0};
    for (const char *at = quote + 1; *at != '"'; at++) {
        bool is_code = *at == '\\' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        PUSH(arena, out, is_code ? (char)strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at);
        at += is_code ? 2 : *at == '\\' && at[1] == '\\';
    }
    PUSH(arena, out, '\0');
    out.count--;
    return out;
}

bool constraints_are_whole(const char *list, size_t size) {
    if (strlen(list) != size) return false;
    for (const char *at = list; *at;) {
        if (*at == '@' && (at[1] < '1' || at[1] > '9')) return false;
        size_t length = *at == '{' ? strcspn(at, "},") : *at == '^' ? 3 : *at == '@' ? 2 + at[1] - '0' : 1;
        if (length > 1 && length > strcspn(at, ",")) return false;
        at += length;
    }
    return true;
}

static void check_statement(Arena *arena, const char *keyword) {
    const char *quote = token_is(keyword, "asm") ? constraints_after(keyword) : NULL;
    if (!quote) return;
    Text list = unescaped(arena, quote);
    if (!constraints_are_whole(list.items, list.count))
        fail(arena->diagnostics, "malformed constraints %.*s in inline assembly",
             (int)MIN(token_end(quote) - quote, 200), quote);
}

/* Strings and comments are followed only as far as the last "asm". */
void check_constraint_syntax(Arena *arena, const char *text) {
    for (const char *at = text, *found = strstr(text, "asm"); found;) {
        at += strcspn(at, QUOTING_MARKS);
        for (; found && found < at; found = strstr(found + 1, "asm")) check_statement(arena, found);
        at = token_end(at);
        if (found && found < at) found = strstr(at, "asm");
    }
}
