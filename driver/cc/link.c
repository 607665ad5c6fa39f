#include "driver/cc/link.h"

#include "driver/cc/picolibc.h"
#include "driver/cc/plan.h"

#include <limits.h>
#include <unistd.h>

static const char *runtime_name(Words probe) {
    const char *triple = words_value(probe, "-triple");
    if (word_after(triple, "hexagon")) return "hexagon";
    if (!word_after(triple, "thumb")) return NULL;
    return strcmp(words_value(probe, "-mfloat-abi"), "hard") == 0 ? "thumb-hard" : "thumb-soft";
}

static const char *find_runtime(Arena *arena, const char *name) {
    static const char *const places[] = {LINDY_RUNTIME_FROM_BIN, "lib"}; /* installed, and in the build tree */
    char folder[PATH_MAX];
    if (!realpath("/proc/self/exe", folder)) fail(arena->diagnostics, "cannot find where lindy-cc is installed");
    *strrchr(folder, '/') = '\0';
    for (size_t at = 0; at < COUNT_OF(places); at++) {
        const char *path = arena_format(arena, "%s/%s/%s/liblindy-rt.a", folder, places[at], name);
        if (access(path, R_OK) == 0) return path;
    }
    fail(arena->diagnostics, "the run-time library '%s/%s/%s/liblindy-rt.a' is missing", folder, places[0], name);
}

/* It comes last, so that a C library's memcpy wins. It calls libgcc, and GNU ld never looks back, so it comes before
 * that too. */
static Words with_runtime(Arena *arena, Words job, const char *archive) {
    Words command = {0};
    EACH (word, job) {
        if (!strcmp(word, "-lgcc") || !strcmp(word, "--end-group")) PUSH(arena, command, archive);
        PUSH(arena, command, word);
    }
    PUSH(arena, command, archive);
    return command;
}

Words link_complete(const Workspace *workspace, const Request *request, Words job) {
    Arena *arena = workspace->arena;
    Words probe = plan_probe(workspace, request->clang);
    const char *name = runtime_name(probe);
    if (name && !words_have(job, "-r")) job = with_runtime(arena, job, find_runtime(arena, name));
    return request->uses_picolibc ? picolibc_link(workspace, request, probe, job) : job;
}
