#include "cc/picolibc.h"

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

/* The last folder in `place` that is named for a version of GCC, or NULL. */
static const char *versioned_folder(Arena *arena, const Request *request, const char *place) {
    const char *prefixes[] = {request->picolibc_prefix, "/usr"}, *folder = NULL;
    for (int at = !request->picolibc_prefix; at < 2 && !folder; at++) {
        glob_t found;
        if (glob(arena_format(arena, "%s/%s/[0-9]*", prefixes[at], place), 0, NULL, &found) != 0) continue;
        folder = arena_format(arena, "%s", found.gl_pathv[found.gl_pathc - 1]);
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
    for (size_t at = 0; at < sizeof kinds / sizeof *kinds; at++)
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

Words picolibc_link(Arena *arena, const Request *request, Words probe, Words job) {
    const char *root = picolibc_folder(arena, request), *variant = multilib(arena, probe);
    const char *libraries = arena_format(arena, "%s/lib/%s", root, variant);
    const char *gcc = versioned_folder(arena, request, "lib/gcc/arm-none-eabi");
    const char *crt0 =
        arena_format(arena, "%s/crt0%s%s.o", libraries, request->crt0 ? "-" : "", request->crt0 ? request->crt0 : "");
    bool is_final = !words_have(job, "-r");
    Words command = {0};
    EACH (word, job) {
        PUSH(arena, command, strcmp(word, "crt0.o") == 0 ? crt0 : word);
        if (!strcmp(word, "-lc") && request->oslib) PUSH(arena, command, arena_format(arena, "-l%s", request->oslib));
        if (word_at || !is_final) continue;
        /* First, so that the user's flags win. libgcc's assembly has no note about the stack, and GNU ld warns. */
        ADD_WORDS(arena, &command, "--gc-sections", "-z", "noexecstack");
        choose_printf(arena, probe, &command);
    }
    PUSH(arena, command, arena_format(arena, "-L%s", libraries));
    if (gcc) PUSH(arena, command, arena_format(arena, "-L%s/%s", gcc, variant));
    PUSH(arena, command, arena_format(arena, "-L%s/lib", root));
    if (is_final && !names_script(job))
        ADD_WORDS(arena, &command, "-T", request->is_cxx ? "picolibcpp.ld" : "picolibc.ld");
    return command;
}
