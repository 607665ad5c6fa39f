#include "import/limits.h"

#include "import/tokens.h"
#include "support/bits.h"
#include "support/map.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    const char *text;
    uint32_t depth;
    Map type_depths;  /* by the hash of the name */
    uint64_t defined; /* that of the type whose body is being read, or 0 */
} Scanner;

static _Noreturn void refuse(const Scanner *scanner, const char *at, const char *what, unsigned limit) {
    unsigned line = 1;
    for (const char *before = scanner->text; before < at; before++) line += *before == '\n';
    Diagnostics *diagnostics = scanner->arena->diagnostics;
    fail_verbatim(diagnostics, arena_format(scanner->arena, "%s:%u: error: %s; the limit is %u", diagnostics->file,
                                            line, what, limit));
}

static uint64_t hash_name(const char *name, const char *end) {
    uint64_t hash = 1;
    while (name < end) hash = hash_mix(hash, (unsigned char)*name++);
    return hash;
}

static void reach_depth(Scanner *scanner, const char *at, uint32_t depth) {
    if (depth > MAX_NESTING) refuse(scanner, at, "types or constants are nested too deeply", MAX_NESTING);
    if (!scanner->defined) return;
    uint64_t *deepest = map_at(scanner->arena, &scanner->type_depths, scanner->defined);
    *deepest = MAX(*deepest, depth);
}

/* The parser walks all of a named type each time that another holds it. */
static const char *read_type_name(Scanner *scanner, const char *name) {
    const char *end = token_end(name), *next = skip_blanks(end);
    if (scanner->depth)
        reach_depth(scanner, name, scanner->depth + map_get(&scanner->type_depths, hash_name(name, end)));
    else scanner->defined = *next == '=' && token_is(next_token(next), "type") ? hash_name(name, end) : 0;
    return end;
}

/* The parser spells out each lane of a splat. */
static void check_lanes(const Scanner *scanner, const char *count) {
    char *end;
    if (isdigit((unsigned char)*count) && strtoull(count, &end, 10) > MAX_LANES && *skip_blanks(end) == 'x')
        refuse(scanner, count, "a vector has too many lanes", MAX_LANES);
}

static const char *read_mark(Scanner *scanner, const char *at) {
    switch (*at) {
    case '%': return read_type_name(scanner, at + 1);
    case '<': check_lanes(scanner, skip_blanks(at + 1)); /* falls through */
    case '(':
    case '[':
    case '{': reach_depth(scanner, at, ++scanner->depth); return at + 1;
    case '>':
    case ')':
    case ']':
    case '}':
        if (scanner->depth == 1) scanner->defined = 0;
        if (scanner->depth) scanner->depth--;
        return at + 1;
    default: return token_end(at);
    }
}

void check_text_limits(Arena *arena, const char *text) {
    static const char marks[] = "%([{<>}])" QUOTING_MARKS;
    Scanner scanner = {.arena = arena, .text = text};
    /* Inside other brackets than a type's, names are mostly those of values. */
    for (const char *at = text; *(at += strcspn(at, marks + (scanner.depth && !scanner.defined)));)
        at = read_mark(&scanner, at);
}
