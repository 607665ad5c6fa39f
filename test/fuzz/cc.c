/* The targets of lindy-cc. driver/cc/process.c is replaced, so clang is never run: the input stands for what it prints. */
#include "driver/cc/clang_driver.h"
#include "driver/cc/codegen.h"
#include "driver/cc/plan.h"
#include "driver/cc/request.h"
#include "driver/files.h"
#include "test/fuzz/fuzz.h"
#include "test/unit/Inputs/intercept.h"

INTERCEPT(read_file);

static Bytes printed_by_clang;

Bytes intercepted_read_file(Arena *arena, const char *path) {
    (void)arena, (void)path;
    return printed_by_clang;
}

const char *workspace_path(const Workspace *workspace, const char *name) {
    (void)workspace;
    return name;
}

int process_run_logged(const Workspace *workspace, Words command, const char *log) {
    (void)workspace, (void)command, (void)log;
    return 0;
}

int process_call_logged(const Workspace *workspace, int (*stand_in)(char **words), Words command, const char *log) {
    (void)stand_in;
    return process_run_logged(workspace, command, log);
}

int clang_list_jobs(char **words) { return !words; }

/* A line for each argument. */
void fuzz_cc_request(Compilation *compilation, Bytes input) {
    Arena *arena = &compilation->module_arena;
    Words words = lines_of(arena, input, 1);
    Request request = request_parse(arena, (int)words.count, words_as_argv(arena, words));
    EXPECT(compilation, words_have(request.clang, "-fuse-ld=lld") && !words_have(request.clang, "-Xlindy"));
}

void fuzz_cc_plan(Compilation *compilation, Bytes input) {
    Workspace workspace = {.arena = &compilation->module_arena};
    printed_by_clang = input;
    Plan plan = plan_jobs(&workspace, (Words){(const char *[]){"clang"}, 1, 0});
    EACH (job, plan.jobs) {
        EXPECT(compilation, job.command.count);
        if (job.kind != JOB_CODE) continue;
        Codegen codegen = codegen_prepare(&workspace, job.command, (Words){0});
        EXPECT(compilation, !strcmp(codegen.front_end.items[0], job.command.items[0]));
        EXPECT(compilation, !strcmp(words_value(codegen.front_end, "-o"), codegen.options.input));
    }
}
