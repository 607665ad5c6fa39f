#include "driver/cc/picolibc.h"

#include "driver/files.h"

#include <glob.h>
#include <unistd.h>

static const char *picolibc_folder(Arena *arena, const Request *request) {
    const char *prefix = request->picolibc_prefix ? request->picolibc_prefix : "/usr";
    const char *folder = arena_format(arena, "%s/lib/picolibc/arm-none-eabi", prefix);
    if (access(folder, F_OK) != 0)
        fail(arena->diagnostics, "no picolibc in '%s'; install picolibc-arm-none-eabi, or give --picolibc-prefix",
             folder);
    return folder;
}

static long major_version(const char *folder) { return strtol(strrchr(folder, '/') + 1, NULL, 10); }

/* The folder in `place` that is named for the latest version of GCC, or NULL. */
static const char *versioned_folder(Arena *arena, const Request *request, const char *place) {
    const char *prefixes[] = {request->picolibc_prefix, "/usr"}, *folder = NULL;
    for (int at = !request->picolibc_prefix; at < 2 && !folder; at++) {
        glob_t found;
        if (glob(arena_format(arena, "%s/%s/[0-9]*", prefixes[at], place), 0, NULL, &found) != 0) continue;
        for (char **path = found.gl_pathv; *path; path++)
            if (!folder || major_version(*path) >= major_version(folder)) folder = arena_format(arena, "%s", *path);
        globfree(&found);
    }
    return folder;
}

static bool has_feature(Arena *arena, Words probe, const char *name) {
    return words_find(probe, arena_format(arena, "+%s", name)) > words_find(probe, arena_format(arena, "-%s", name));
}

static const char *multilib(Arena *arena, Words probe) {
    bool is_hard = !strcmp(words_value(probe, "-mfloat-abi"), "hard");
    const char *unit = has_feature(arena, probe, "fp64") ? "dp" : has_feature(arena, probe, "vfp2sp") ? "fp" : NULL;
    if (unit) return arena_format(arena, "thumb/v8-m.main+%s/%s", unit, is_hard ? "hard" : "softfp");
    return is_hard ? "thumb/v8.1-m.main+mve/hard" : "thumb/v8-m.main/nofp";
}

Words picolibc_defaults(Arena *arena, const Request *request, Words probe) {
    Words flags = {0};
    const char *cxx = request->is_cxx ? versioned_folder(arena, request, "include/newlib/c++") : NULL;
    if (cxx)
        ADD_WORDS(arena, &flags, "-stdlib++-isystem", cxx, "-stdlib++-isystem",
                  arena_format(arena, "%s/arm-none-eabi/%s", cxx, multilib(arena, probe)));
    ADD_WORDS(arena, &flags, "-idirafter", arena_format(arena, "%s/include", picolibc_folder(arena, request)));
    /* GCC built these libraries, and its enumerations are as small as they can be. */
    ADD_WORDS(arena, &flags, "-fshort-enums", "-ftls-model=local-exec");
    ADD_WORDS(arena, &flags, "-stdlib=libstdc++", "-rtlib=libgcc", "-unwindlib=none");
    return flags;
}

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

/* -Ttext=ADDRESS and its like are no scripts. */
static bool names_script(Words job) {
    EACH (word, job)
        if (word_after(word, "--script") || (word_after(word, "-T") && !strchr(word, '='))) return true;
    return false;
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

/* The linker, and the flags that the user's may override. */
static Words start_link(const Workspace *workspace, const Request *request, Words probe, Words job) {
    Arena *arena = workspace->arena;
    Words command = {0};
    PUSH(arena, command, job.items[0]);
    if (words_have(job, "-r")) return command;
    provide_scripts(workspace, picolibc_folder(arena, request), strstr(job.items[0], "lld") != NULL);
    ADD_WORDS(arena, &command, "-L", workspace->folder, "--gc-sections");
    /* libgcc's assembly has no note about the stack, and GNU ld would warn. */
    ADD_WORDS(arena, &command, "-z", "noexecstack");
    choose_printf(arena, probe, &command);
    return command;
}

Words picolibc_link(const Workspace *workspace, const Request *request, Words probe, Words job) {
    Arena *arena = workspace->arena;
    const char *variant = multilib(arena, probe), *gcc = versioned_folder(arena, request, "lib/gcc/arm-none-eabi");
    const char *libraries = arena_format(arena, "%s/lib/%s", picolibc_folder(arena, request), variant);
    const char *crt0 = request->crt0 ? arena_format(arena, "crt0-%s.o", request->crt0) : "crt0.o";
    Words command = start_link(workspace, request, probe, job);
    for (uint32_t at = 1; at < job.count; at++) {
        const char *word = job.items[at];
        PUSH(arena, command, strcmp(word, "crt0.o") == 0 ? arena_format(arena, "%s/%s", libraries, crt0) : word);
        if (!strcmp(word, "-lc") && request->oslib) PUSH(arena, command, arena_format(arena, "-l%s", request->oslib));
    }
    ADD_WORDS(arena, &command, "-L", libraries);
    if (gcc) ADD_WORDS(arena, &command, "-L", arena_format(arena, "%s/%s", gcc, variant));
    /* Last, because it reads the memory map from the user's --defsym flags. */
    if (!names_script(job) && !words_have(job, "-r"))
        ADD_WORDS(arena, &command, "-T", request->is_cxx ? "picolibcpp.ld" : "picolibc.ld");
    return command;
}
