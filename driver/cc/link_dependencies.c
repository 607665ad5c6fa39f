#include "driver/cc/link_dependencies.h"

#include "driver/files.h"

static const char *quoted_for_make(Arena *arena, const char *path) {
    Text text = {0};
    for (; *path; path++) {
        if (strchr(" #$", *path)) PUSH(arena, text, *path == '$' ? '$' : '\\');
        PUSH(arena, text, *path);
    }
    return arena_format(arena, "%.*s", (int)text.count, text.items);
}

/* Both linkers write the target, then each input on an indented line, and then an empty rule for each. */
void mend_link_dependencies(const Workspace *workspace, Words job, Words bitcode) {
    Arena *arena = workspace->arena;
    const char *path = words_after(job, "--dependency-file=");
    if (!path && !*(path = words_value(job, "--dependency-file"))) return;
    Words lines = {0};
    char *rest, *old = (char *)read_file(arena, path).bytes;
    for (char *line = strtok_r(old, "\n", &rest); line && (!lines.count || *line == ' ');
         line = strtok_r(NULL, "\n", &rest)) {
        if (strlen(line) > 1 && !strcmp(line + strlen(line) - 2, " \\")) line[strlen(line) - 2] = '\0';
        if (!strstr(line, file_name_of(workspace->folder))) PUSH(arena, lines, line + strspn(line, " "));
    }
    EACH (input, bitcode) PUSH(arena, lines, quoted_for_make(arena, input));
    Text text = {0};
    EACH (line, lines) text_append(arena, &text, arena_format(arena, "%s%s", line_at ? " \\\n " : "", line));
    EACH (line, lines) text_append(arena, &text, line_at ? arena_format(arena, "\n%s:\n", line) : "\n");
    Output output = {path, {text.items, text.count}};
    write_files(arena, (OutputVector){&output, 1, 1});
}
