#include "driver/cc/plan.h"

#include "driver/cc/clang_driver.h"
#include "driver/files.h"
#include "support/words.h"

/* Reads one line of quoted words. A word may hold a newline. */
static Words read_command(Arena *arena, const char **text) {
    Words command = {0};
    const char *at = *text;
    while (word_after(at, " \"")) {
        Text word = {0};
        for (at += 2; *at && *at != '"'; at++) PUSH(arena, word, *at == '\\' && at[1] ? *++at : *at);
        PUSH(arena, word, '\0');
        PUSH(arena, command, word.items);
        at += *at == '"';
    }
    *text = at + (*at == '\n');
    return command;
}

/* --ld-path may name any program, so it is the driver's other tools that are known by their names. */
static bool is_link(Words command) {
    static const char *const tools[] = {"as", "ar", "llvm-mc", "objcopy"};
    const char *name = file_name_of(command.items[0]);
    for (size_t at = 0; at < COUNT_OF(tools); at++) {
        const char *end = strlen(name) >= strlen(tools[at]) ? name + strlen(name) - strlen(tools[at]) : name;
        if (!strcmp(end, tools[at]) && (end == name || end[-1] == '-')) return false;
    }
    return true;
}

static JobKind kind_of(Words command) {
    const char *mode = command.count > 1 ? command.items[1] : "";
    if (!strcmp(mode, "-cc1as")) return JOB_OTHER;
    if (strcmp(mode, "-cc1") != 0) return is_link(command) ? JOB_LINK : JOB_OTHER;
    if (words_have(command, "-emit-obj") || words_have(command, "-S")) return JOB_CODE;
    return words_after(command, "-flto=") && words_after(command, "-emit-llvm") ? JOB_BITCODE : JOB_OTHER;
}

static bool is_banner(const char *line) {
    static const char *const starts[] = {"Target: ",
                                         "Thread model: ",
                                         "InstalledDir: ",
                                         "Build config: ",
                                         "Configuration file: ",
                                         "System configuration file",
                                         "User configuration file",
                                         " (in-process)"};
    for (size_t at = 0; at < COUNT_OF(starts); at++)
        if (word_after(line, starts[at])) return true;
    return strstr(line, "clang version ") != NULL;
}

Plan plan_jobs(const Workspace *workspace, Words clang) {
    Arena *arena = workspace->arena;
    Words command = {0};
    ADD_WORDS(arena, &command, clang.items[0], "-###");
    words_append(arena, &command, (Words){clang.items + 1, clang.count - 1, 0});
    const char *log = workspace_path(workspace, "plan");
    Plan plan = {.status = process_run_clang(workspace, clang_list_jobs, command, log)};
    Text banner = {0}, messages = {0};
    for (const char *text = read_file(arena, log).bytes; *text;) {
        if (word_after(text, " \"")) {
            Words job = read_command(arena, &text);
            PUSH(arena, plan.jobs, (Job){kind_of(job), job});
            continue;
        }
        size_t length = strcspn(text, "\n");
        const char *line = arena_format(arena, "%.*s\n", (int)length, text);
        text_append(arena, is_banner(line) ? &banner : &messages, line);
        text += length + !!text[length];
    }
    PUSH(arena, banner, '\0');
    PUSH(arena, messages, '\0');
    plan.banner = banner.items;
    plan.messages = messages.items;
    return plan;
}

Words plan_probe(const Workspace *workspace, Words clang) {
    Arena *arena = workspace->arena;
    Words command = {0};
    ADD_WORDS(arena, &command, clang.items[0], "-O2", "-c", "-x", "c", "/dev/null", "-x", "none");
    /* These would keep clang from planning that job, or from planning it beside others, or have it remove a database. */
    for (uint32_t at = 1; at < clang.count; at++) {
        const char *word = clang.items[at];
        if (word_index("-o|-MJ|-gen-cdb-fragment-path", word) >= 0) at++;
        else if (!word_after(word, "-MJ") && !word_after(word, "-print-") && !word_after(word, "--print-") &&
                 !(word_after(word, "-o") && !word_after(word, "-obj")) &&
                 word_index("-E|-M|-MM|-S|-fsyntax-only|-emit-llvm|-save-temps|--version", word) < 0 &&
                 !word_after(word, "-save-temps="))
            PUSH(arena, command, word);
    }
    ADD_WORDS(arena, &command, "-fno-lto", "-gno-split-dwarf", "-fno-save-optimization-record");
    Plan plan = plan_jobs(workspace, command);
    return plan.jobs.count ? plan.jobs.items[0].command : (Words){0};
}
