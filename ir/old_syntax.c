#include "ir/old_syntax.h"

#include "support/vector.h"

#include <ctype.h>
#include <stdbool.h>

/* The item of a bracketed list that is being read, and its last star outside any brackets of its own. */
typedef struct {
    const char *start, *star;
} Item;

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || (character && strchr("_.$-%@!#", character));
}

static bool is_bare_attribute(const char *word) {
    size_t length = !strncmp(word, "sret", 4) ? 4 : !strncmp(word, "byval", 5) ? 5 : 0;
    return length && !is_name_character(word[length]) && word[length + strspn(word + length, " \t\r\n")] != '(';
}

static bool has_bare_attribute(const char *text, const char *name) {
    for (const char *at = text; (at = strstr(at, name)); at++)
        if (is_bare_attribute(at)) return true;
    return false;
}

static const char *token_end(const char *at) {
    if (*at == ';') return at + strcspn(at, "\n");
    if (*at == '"') return strchr(at + 1, '"') ? strchr(at + 1, '"') + 1 : at + 1;
    if (!is_name_character(*at)) return at + 1;
    while (is_name_character(*at)) at++;
    return at;
}

static void append_pointee(Arena *arena, Text *out, Item item) {
    PUSH(arena, *out, '(');
    for (const char *at = item.start, *end; at < item.star; at = end) {
        end = token_end(at);
        if (!strncmp(at, "addrspace", strlen("addrspace")) && strchr(at, '*') == item.star) break;
        for (bool is_comment = *at == ';'; !is_comment && at < end; at++) PUSH(arena, *out, *at == '\n' ? ' ' : *at);
    }
    PUSH(arena, *out, ')');
}

const char *upgrade_old_syntax(Arena *arena, const char *text, size_t *size) {
    if ((!has_bare_attribute(text, "sret") && !has_bare_attribute(text, "byval")) || strlen(text) != *size) return text;
    Text out = {0};
    VECTOR(Item) open = {0};
    for (const char *at = text, *end; *at; at = end) {
        end = token_end(at);
        for (const char *copied = at; copied < end; copied++) PUSH(arena, out, *copied);
        if (strchr("([{<", *at)) PUSH(arena, open, (Item){end, NULL});
        if (!open.count) continue;
        if (strchr(")]}>", *at)) open.count--;
        else if (*at == ',') LAST(open) = (Item){end, NULL};
        else if (*at == '*') LAST(open).star = at;
        else if (LAST(open).star && is_bare_attribute(at)) append_pointee(arena, &out, LAST(open));
    }
    *size = out.count;
    PUSH(arena, out, '\0');
    return out.items;
}
