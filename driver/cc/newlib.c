/* What GCC does to a link with newlib, by itself and under nano.specs, nosys.specs and rdimon.specs. */
#include "driver/cc/c_library.h"

#include "driver/files.h"
#include "support/words.h"

#include <unistd.h>

static const char *library_flag(Arena *arena, const Request *request, const char *flag) {
    bool has_small_form = word_index("-lc|-lg|-lrdimon|-lstdc++|-lsupc++", flag) >= 0;
    return has_small_form && request->specs & SPECS_NANO ? arena_format(arena, "%s_nano", flag) : flag;
}

/* The start-up code reads symbols that only GNU ld's own script defines. */
static const char *symbols_for_start(const Workspace *workspace) {
    static const char script[] =
        "PROVIDE(__bss_start__ = __bss_start);\nPROVIDE(__bss_end__ = _end);\nPROVIDE(__end__ = _end);\n";
    const char *path = workspace_path(workspace, "symbols.ld");
    write_files(workspace->arena, (OutputVector){&(Output){path, {script, sizeof script - 1}}, 1, 1});
    return path;
}

Words newlib_link(const Workspace *workspace, const Request *request, CLibrary library, Words probe, Words job) {
    Arena *arena = workspace->arena;
    const char *variant = c_library_multilib(arena, probe),
               *gcc = arena_format(arena, "%s/%s", library.gcc ? library.gcc : "", variant);
    /* With no specs, a project's own crt0.o comes before newlib's. */
    bool starts = words_have(job, "crt0.o") && (request->specs || access("crt0.o", F_OK) != 0);
    if (starts && !library.gcc)
        fail(arena->diagnostics, "newlib's start-up code needs GCC's; install gcc-arm-none-eabi");
    Words command = {0};
    EACH (word, job) {
        if (starts && !strcmp(word, "crt0.o"))
            ADD_WORDS(arena, &command, arena_format(arena, "%s/crti.o", gcc), arena_format(arena, "%s/crtbegin.o", gcc),
                      arena_format(arena, "%s/lib/%s/%scrt0.o", library.root, variant,
                                   request->specs & SPECS_RDIMON ? "rdimon-" : ""));
        else PUSH(arena, command, library_flag(arena, request, word));
        if (strcmp(word, "-lc") != 0) continue;
        if (request->specs & SPECS_RDIMON) PUSH(arena, command, library_flag(arena, request, "-lrdimon"));
        if (request->specs & SPECS_NOSYS) PUSH(arena, command, "-lnosys");
    }
    if (starts)
        ADD_WORDS(arena, &command, arena_format(arena, "%s/crtend.o", gcc), arena_format(arena, "%s/crtn.o", gcc));
    if (starts && !link_names_script(job) && link_is_by_lld(job)) PUSH(arena, command, symbols_for_start(workspace));
    return command;
}
