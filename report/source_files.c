#include "report/source_files.h"

#include "report/writer.h"

#include <stdio.h>
#include <sys/stat.h>

enum { LARGEST_SOURCE = 16 << 20 };

typedef VECTOR(const char *) Lines;

static char *contents_of(Arena *arena, const char *path) {
    struct stat status;
    bool is_fit = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LARGEST_SOURCE;
    char *text = arena_allocate(arena, is_fit ? status.st_size + 1 : 1);
    FILE *file = is_fit ? fopen(path, "rb") : NULL;
    if (file) text[fread(text, 1, status.st_size, file)] = '\0', fclose(file);
    return text;
}

static Lines *split_lines(Arena *arena, char *text) {
    Lines *lines = NEW(arena, Lines);
    for (char *line = (char *)without_byte_order_mark(text), *end; *line; line = end) {
        PUSH(arena, *lines, line);
        end = line + strcspn(line, "\r\n");
        size_t ending = !*end ? 0 : end[0] == '\r' && end[1] == '\n' ? 2 : 1;
        *end = '\0', end += ending;
    }
    return lines;
}

const char *source_line(SourceFiles *sources, const char *path, uint32_t line) {
    uint64_t *known = map_at(sources->arena, &sources->files, hash_string(path));
    if (!*known) *known = (uintptr_t)split_lines(sources->arena, contents_of(sources->arena, path));
    const Lines *lines = (const Lines *)(uintptr_t)*known;
    return line && line <= lines->count ? lines->items[line - 1] : NULL;
}
