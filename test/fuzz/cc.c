/* The targets of lindy-cc. driver/cc/process.c is replaced, so clang is never run: the input stands for what it prints. */
#include "driver/cc/clang_driver.h"
#include "driver/cc/codegen.h"
#include "driver/cc/plan.h"
#include "driver/cc/request.h"
#include "test/fuzz/fuzz.h"

const char *workspace_path(const Workspace *workspace, const char *name) {
    (void)workspace;
    return name;
}

int process_run_clang(const Workspace *workspace, int (*stand_in)(char **words), Words command, const char *log) {
    (void)workspace, (void)stand_in, (void)command, (void)log;
    return 0;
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
    any_file = input;
    Plan plan = plan_jobs(&workspace, (Words){(const char *[]){"clang"}, 1, 0});
    EACH (job, plan.jobs) {
        EXPECT(compilation, job.command.count);
        if (job.kind != JOB_CODE) continue;
        Codegen codegen = codegen_prepare(&workspace, job.command, (Words){0});
        EXPECT(compilation, !strcmp(codegen.front_end.items[0], job.command.items[0]));
        EXPECT(compilation, !strcmp(words_value(codegen.front_end, "-o"), codegen.options.input));
    }
}
