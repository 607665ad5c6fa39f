#include "import/old_syntax.h"

#include "import/tokens.h"
#include "support/vector.h"

/* The item of a bracketed list that is being read, and its last star outside any brackets of its own. */
typedef struct {
    const char *start, *star;
} Item;

/* A quick test that errs towards true, since it knows nothing of strings and comments. */
static bool may_stand_bare(const char *text, const char *attribute) {
    for (const char *at = text; (at = strstr(at, attribute)); at++)
        if (token_is(at, attribute) && at[strlen(attribute)] != '(') return true;
    return false;
}

static bool is_bare_attribute(const char *at) {
    return (token_is(at, "sret") || token_is(at, "byval")) && !strchr("%@!", at[-1]) && *next_token(at) != '(';
}

/* Whether this is the `addrspace(N)` of the pointer whose star is given. */
static bool is_address_space_of(const char *at, const char *star) {
    return token_is(at, "addrspace") && next_token(next_token(next_token(next_token(at)))) == star;
}

static void append_pointee(Arena *arena, Text *out, Item item) {
    PUSH(arena, *out, '(');
    for (const char *at = item.start; at < item.star && !is_address_space_of(at, item.star);) {
        const char *end = token_end(at);
        if (is_comment(at)) PUSH(arena, *out, ' ');
        else
            for (; at < end; at++) PUSH(arena, *out, *at == '\n' ? ' ' : *at);
        at = end;
    }
    PUSH(arena, *out, ')');
}

const char *upgrade_old_syntax(Arena *arena, const char *text, size_t *size) {
    if ((!may_stand_bare(text, "sret") && !may_stand_bare(text, "byval")) || strlen(text) != *size) return text;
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
