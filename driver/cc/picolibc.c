/* What picolibc.specs does to a link. */
#include "driver/cc/c_library.h"

#include "driver/files.h"

static void choose_printf(Arena *arena, Words probe, Words *command) {
    static const struct {
        const char *macro;
        char letter;
    } kinds[] = {{"PICOLIBC_DOUBLE_PRINTF_SCANF", 'd'},
                 {"PICOLIBC_FLOAT_PRINTF_SCANF", 'f'},
                 {"PICOLIBC_INTEGER_PRINTF_SCANF", 'i'}};
    for (size_t at = 0; at < COUNT_OF(kinds); at++)
        if (words_have(probe, kinds[at].macro))
            ADD_WORDS(arena, command, arena_format(arena, "--defsym=vfprintf=__%c_vfprintf", kinds[at].letter),
                      arena_format(arena, "--defsym=vfscanf=__%c_vfscanf", kinds[at].letter));
}

static const char *replace_all(Arena *arena, const char *text, const char *old, const char *new) {
    for (const char *found; (found = strstr(text, old));)
        text = arena_format(arena, "%.*s%s%s", (int)(found - text), text, new, found + strlen(old));
    return text;
}

/* picolibc's scripts are written for GNU ld. ALIGN_WITH_INPUT keeps .data and .tdata as far apart in flash as in RAM,
 * and so does a wide alignment of the first. lld steps past .tbss by itself, and refuses to go back. */
static const char *adapted_to_lld(Arena *arena, const char *script) {
    script = replace_all(arena, script, ".data : ALIGN_WITH_INPUT", ".data : ALIGN(128)");
    script = replace_all(arena, script, "ALIGN_WITH_INPUT", "");
    return replace_all(arena, script, ". = ADDR(.tbss);", "");
}

/* Copies them to the workspace, where the linker looks first, since a user's script may include them. */
static void provide_scripts(const Workspace *workspace, const char *root, bool is_for_lld) {
    static const char *const names[] = {"picolibc.ld", "picolibcpp.ld"};
    Arena *arena = workspace->arena;
    OutputVector copies = {0};
    for (size_t at = 0; at < COUNT_OF(names); at++) {
        const char *script = read_file(arena, arena_format(arena, "%s/lib/%s", root, names[at])).bytes;
        if (is_for_lld) script = adapted_to_lld(arena, script);
        PUSH(arena, copies, (Output){workspace_path(workspace, names[at]), {script, strlen(script)}});
    }
    write_files(arena, copies);
}

Words picolibc_link(const Workspace *workspace, const Request *request, CLibrary library, Words probe, Words job) {
    Arena *arena = workspace->arena;
    const char *crt0 = arena_format(arena, "%s/lib/%s/crt0%s%s.o", library.root, c_library_multilib(arena, probe),
                                    request->crt0 ? "-" : "", request->crt0 ? request->crt0 : "");
    if (words_have(job, "-r")) return job;
    /* The user's flags may override these. */
    Words command = {0};
    provide_scripts(workspace, library.root, link_is_by_lld(job));
    ADD_WORDS(arena, &command, job.items[0], "-L", workspace->folder, "--gc-sections");
    choose_printf(arena, probe, &command);
    for (uint32_t at = 1; at < job.count; at++) {
        const char *word = job.items[at];
        PUSH(arena, command, strcmp(word, "crt0.o") == 0 ? crt0 : word);
        if (!strcmp(word, "-lc") && request->oslib) PUSH(arena, command, arena_format(arena, "-l%s", request->oslib));
    }
    /* Last, because it reads the memory map from the user's --defsym flags. */
    if (!link_names_script(job)) ADD_WORDS(arena, &command, "-T", request->is_cxx ? "picolibcpp.ld" : "picolibc.ld");
    return command;
}
