#include "driver/cc/request.h"
#include "driver/cc/bridge.h"
#include "driver/cc/gcc.h"
#include "driver/cc/hexagon_sdk.h"
#include "support/words.h"

#include <ctype.h>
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
                 {"-mv6", "hexagon-unknown-elf"},          {"-mv7", "hexagon-unknown-elf"},
                 {"-mv8", "hexagon-unknown-elf"}};
    for (size_t at = 0; at < COUNT_OF(hints); at++)
        if (words_after(flags, hints[at].prefix)) return hints[at].target;
    return NULL;
}

static bool is_for(const Request *request, const char *architecture) {
    const char *target = words_have(request->clang, "-target") ? words_value(request->clang, "-target")
                                                               : words_after(request->clang, "--target=");
    return target && word_after(target, architecture);
}

bool request_is_for_arm(const Request *request) { return is_for(request, "arm") || is_for(request, "thumb"); }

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
    /* clang would turn a search of words for zero into a call, which few C libraries of firmware define. */
    PUSH(arena, defaults, "-fno-builtin-wcslen");
    /* Lindy unrolls loops itself, where that pays on the core. A pragma still unrolls its loop in clang. */
    if (!words_have(request->clang, "-funroll-loops") && !words_after(request->clang, "-unroll-"))
        ADD_WORDS(arena, &defaults, "-mllvm", "-unroll-runtime=false", "-mllvm", "-unroll-allow-partial=false");
    if (request->is_named_gcc) words_append(arena, &defaults, gcc_defaults(arena, request->clang));
    else PUSH(arena, defaults, "-fuse-ld=lld");
    /* Unlike GCC, clang would put the C library in a partial link for Arm. */
    if (words_have(request->clang, "-r")) PUSH(arena, defaults, "-nostdlib");
    return defaults;
}

static void take_specs(Arena *arena, Request *request, const char *path) {
    static const struct {
        const char *name;
        unsigned bit;
    } known[] = {{"picolibc.specs", SPECS_PICOLIBC},
                 {"picolibcpp.specs", SPECS_PICOLIBC},
                 {"nano.specs", SPECS_NANO},
                 {"nosys.specs", SPECS_NOSYS},
                 {"rdimon.specs", SPECS_RDIMON}};
    const char *name = file_name_of(path);
    if (name != path) request->specs_path = path;
    for (size_t at = 0; at < COUNT_OF(known); at++)
        if (!strcmp(name, known[at].name)) {
            request->specs |= known[at].bit;
            return;
        }
    fail(arena->diagnostics,
         "unknown specs file '%s'; lindy-cc knows nano.specs, nosys.specs, rdimon.specs and picolibc.specs", path);
}

static void add_for_front_end(Arena *arena, Words *flags, const char *flag) {
    ADD_WORDS(arena, flags, "-Xclang", flag);
}

static void take_hardening(Arena *arena, Words *flags, const char *list) {
    enum { RETURNS = 1, CALLS = 2 }; /* the first four scopes are numbered by these bits */
    int hardened = 0;
    for (const char *at = list; *at || at == list; at += *at == ',') {
        const char *scope = arena_format(arena, "%.*s", (int)strcspn(at, ","), at);
        int index = word_index("none|retbr|blr|all|comdat|nocomdat", scope);
        if (index < 0) fail(arena->diagnostics, "-mharden-sls takes none, retbr, blr or all, not '%s'", scope);
        if (index <= (RETURNS | CALLS)) hardened = index ? hardened | index : 0;
        at += strlen(scope);
    }
    ADD_WORDS(arena, flags, "-Xclang", "-target-feature", "-Xclang",
              hardened & RETURNS ? "+harden-sls-retbr" : "-harden-sls-retbr");
    ADD_WORDS(arena, flags, "-Xclang", "-target-feature", "-Xclang",
              hardened & CALLS ? "+harden-sls-blr" : "-harden-sls-blr");
}

static void take_patch_room(Arena *arena, Words *flags, const char *value) {
    char *end;
    unsigned long total = strtoul(value, &end, 10), before = *end == ',' ? strtoul(end + 1, &end, 10) : 0;
    if (!isdigit((unsigned char)*value) || *end || before > total)
        fail(arena->diagnostics, "-fpatchable-function-entry takes N or N,M, with M at most N, not '%s'", value);
    add_for_front_end(arena, flags, arena_format(arena, "-fpatchable-function-entry=%lu", total));
    add_for_front_end(arena, flags, arena_format(arena, "-fpatchable-function-entry-offset=%lu", before));
}

/* clang's driver refuses or drops these for Lindy's targets, since its own back ends lack them. Its front end takes them. */
static bool take_front_end_flag(Arena *arena, Words *flags, const char *word) {
    const char *value;
    if (word_after(word, "-fzero-call-used-regs=") || !strcmp(word, "-pg")) add_for_front_end(arena, flags, word);
    else if ((value = word_after(word, "-mharden-sls="))) take_hardening(arena, flags, value);
    else if ((value = word_after(word, "-fpatchable-function-entry="))) take_patch_room(arena, flags, value);
    else return false;
    return true;
}

/* GCC's flags that clang lacks, or spells in another way. */
static bool take_gcc_flag(Arena *arena, Request *request, Words *front_end, const char *word) {
    const char *value;
    if (!strcmp(word, "-fsingle-precision-constant"))
        add_for_front_end(arena, front_end, "-cl-single-precision-constant");
    else if ((value = word_after(word, "--entry="))) ADD_WORDS(arena, &request->clang, "-e", value);
    /* The core's own unit is what clang takes when none is named. */
    else if (!strcmp(word, "-mfpu=auto")) words_remove_prefixed(&request->clang, "-mfpu=");
    else return false;
    return true;
}

/* Returns whether the word is for lindy-cc alone. */
static bool take_own_flag(Arena *arena, Request *request, const char *word) {
    const char *value;
    if ((value = word_after(word, "--specs=")) || (value = word_after(word, "-specs=")))
        take_specs(arena, request, value);
    else if ((value = word_after(word, "--picolibc-prefix="))) request->picolibc_prefix = value;
    else if ((value = word_after(word, "--crt0="))) request->crt0 = value;
    else if ((value = word_after(word, "--oslib="))) request->oslib = value;
    else if ((value = word_after(word, "-Xlindy="))) PUSH(arena, request->lindy_flags, value);
    else if (!strcmp(word, "-###")) request->is_dry_run = true;
    else if (!strcmp(word, "--help")) request->wants_help = true;
    else return false;
    return true;
}

typedef struct {
    Arena *arena;
    Words words;
} Expansion;

static void take_word(void *context, const char *word) {
    Expansion *expansion = context;
    PUSH(expansion->arena, expansion->words, arena_format(expansion->arena, "%s", word));
}

Words expand_response_files(Arena *arena, Words words) {
    Expansion all = {.arena = arena};
    if (!llvm_expand_response_files((int)words.count, (char **)words.items, take_word, &all))
        fail(arena->diagnostics, "%s", LAST(all.words));
    return all.words;
}

static void refuse_conflicts(Arena *arena, const Request *request) {
    if (words_after(request->clang, "-working-directory") || words_after(request->clang, "-fproc-stat-report"))
        fail(arena->diagnostics, "-working-directory and -fproc-stat-report are not supported");
    if (!(request->specs & SPECS_PICOLIBC) && (request->picolibc_prefix || request->crt0 || request->oslib))
        fail(arena->diagnostics, "--crt0, --oslib and --picolibc-prefix need --specs=picolibc.specs");
    if (request->specs & SPECS_PICOLIBC && request->specs != SPECS_PICOLIBC)
        fail(arena->diagnostics, "picolibc.specs cannot go with the specs files of newlib");
    if (request->specs && is_for(request, "hexagon")) fail(arena->diagnostics, "specs files are for Arm only");
    if (!request_is_for_arm(request) &&
        (words_have(request->clang, "-mcmse") || words_after(request->clang, "+harden-sls-")))
        fail(arena->diagnostics, "-mcmse and -mharden-sls are for Arm only");
}

/* The word after one of these is its value, whatever it looks like. */
#define PASSING_ON "-Xclang|-Xlinker|-Xassembler|-Xpreprocessor|-mllvm|-o"

/* GCC makes no vectors at -Os or -Oz, and start-up code counts on that until it has switched the unit on. */
static Words without_vectors_for_size(Arena *arena, Words flags) {
    const char *level = NULL;
    EACH (word, flags)
        if (word_at && word_after(word, "-O") && word_index(PASSING_ON, flags.items[word_at - 1]) < 0) level = word + 2;
    if (!level || word_index("s|z", level) < 0 || words_have(flags, "-ftree-vectorize")) return flags;
    uint32_t next = words_find(flags, arena_format(arena, "-O%s", level)) + 1;
    Words all = {0};
    words_append(arena, &all, (Words){flags.items, next, 0});
    ADD_WORDS(arena, &all, "--start-no-unused-arguments", "-fno-vectorize", "-fno-slp-vectorize",
              "--end-no-unused-arguments");
    words_append(arena, &all, (Words){flags.items + next, flags.count - next, 0});
    return all;
}

Request request_parse(Arena *arena, int count, char **arguments) {
    const char *name = file_name_of(arguments[0]);
    Request request = {.is_cxx = strstr(name, "++"), .is_named_gcc = word_after(name, "arm-none-eabi-")};
    const char *clang = getenv("LINDY_CLANG");
    PUSH(arena, request.clang, clang && *clang ? clang : "clang-" LINDY_LLVM_MAJOR);
    Words given = expand_response_files(arena, (Words){(const char **)arguments + 1, count - 1, 0});
    Words front_end = {0};
    for (const char **at = given.items, **end = at + given.count; at < end; at++) {
        const char *word = *at;
        if (word_index("-Xlindy|-specs|--specs", word) >= 0) {
            if (++at == end) fail(arena->diagnostics, "%s needs a value", word);
            take_own_flag(arena, &request, arena_format(arena, "%s=%s", word, *at));
        } else if (!strcmp(word, "--entry")) PUSH(arena, request.clang, "-e");
        else if (word_index(PASSING_ON, word) >= 0 && at + 1 < end && strcmp(at[1], "-Xlindy") != 0) {
            ADD_WORDS(arena, &request.clang, word, at[1]);
            at++;
        } else if (!take_own_flag(arena, &request, word) && !take_front_end_flag(arena, &front_end, word) &&
                   !take_gcc_flag(arena, &request, &front_end, word))
            PUSH(arena, request.clang, word);
    }
    if (request.is_named_gcc) request.clang = without_vectors_for_size(arena, request.clang);
    request.is_verbose = words_have(request.clang, "-v") || words_have(request.clang, "--verbose");
    request_add_defaults(arena, &request, usual_defaults(arena, &request));
    /* That has the function count its calls as GCC's does. */
    if (words_have(front_end, "-pg") && request_is_for_arm(&request)) ADD_WORDS(arena, &front_end, "-meabi", "gnu");
    if (front_end.count) request_add_defaults(arena, &request, front_end);
    if (is_for(&request, "hexagon")) request.clang = hexagon_sdk_flags(arena, request.clang);
    refuse_conflicts(arena, &request);
    return request;
}
