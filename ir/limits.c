#include "ir/limits.h"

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

static const char *past(const char *at, const char *ending) {
    const char *found = strstr(at, ending);
    return found ? found + strlen(ending) : at + strlen(at);
}

static const char *name_end(const char *name) {
    if (*name == '"') return past(name + 1, "\"");
    while (isalnum((unsigned char)*name) || (*name && strchr("-$._", *name))) name++;
    return name;
}

static uint64_t hash_name(const char *name, const char *end) {
    uint64_t hash = 1;
    while (name < end) hash = hash_mix(hash, (unsigned char)*name++);
    return hash;
}

static const char *skip_spaces(const char *at) { return at + strspn(at, " \t\r\n"); }

static void reach_depth(Scanner *scanner, const char *at, uint32_t depth) {
    if (depth > MAX_NESTING) refuse(scanner, at, "types or constants are nested too deeply", MAX_NESTING);
    if (!scanner->defined) return;
    uint64_t *deepest = map_at(scanner->arena, &scanner->type_depths, scanner->defined);
    *deepest = MAX(*deepest, depth);
}

/* The parser walks all of a named type each time that another holds it. */
static const char *read_type_name(Scanner *scanner, const char *name) {
    const char *end = name_end(name), *next = skip_spaces(end);
    uint64_t hash = hash_name(name, end);
    if (scanner->depth) reach_depth(scanner, name, scanner->depth + map_get(&scanner->type_depths, hash));
    else scanner->defined = *next == '=' && !strncmp(skip_spaces(next + 1), "type", strlen("type")) ? hash : 0;
    return end;
}

/* The parser spells out each lane of a splat. */
static void check_lanes(const Scanner *scanner, const char *count) {
    char *end;
    if (isdigit((unsigned char)*skip_spaces(count)) && strtoull(count, &end, 10) > MAX_LANES &&
        *skip_spaces(end) == 'x')
        refuse(scanner, count, "a vector has too many lanes", MAX_LANES);
}

static const char *read_mark(Scanner *scanner, const char *at) {
    if (*at == '"') return past(at + 1, "\"");
    if (*at == ';') return at + strcspn(at, "\r\n");
    if (*at == '/') return at[1] == '*' ? past(at + 2, "*/") : at + 1;
    if (*at == '%') return read_type_name(scanner, at + 1);
    if (*at == '<') check_lanes(scanner, at + 1);
    if (strchr("([{<", *at)) {
        reach_depth(scanner, at, ++scanner->depth);
    } else if (scanner->depth) {
        if (!--scanner->depth) scanner->defined = 0;
    }
    return at + 1;
}

void check_text_limits(Arena *arena, const char *text) {
    static const char marks[] = "%\";/([{<>}])";
    Scanner scanner = {.arena = arena, .text = text};
    /* Inside other brackets than a type's, names are mostly those of values. */
    for (const char *at = text; *(at += strcspn(at, marks + (scanner.depth && !scanner.defined)));)
        at = read_mark(&scanner, at);
}
