#include "ir/constraint_syntax.h"

#include "support/bits.h"
#include "support/vector.h"

#include <ctype.h>
#include <stdbool.h>

/* The opening quote of the next string outside a comment, or NULL. */
static const char *next_string(const char *at) {
    while (*(at += strcspn(at, "\";")) == ';') at += strcspn(at, "\r\n");
    return *at && strchr(at + 1, '"') ? at : NULL;
}

static const char *string_end(const char *quote) { return strchr(quote + 1, '"') + 1; }

/* Whether a statement's template starts at `quote`. */
static bool follows_keyword(const char *text, const char *quote) {
    static const char *const keywords[] = {"asm", "sideeffect", "alignstack", "inteldialect", "unwind"};
    while (quote > text && isspace((unsigned char)quote[-1])) quote--;
    for (size_t at = 0; at < COUNT_OF(keywords); at++) {
        size_t length = strlen(keywords[at]);
        if ((size_t)(quote - text) >= length && !strncmp(quote - length, keywords[at], length)) return true;
    }
    return false;
}

/* NULL if it holds a zero byte. */
static const char *unescaped(Arena *arena, const char *quote) {
    Text out = {0};
    for (const char *at = quote + 1; *at != '"'; at++) {
        bool is_code = *at == '\\' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        PUSH(arena, out, is_code ? (char)strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at);
        if (!LAST(out)) return NULL;
        at += is_code ? 2 : *at == '\\' && at[1] == '\\';
    }
    PUSH(arena, out, '\0');
    return out.items;
}

static bool has_whole_codes(const char *list) {
    for (const char *at = list; *at;) {
        if (*at == '@' && (at[1] < '1' || at[1] > '9')) return false;
        size_t length = *at == '{' ? strcspn(at, "},") : *at == '^' ? 3 : *at == '@' ? 2 + at[1] - '0' : 1;
        if (length > 1 && length > strcspn(at, ",")) return false;
        at += length;
    }
    return true;
}

void check_constraint_syntax(Arena *arena, const char *text) {
    if (!strstr(text, "asm")) return;
    for (const char *quote = next_string(text); quote; quote = next_string(string_end(quote))) {
        const char *after = string_end(quote), *second = after + strspn(after, ", \t\r\n");
        if (!follows_keyword(text, quote) || !memchr(after, ',', second - after) || second != next_string(after))
            continue;
        quote = second;
        const char *list = unescaped(arena, quote);
        if (!list || !has_whole_codes(list))
            fail(arena->diagnostics, "malformed constraints %.*s in inline assembly",
                 (int)MIN(string_end(quote) - quote, 200), quote);
    }
}
