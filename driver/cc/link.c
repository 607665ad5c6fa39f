#include "driver/cc/link.h"

#include "driver/cc/bridge.h"
#include "driver/cc/link_dependencies.h"
#include "driver/cc/lto.h"
#include "driver/cc/plan.h"
#include "driver/files.h"
#include "targets/targets.h"

#include <unistd.h>

static const char *runtime_name(Words probe) {
    const char *triple = words_value(probe, "-triple");
    if (word_after(triple, "hexagon")) return "hexagon";
    if (!word_after(triple, "thumb")) return NULL;
    return strcmp(words_value(probe, "-mfloat-abi"), "hard") == 0 ? "thumb-hard" : "thumb-soft";
}

/* It comes last, so that a C library's memcpy wins. It calls libgcc, and GNU ld never looks back, so it comes before
 * that too. It takes the place of LLVM's own. */
static Words with_runtime(Arena *arena, Words job, const char *archive) {
    Words command = {0};
    EACH (word, job) {
        if (!strcmp(word, "-lgcc") || !strcmp(word, "--end-group")) PUSH(arena, command, archive);
        if (strcmp(word, "-lclang_rt.builtins-hexagon") != 0) PUSH(arena, command, word);
    }
    PUSH(arena, command, archive);
    return command;
}

typedef struct {
    const Workspace *workspace;
    const Request *request;
    CLibrary library;
    Words probe;
} Link;

static Words completed(const Link *link, Words job) {
    Arena *arena = link->workspace->arena;
    const char *name = runtime_name(link->probe);
    if (name && !words_have(job, "-r"))
        job = with_runtime(arena, job, installed_file(arena, arena_format(arena, "%s/liblindy-rt.a", name)));
    return link->library.root ? c_library_link(link->workspace, link->request, link->library, link->probe, job) : job;
}

/* lld says nothing of this, and GNU ld says it of each member of the C library, whose interface has no enumerations. */
static void warn_of_enum_sizes(Words job) {
    const char *first[HAS_WORD_ENUMS + 1] = {NULL};
    for (uint32_t at = 1; at < job.count; at++) {
        const char *word = job.items[at];
        unsigned sizes = *word == '-' || !strcmp(job.items[at - 1], "-o") ? 0 : llvm_enum_sizes(word);
        for (unsigned size = HAS_SMALL_ENUMS; size <= HAS_WORD_ENUMS; size++)
            if (sizes & size && !first[size]) first[size] = word;
    }
    if (first[HAS_SMALL_ENUMS] && first[HAS_WORD_ENUMS] && !words_have(job, "--no-enum-size-warning"))
        fprintf(stderr,
                "lindy-cc: warning: enumerations are as small as can be in '%s', and of 32 bits in '%s'; "
                "give every file the same --specs, or -fshort-enums\n",
                first[HAS_SMALL_ENUMS], first[HAS_WORD_ENUMS]);
}

/* `has_bitcode` is set, and nothing is printed, if the link stopped for that. */
static int run_linker(const Link *link, Words command, bool *has_bitcode) {
    Arena *arena = link->workspace->arena;
    if (link_is_by_lld(command)) ADD_WORDS(arena, &command, LTO_GUARD);
    else if (link->library.root) PUSH(arena, command, "--no-enum-size-warning");
    if (link->request->is_verbose || link->request->is_dry_run) process_print(stderr, command);
    if (link->request->is_dry_run) return 0;
    const char *log = workspace_path(link->workspace, "linked");
    int status = process_run_capturing(link->workspace, command, (const char *[]){NULL, log});
    const char *messages = access(log, F_OK) == 0 ? read_file(arena, log).bytes : "";
    *has_bitcode = status && strstr(messages, LTO_GUARD_NAME);
    if (!*has_bitcode) fputs(messages, stderr);
    return status;
}

/* Without LLVM's plugin, GNU ld refuses bitcode. */
static Words without_plugin(Arena *arena, Words job) {
    Words command = {0};
    for (uint32_t at = 0; at < job.count; at++)
        if (!strcmp(job.items[at], "-plugin") || !strcmp(job.items[at], "--plugin")) at++;
        else if (!word_after(job.items[at], "-plugin") && !word_after(job.items[at], "--plugin"))
            PUSH(arena, command, job.items[at]);
    return command;
}

static int link_with_bitcode(const Link *link, Words job, Words *bitcode) {
    Arena *arena = link->workspace->arena;
    Words by_lld = {0};
    words_append(arena, &by_lld, job);
    if (!link_is_by_lld(job)) by_lld.items[0] = "ld.lld-" LINDY_LLVM_MAJOR;
    Lto lto = {link->workspace, link->request, .probe = link->probe};
    int status = lto_compile(&lto, completed(link, by_lld));
    EACH (input, lto.inputs) PUSH(arena, *bitcode, input.path);
    if (words_after(link->request->clang, "-gsplit-dwarf") && !words_have(link->request->clang, "-gno-split-dwarf"))
        fputs("lindy-cc: warning: with -flto, debug information stays in the program, despite -gsplit-dwarf\n", stderr);
    bool has_bitcode = false;
    if (!status)
        status = run_linker(link, lto_substitute(&lto, completed(link, without_plugin(arena, job))), &has_bitcode);
    if (has_bitcode)
        fail(arena->diagnostics,
             "the link needs bitcode that its optimisation did not: a linker script names it, or it defines a routine "
             "that only the final code calls; compile that file without -flto");
    return status;
}

/* lld says so when it meets bitcode, but GNU ld has to be spared it. */
static bool expects_bitcode(Words job) {
    EACH (word, job)
        if (word_at && !link_is_by_lld(job) && *word != '-' && llvm_bitcode_content(word) != HOLDS_NO_BITCODE)
            return true;
    return words_after(job, "-plugin");
}

int link_run(const Workspace *workspace, const Request *request, CLibrary library, Words job) {
    Link link = {workspace, request, library, plan_probe(workspace, request->clang)};
    if (!target_find(words_value(link.probe, "-triple"))) {
        if (request->is_verbose || request->is_dry_run) process_print(stderr, job);
        return request->is_dry_run ? 0 : process_run(workspace, job);
    }
    job = expand_response_files(workspace->arena, job);
    if (!request->is_dry_run && request_is_for_arm(request)) warn_of_enum_sizes(job);
    bool has_bitcode = !request->is_dry_run && expects_bitcode(job);
    int status =
        has_bitcode ? 0 : run_linker(&link, completed(&link, without_plugin(workspace->arena, job)), &has_bitcode);
    Words bitcode = {0};
    if (has_bitcode) status = link_with_bitcode(&link, job, &bitcode);
    if (!status && !request->is_dry_run) mend_link_dependencies(workspace, job, bitcode);
    return status;
}
