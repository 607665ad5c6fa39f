#include "driver/cc/gcc.h"

#include <unistd.h>

/* A project that calls the compiler by GCC's name has been kept free of GCC's warnings. GCC lacks these, or means less by them. */
static const char *const wider_warnings[] = {"asm-operand-widths",
                                             "c11-extensions",
                                             "c23-extensions",
                                             "constant-logical-operand",
                                             "deprecated-non-prototype",
                                             "double-promotion",
                                             "format",
                                             "format-security",
                                             "gnu",
                                             "header-guard",
                                             "ignored-attributes",
                                             "ignored-optimization-argument",
                                             "implicit-const-int-float-conversion",
                                             "inconsistent-missing-override",
                                             "initializer-overrides",
                                             "mismatched-tags",
                                             "null-pointer-arithmetic",
                                             "parentheses-equality",
                                             "self-assign",
                                             "sometimes-uninitialized",
                                             "strict-prototypes",
                                             "string-plus-int",
                                             "tautological-compare",
                                             "typedef-redefinition",
                                             "uninitialized-const-pointer",
                                             "unknown-attributes",
                                             "unknown-pragmas",
                                             "unknown-warning-option",
                                             "unneeded-internal-declaration",
                                             "unterminated-string-initialization",
                                             "unused-command-line-argument",
                                             "unused-private-field"};

/* The folder that this flag adds to the search for headers, or NULL. */
static const char *header_folder(Words flags, uint32_t at) {
    static const char *const names[] = {"-I", "-isystem", "-iquote"};
    for (size_t name = 0; name < COUNT_OF(names); name++) {
        const char *rest = word_after(flags.items[at], names[name]);
        if (rest) return *rest || at + 1 == flags.count ? rest : flags.items[at + 1];
    }
    return NULL;
}

/* CMSIS 6 has a header for each compiler. clang's names other symbols than a linker script for GCC defines, and its start-up code
 * copies no data. */
static void choose_cmsis_header(Arena *arena, Words flags, Words *defaults) {
    for (uint32_t at = 1; at < flags.count; at++) {
        const char *folder = header_folder(flags, at);
        if (!folder) continue;
        const char *for_clang = arena_format(arena, "%s/cmsis_clang.h", folder),
                   *for_gcc = arena_format(arena, "%s/cmsis_gcc.h", folder);
        if (access(for_clang, F_OK) == 0 && access(for_gcc, F_OK) == 0)
            ADD_WORDS(arena, defaults, "-Xclang", "-remap-file", "-Xclang",
                      arena_format(arena, "%s;%s", for_clang, for_gcc));
    }
}

Words gcc_defaults(Arena *arena, Words flags) {
    Words defaults = {0};
    ADD_WORDS(arena, &defaults, "--target=arm-none-eabi", "-mfloat-abi=soft", "-fshort-enums", "-fuse-ld=bfd");
    for (size_t at = 0; at < COUNT_OF(wider_warnings); at++)
        PUSH(arena, defaults, arena_format(arena, "-Wno-error=%s", wider_warnings[at]));
    choose_cmsis_header(arena, flags, &defaults);
    return defaults;
}
