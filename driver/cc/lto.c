#include "driver/cc/lto.h"

#include "driver/cc/bridge.h"
#include "driver/cc/codegen.h"
#include "driver/files.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *stand_in(Arena *arena, BitcodeInput input) {
    return arena_format(arena, "%s/%s", input.folder, file_name_of(input.path));
}

static const BitcodeInput *input_at(const Lto *lto, const char *word) {
    const char *searched = word_after(word, "-l:");
    EACH_POINTER (input, lto->inputs)
        if (searched ? !input->is_archive && !strcmp(file_name_of(input->path), searched) : !strcmp(input->path, word))
            return input;
    return NULL;
}

static void refuse(void *arena, const char *reason) {
    fail(((Arena *)arena)->diagnostics, "cannot copy an archive: %s", reason);
}

static bool is_thin_archive(Arena *arena, const char *path) {
    return word_after(read_file(arena, path).bytes, "!<thin>");
}

/* lld saves each thin module beside its file, so it is given a link to the file. A thin archive would then lose its members. */
static void add_input(Lto *lto, const char *path, bool is_archive) {
    Arena *arena = lto->workspace->arena;
    BitcodeInput input = {path, workspace_path(lto->workspace, arena_format(arena, "bitcode%06u", lto->inputs.count)),
                          is_archive};
    char real[PATH_MAX];
    if (!realpath(path, real) || mkdir(input.folder, 0700) != 0 || symlink(real, stand_in(arena, input)) != 0)
        fail(arena->diagnostics, "cannot make a link to '%s': %s", path, strerror(errno));
    if (is_archive && is_thin_archive(arena, path) && unlink(stand_in(arena, input)) == 0)
        llvm_copy_archive(path, stand_in(arena, input), true, refuse, arena);
    PUSH(arena, lto->inputs, input);
}

/* lld sees no caller of a secure entry function, and would drop it before it has a gateway. */
static void keep_function(void *context, const char *name) {
    Lto *lto = context;
    PUSH(lto->workspace->arena, lto->kept, arena_format(lto->workspace->arena, "--undefined=%s", name));
}

/* A line of the trace is a file, or an archive and then a member in brackets. */
static void note_traced(Lto *lto, Map *seen, char *line) {
    char *bracket = access(line, F_OK) == 0 ? NULL : strrchr(line, '(');
    if (bracket) bracket[strlen(bracket) - 1] = '\0', *bracket = '\0';
    llvm_list_secure_entries(line, bracket ? bracket + 1 : NULL, keep_function, lto);
    if ((*map_at(lto->workspace->arena, seen, hash_string(line)))++) return;
    BitcodeContent content = llvm_bitcode_content(line);
    if (content != HOLDS_NO_BITCODE) add_input(lto, line, content == HOLDS_BITCODE);
}

static Words without_output(const Lto *lto, Words link) {
    Words command = {0};
    words_append(lto->workspace->arena, &command, link);
    ADD_WORDS(lto->workspace->arena, &command, "-o", workspace_path(lto->workspace, "linked-whole"), "--lto-emit-llvm",
              "--thinlto-cache-dir=");
    return command;
}

static const char *text_if_there(Arena *arena, const char *path) {
    return access(path, F_OK) == 0 ? read_file(arena, path).bytes : "";
}

/* Gives the trace, and lld's messages. */
static char *trace_link(const Lto *lto, Words link, const char **messages) {
    Arena *arena = lto->workspace->arena;
    const char *logs[] = {workspace_path(lto->workspace, "trace"), workspace_path(lto->workspace, "trace-messages")};
    Words command = without_output(lto, link);
    ADD_WORDS(arena, &command, "--trace", "--error-limit=0", LTO_GUARD);
    *messages = process_run_capturing(lto->workspace, command, logs) ? text_if_there(arena, logs[1]) : "";
    return arena_format(arena, "%s", text_if_there(arena, logs[0]));
}

/* The flags that only GNU ld has do not bear on which symbols are needed. The real link still gets them. */
static Words without_unknown_flags(Arena *arena, Words link, const char *messages) {
    Words known = {0};
    EACH (word, link)
        if (!strstr(messages, arena_format(arena, "unknown argument '%s'", word))) PUSH(arena, known, word);
    return known;
}

/* Returns the link as lld can take it. Whatever lld has to say of bitcode, its next run says again. */
static Words find_inputs(Lto *lto, Words link) {
    Arena *arena = lto->workspace->arena;
    const char *messages;
    char *rest, *text = trace_link(lto, link, &messages);
    if (strstr(messages, "unknown argument"))
        text = trace_link(lto, link = without_unknown_flags(arena, link, messages), &messages);
    Map seen = {0};
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        note_traced(lto, &seen, line);
    EACH (word, link)
        if (!lto->inputs.count && *messages && *word != '-' && llvm_bitcode_content(word) == IS_BITCODE)
            fail(arena->diagnostics, "with -flto, lld must be able to read the link, and it says:\n%s", messages);
    return link;
}

/* The folders come first in the search for -l. */
static Words start_command(const Lto *lto, Words link) {
    Words command = {0};
    PUSH(lto->workspace->arena, command, link.items[0]);
    EACH (input, lto->inputs)
        if (input.is_archive) ADD_WORDS(lto->workspace->arena, &command, "-L", input.folder);
    return command;
}

static void show(const Lto *lto, Words command) {
    if (lto->request->is_verbose) process_print(stderr, command);
}

/* The shape of loops is left to Lindy, as in a compilation. */
static int optimise(const Lto *lto, Words link) {
    Arena *arena = lto->workspace->arena;
    Words command = start_command(lto, link);
    for (uint32_t at = 1; at < link.count; at++)
        PUSH(arena, command,
             input_at(lto, link.items[at]) ? stand_in(arena, *input_at(lto, link.items[at])) : link.items[at]);
    command = without_output(lto, command);
    words_append(arena, &command, lto->kept);
    ADD_WORDS(arena, &command, "--save-temps=opt", "-mllvm", "-vectorize-loops=false");
    EACH (word, lto->probe)
        if (word_after(word, "-unroll-")) ADD_WORDS(arena, &command, "-mllvm", word);
    show(lto, command);
    bool has_remarks =
        words_after(link, "-plugin-opt=-pass-remarks"); /* all else there comes again from the real link */
    return process_run_capturing(lto->workspace, command, (const char *[]){has_remarks ? NULL : "/dev/null", NULL});
}

static Words optimised_modules(const Lto *lto) {
    Arena *arena = lto->workspace->arena;
    Words modules = {0}, folders = {0};
    PUSH(arena, folders, lto->workspace->folder);
    EACH (input, lto->inputs) PUSH(arena, folders, input.folder);
    EACH (folder, folders) {
        struct dirent **entries;
        int count = scandir(folder, &entries, NULL, alphasort);
        for (int at = 0; at < count; at++) {
            if (!fnmatch("*.opt.bc", entries[at]->d_name, 0))
                PUSH(arena, modules, arena_format(arena, "%s/%s", folder, entries[at]->d_name));
            free(entries[at]);
        }
        if (count >= 0) free(entries);
    }
    return modules;
}

/* As lld would, it gives each symbol a section, for linker scripts and --gc-sections. */
static int compile_module(Lto *lto, Words link, const char *module, bool is_alone) {
    Arena *arena = lto->workspace->arena;
    Words flags = {0};
    ADD_WORDS(arena, &flags, "-j0", "-function-sections", "-data-sections");
    if (words_have(link, "-shared") || words_have(link, "-pie")) PUSH(arena, flags, "-relocation-model=pic");
    if (words_have(lto->probe, "-stack-usage-file"))
        PUSH(arena, flags,
             arena_format(arena, "-stack-usage-file=%s.lto%u.su", words_value(link, "-o"), lto->objects.count));
    words_append(arena, &flags, lto->request->lindy_flags);
    PUSH(arena, lto->objects, workspace_path(lto->workspace, arena_format(arena, "lto%u.o", lto->objects.count)));
    Codegen codegen = codegen_of_module(lto->workspace, lto->probe, module, LAST(lto->objects), flags);
    if (!is_alone && (codegen.options.report_output || codegen.options.remarks_output))
        fail(arena->diagnostics,
             "with -flto=thin each module has its own report, so none can go to one file; use -flto");
    show(lto, codegen.flags);
    return process_call(lto->workspace, "lindy", codegen_run, &codegen);
}

int lto_compile(Lto *lto, Words link) {
    link = find_inputs(lto, link);
    int status = lto->inputs.count ? optimise(lto, link) : 0;
    Words modules = optimised_modules(lto);
    EACH (module, modules)
        if (!status) status = compile_module(lto, link, module, modules.count == 1);
    return status;
}

/* The objects come where the first input with bitcode was, so that archives after it still serve them. */
Words lto_substitute(const Lto *lto, Words link) {
    Arena *arena = lto->workspace->arena;
    EACH (input, lto->inputs)
        if (input.is_archive && unlink(stand_in(arena, input)) == 0)
            llvm_copy_archive(input.path, stand_in(arena, input), false, refuse, arena);
    Words command = start_command(lto, link), objects = lto->objects;
    for (uint32_t at = 1; at < link.count; at++) {
        const char *word = link.items[at];
        const BitcodeInput *input = input_at(lto, word);
        if (input || word_after(word, "-l") || !strcmp(word, "--start-lib"))
            words_append(arena, &command, objects), objects.count = 0;
        if (!input || input->is_archive) PUSH(arena, command, input ? stand_in(arena, *input) : word);
    }
    words_append(arena, &command, objects);
    return command;
}
