#include "driver/cc/request.h"

#include <unistd.h>

void request_add_defaults(Arena *arena, Request *request, Words defaults) {
    Words all = {0};
    ADD_WORDS(arena, &all, request->clang.items[0], "--start-no-unused-arguments");
    words_append(arena, &all, defaults);
    PUSH(arena, all, "--end-no-unused-arguments");
    words_append(arena, &all, (Words){request->clang.items + 1, request->clang.count - 1, 0});
    request->clang = all;
}

/* A cross compiler from a vendor needs no --target, so a project's flags may name only the CPU. */
static const char *implied_target(Words flags) {
    static const struct {
        const char *prefix, *target;
    } hints[] = {{"-mcpu=cortex-m", "arm-none-eabi"},      {"-march=armv8.1-m", "arm-none-eabi"},
                 {"-march=armv8-m", "arm-none-eabi"},      {"-march=armv7-m", "arm-none-eabi"},
                 {"-march=armv7e-m", "arm-none-eabi"},     {"-march=armv6-m", "arm-none-eabi"},
                 {"-mcpu=hexagon", "hexagon-unknown-elf"}, {"-mv5", "hexagon-unknown-elf"},
                 {"-mv6", "hexagon-unknown-elf"},          {"-mv7", "hexagon-unknown-elf"}};
    for (size_t at = 0; at < COUNT_OF(hints); at++)
        if (words_after(flags, hints[at].prefix)) return hints[at].target;
    return NULL;
}

static Words usual_defaults(Arena *arena, const Request *request) {
    Words defaults = {0};
    const char *target = implied_target(request->clang), *terminal = getenv("TERM");
    if (target) PUSH(arena, defaults, arena_format(arena, "--target=%s", target));
    if (request->is_cxx) PUSH(arena, defaults, "--driver-mode=g++");
    /* clang plans its jobs with a file as standard error, so it cannot see the terminal. */
    if (isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 && !getenv("NO_COLOR"))
        PUSH(arena, defaults, "-fcolor-diagnostics");
    /* Or clang would drop -frounding-math and its like, which its own back ends cannot keep. */
    ADD_WORDS(arena, &defaults, "-Xclang", "-fexperimental-strict-floating-point");
    /* Lindy unrolls loops itself, where that pays on the core. A pragma still unrolls its loop in clang. */
    if (!words_have(request->clang, "-funroll-loops") && !words_after(request->clang, "-unroll-"))
        ADD_WORDS(arena, &defaults, "-mllvm", "-unroll-runtime=false", "-mllvm", "-unroll-allow-partial=false");
    PUSH(arena, defaults, "-fuse-ld=lld");
    /* Unlike GCC, clang would put the C library in a partial link for Arm. */
    if (words_have(request->clang, "-r")) PUSH(arena, defaults, "-nostdlib");
    return defaults;
}

/* Returns whether the word is for lindy-cc alone. */
static bool take_own_flag(Arena *arena, Request *request, const char *word) {
    const char *value;
    if (!strcmp(word, "--specs=picolibc.specs") || !strcmp(word, "-specs=picolibc.specs") ||
        !strcmp(word, "--specs=picolibcpp.specs") || !strcmp(word, "-specs=picolibcpp.specs"))
        request->uses_picolibc = true;
    else if ((value = word_after(word, "--picolibc-prefix="))) request->picolibc_prefix = value;
    else if ((value = word_after(word, "--crt0="))) request->crt0 = value;
    else if ((value = word_after(word, "--oslib="))) request->oslib = value;
    else if ((value = word_after(word, "-Xlindy="))) PUSH(arena, request->lindy_flags, value);
    else if (!strcmp(word, "-###")) request->is_dry_run = true;
    else if (!strcmp(word, "--help")) request->wants_help = true;
    else return false;
    return true;
}

static bool names_cxx_driver(const char *program) {
    const char *slash = strrchr(program, '/');
    return strstr(slash ? slash : program, "++") != NULL;
}

Request request_parse(Arena *arena, int count, char **arguments) {
    Request request = {.is_cxx = names_cxx_driver(arguments[0])};
    const char *clang = getenv("LINDY_CLANG");
    PUSH(arena, request.clang, clang && *clang ? clang : "clang-" LINDY_LLVM_MAJOR);
    for (int at = 1; at < count; at++) {
        const char *word = arguments[at];
        if (!strcmp(word, "-Xlindy")) {
            if (++at == count) fail(arena->diagnostics, "-Xlindy needs a value");
            PUSH(arena, request.lindy_flags, arguments[at]);
        } else if (!take_own_flag(arena, &request, word)) PUSH(arena, request.clang, word);
    }
    /* clang's driver writes that file only when it runs the jobs itself. */
    if (words_after(request.clang, "-MJ"))
        fail(arena->diagnostics, "-MJ is not supported; have the build system write the compilation database");
    if (!request.uses_picolibc && (request.picolibc_prefix || request.crt0 || request.oslib))
        fail(arena->diagnostics, "--crt0, --oslib and --picolibc-prefix need --specs=picolibc.specs");
    request.is_verbose = words_have(request.clang, "-v") || words_have(request.clang, "--verbose");
    request_add_defaults(arena, &request, usual_defaults(arena, &request));
    return request;
}
