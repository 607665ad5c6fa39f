#include "driver/cc/c_library.h"
#include "support/words.h"

#include <glob.h>
#include <limits.h>
#include <unistd.h>

static bool exists(const char *path) { return access(path, F_OK) == 0; }

static long major_version(const char *folder) { return strtol(strrchr(folder, '/') + 1, NULL, 10); }

/* The folder in one of these places that is named for the latest version of GCC, or NULL. */
static const char *versioned_folder(Arena *arena, Words places) {
    const char *folder = NULL;
    EACH (place, places) {
        glob_t found;
        if (folder || glob(arena_format(arena, "%s/[0-9]*", place), 0, NULL, &found) != 0) continue;
        for (char **path = found.gl_pathv; *path; path++)
            if (!folder || major_version(*path) >= major_version(folder)) folder = arena_format(arena, "%s", *path);
        globfree(&found);
    }
    return folder;
}

/* A specs file that is named with its folder tells which installation is meant. */
static const char *prefix_of_specs(Arena *arena, const char *path) {
    static const char *const folders[] = {"/lib/picolibc/arm-none-eabi/", "/lib/gcc/arm-none-eabi/",
                                          "/lib/arm-none-eabi/", "/arm-none-eabi/lib/"};
    char real[PATH_MAX];
    if (!realpath(path, real)) fail(arena->diagnostics, "cannot find the specs file '%s'", path);
    for (size_t at = 0; at < COUNT_OF(folders); at++)
        if (strstr(real, folders[at]))
            return arena_format(arena, "%.*s", (int)(strstr(real, folders[at]) - real), real);
    fail(arena->diagnostics, "the specs file '%s' is not part of an installed C library, and lindy-cc reads no others",
         path);
}

static const char *sysroot_of(const Request *request) {
    return words_have(request->clang, "--sysroot") ? words_value(request->clang, "--sysroot")
                                                   : words_after(request->clang, "--sysroot=");
}

static const char *root_of(Arena *arena, const Request *request, const char *prefix) {
    if (request->specs & SPECS_PICOLIBC) {
        const char *root = arena_format(arena, "%s/lib/picolibc/arm-none-eabi", prefix);
        if (exists(root)) return root;
        fail(arena->diagnostics, "no picolibc in '%s'; install picolibc-arm-none-eabi, or give --picolibc-prefix",
             root);
    }
    const char *sysroot = sysroot_of(request), *own = arena_format(arena, "%s/arm-none-eabi", prefix),
               *root = sysroot       ? sysroot
                       : exists(own) ? own
                                     : arena_format(arena, "%s/lib/arm-none-eabi", prefix);
    bool is_there = exists(arena_format(arena, "%s/lib/nosys.specs", root));
    if (!is_there && request->specs)
        fail(arena->diagnostics, "no newlib in '%s'; install libnewlib-arm-none-eabi, or give --sysroot", root);
    return is_there ? root : NULL;
}

CLibrary c_library_find(Arena *arena, const Request *request) {
    if (!request->specs && !request_is_for_arm(request)) return (CLibrary){0};
    const char *named = request->specs_path ? prefix_of_specs(arena, request->specs_path) : "/usr",
               *prefix = request->picolibc_prefix ? request->picolibc_prefix : named,
               *root = root_of(arena, request, prefix);
    Words gcc = {0}, cxx = {0};
    if (root && sysroot_of(request)) PUSH(arena, gcc, arena_format(arena, "%s/../lib/gcc/arm-none-eabi", root));
    ADD_WORDS(arena, &gcc, arena_format(arena, "%s/lib/gcc/arm-none-eabi", prefix), "/usr/lib/gcc/arm-none-eabi");
    if (root) PUSH(arena, cxx, arena_format(arena, "%s/include/c++", root));
    ADD_WORDS(arena, &cxx, arena_format(arena, "%s/include/newlib/c++", prefix), "/usr/include/newlib/c++");
    return (CLibrary){root, versioned_folder(arena, gcc), request->is_cxx ? versioned_folder(arena, cxx) : NULL};
}

static bool has_feature(Arena *arena, Words probe, const char *name) {
    return words_find(probe, arena_format(arena, "+%s", name)) > words_find(probe, arena_format(arena, "-%s", name));
}

const char *c_library_multilib(Arena *arena, Words probe) {
    const char *triple = words_value(probe, "-triple");
    bool is_hard = !strcmp(words_value(probe, "-mfloat-abi"), "hard"), is_v8 = word_after(triple, "thumbv8");
    const char *unit = has_feature(arena, probe, "fp64") ? "dp" : has_feature(arena, probe, "vfp2sp") ? "fp" : NULL;
    if (!is_v8 && !word_after(triple, "thumbv7em")) return "thumb/v7-m/nofp";
    if (unit)
        return arena_format(arena, "thumb/%s+%s/%s", is_v8 ? "v8-m.main" : "v7e-m", unit, is_hard ? "hard" : "softfp");
    return !is_v8 ? "thumb/v7e-m/nofp" : is_hard ? "thumb/v8.1-m.main+mve/hard" : "thumb/v8-m.main/nofp";
}

static void add_headers(Arena *arena, const Request *request, CLibrary library, Words probe, Words *flags) {
    const char *nano = arena_format(arena, "%s/include/newlib-nano", library.root),
               *standard = words_after(request->clang, "-stdlib=");
    if (library.cxx && (!standard || !strcmp(standard, "libstdc++")))
        ADD_WORDS(arena, flags, "-stdlib++-isystem", library.cxx, "-stdlib++-isystem",
                  arena_format(arena, "%s/arm-none-eabi/%s", library.cxx, c_library_multilib(arena, probe)),
                  "-stdlib++-isystem", arena_format(arena, "%s/backward", library.cxx));
    if (request->specs & SPECS_NANO)
        ADD_WORDS(arena, flags, "-isystem", exists(nano) ? nano : arena_format(arena, "%s/include/nano", library.root));
    /* Last, so that the project's own come first. */
    if (request->specs & SPECS_PICOLIBC ||
        (!words_have(request->clang, "-nostdinc") && !words_have(request->clang, "-nostdlibinc")))
        ADD_WORDS(arena, flags, "-idirafter", arena_format(arena, "%s/include", library.root));
}

Words c_library_defaults(Arena *arena, const Request *request, CLibrary library, Words probe) {
    Words flags = {0};
    add_headers(arena, request, library, probe, &flags);
    /* GCC built these libraries, and its enumerations are as small as they can be. */
    if (request->specs) PUSH(arena, flags, "-fshort-enums");
    if (request->specs & SPECS_PICOLIBC) PUSH(arena, flags, "-ftls-model=local-exec");
    ADD_WORDS(arena, &flags, "-stdlib=libstdc++", "-rtlib=libgcc", "-unwindlib=none");
    return flags;
}

bool link_names_script(Words job) {
    EACH (word, job)
        if (word_after(word, "--script") ||
            (word_after(word, "-T") && !strchr(word, '=') &&
             word_index("text|data|bss|text-segment|rodata-segment|ldata-segment", word + 2) < 0))
            return true;
    return false;
}

Words c_library_link(const Workspace *workspace, const Request *request, CLibrary library, Words probe, Words job) {
    Arena *arena = workspace->arena;
    const char *variant = c_library_multilib(arena, probe);
    ADD_WORDS(arena, &job, "-L", arena_format(arena, "%s/lib/%s", library.root, variant));
    if (library.gcc) ADD_WORDS(arena, &job, "-L", arena_format(arena, "%s/%s", library.gcc, variant));
    Words command =
              (request->specs & SPECS_PICOLIBC ? picolibc_link : newlib_link)(workspace, request, library, probe, job),
          whole = {0};
    /* libgcc's assembly has no note about the stack, and GNU ld would warn. */
    ADD_WORDS(arena, &whole, command.items[0], "-z", "noexecstack");
    words_append(arena, &whole, (Words){command.items + 1, command.count - 1, 0});
    return whole;
}

/* ---- Questions ---- */

/* The rest of the flag, which takes one dash or two; or NULL. */
static const char *asked(const Request *request, const char *flag) {
    const char *rest = words_after(request->clang, flag);
    return rest ? rest : words_after(request->clang, flag + 1);
}

bool c_library_is_asked(const Request *request) { return asked(request, "--print-") && request_is_for_arm(request); }

/* As GCC does, it gives back a name that it cannot find. */
static const char *find_file(Arena *arena, CLibrary library, const char *variant, const char *name) {
    const char *folders[] = {library.gcc, library.root ? arena_format(arena, "%s/lib", library.root) : NULL};
    for (unsigned at = 0; at < 2 * COUNT_OF(folders); at++) {
        if (!folders[at % 2]) continue;
        const char *path =
            arena_format(arena, "%s/%s%s%s", folders[at % 2], at < 2 ? variant : "", at < 2 ? "/" : "", name);
        if (exists(path)) return path;
    }
    return name;
}

const char *c_library_answer(Arena *arena, const Request *request, CLibrary library, Words probe) {
    const char *variant = c_library_multilib(arena, probe), *name = asked(request, "--print-file-name=");
    /* The compiler's own headers are clang's. */
    if (name && strcmp(name, "include") != 0) return find_file(arena, library, variant, name);
    if (asked(request, "--print-libgcc-file-name")) return find_file(arena, library, variant, "libgcc.a");
    if (asked(request, "--print-multi-directory")) return variant;
    if (asked(request, "--print-sysroot"))
        return library.root ? library.root : sysroot_of(request) ? sysroot_of(request) : "";
    return NULL;
}
