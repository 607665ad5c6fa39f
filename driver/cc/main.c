/* The lindy-cc command: runs clang's jobs, with Lindy in the place of LLVM's code generator. */
#include "driver/cc/codegen.h"
#include "driver/cc/link.h"

#include "driver/cc/clang_driver.h"
#include "driver/cc/plan.h"

#include <lindy/lindy.h>
#include <sys/stat.h>
#include <unistd.h>

static const char help[] =
    "usage: lindy-cc [clang's flags] file...\n\n"
    "Compiles and links as clang does, with Lindy as the code generator. lindy-c++ is the same for C++.\n\n"
    "  -Xlindy FLAG, -Xlindy=FLAG   pass a flag to Lindy; 'lindy --help' lists them\n"
    "  --specs=nano.specs           on Arm, use newlib-nano; nosys.specs and rdimon.specs add system calls\n"
    "  --specs=picolibc.specs       on Arm, use picolibc in place of newlib\n"
    "  --crt0=NAME, --oslib=NAME    with it, the start-up code and the system library, such as semihost\n"
    "  --picolibc-prefix=FOLDER     with it, where they are installed (default /usr)\n"
    "  -v, -###                     print each command, and with -### run none\n\n"
    "LINDY_CLANG names the clang to run (default clang-" LINDY_LLVM_MAJOR "); its --help lists the other flags.\n";

/* A job, ready to run. Code generation follows the command if `codegen` has flags. */
typedef struct {
    JobKind kind;
    Words command;
    Codegen codegen;
    const char *output;
} Step;

typedef VECTOR(Step) StepVector;

static Step prepare_step(const Workspace *workspace, const Request *request, Job job) {
    Step step = {.kind = job.kind, .command = job.command, .output = words_value(job.command, "-o")};
    if (job.kind == JOB_BITCODE) step.command = codegen_for_linker(workspace->arena, job.command);
    if (job.kind != JOB_CODE) return step;
    step.codegen = codegen_prepare(workspace, job.command, request->lindy_flags);
    step.command = step.codegen.front_end;
    return step;
}

static int generate_code(const Workspace *workspace, Codegen *codegen) {
    int status = process_call(workspace, "lindy", codegen_run, codegen);
    if (status != CODEGEN_WANTS_LINES) return status;
    /* clang has given its own warnings already. */
    status = process_run_clang(workspace, clang_write_module, codegen->front_end_with_lines,
                               workspace_path(workspace, "repeated"));
    codegen->front_end_with_lines = (Words){0};
    return status ? status : process_call(workspace, "lindy", codegen_run, codegen);
}

static int run_step(const Workspace *workspace, const Request *request, Step *step) {
    bool is_shown = request->is_verbose || request->is_dry_run;
    if (is_shown) process_print(stderr, step->command);
    if (!step->codegen.flags.count) return request->is_dry_run ? 0 : process_run(workspace, step->command);
    int status = request->is_dry_run ? 0 : process_run_clang(workspace, clang_write_module, step->command, NULL);
    if (status) return status;
    if (is_shown) process_print(stderr, step->codegen.flags);
    return request->is_dry_run ? 0 : generate_code(workspace, &step->codegen);
}

/* Even an older file goes, or make would take it for the result. */
static void remove_output(const char *path) {
    struct stat status;
    if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode)) unlink(path);
}

static bool reads_any(const Step *step, Words files) {
    EACH (file, files)
        if (words_have(step->command, file)) return true;
    return false;
}

/* As clang, goes on after a failure with the jobs that do not depend on it, and returns the first status. */
static int run_steps(const Workspace *workspace, const Request *request, CLibrary library, StepVector steps) {
    int first_failure = 0;
    Words missing = {0};
    EACH_POINTER (step, steps) {
        int status = reads_any(step, missing) ? first_failure
                     : step->kind == JOB_LINK ? link_run(workspace, request, library, step->command)
                                              : run_step(workspace, request, step);
        if (!status) continue;
        if (!first_failure) first_failure = status;
        remove_output(step->output);
        PUSH(workspace->arena, missing, step->output);
    }
    return first_failure;
}

static bool needs_lindy(const Plan *plan) {
    EACH (job, plan->jobs)
        if (job.kind != JOB_OTHER) return true;
    return false;
}

/* clang's driver writes the entry that -MJ asks for only if it thinks that it runs the jobs. */
static int write_database(const Workspace *workspace, Words clang) {
    Words command = {0};
    words_append(workspace->arena, &command, clang);
    ADD_WORDS(workspace->arena, &command, "-fdriver-only", "-Qunused-arguments");
    return process_run(workspace, command);
}

static int drive(Workspace *workspace, int argc, char **argv) {
    Arena *arena = workspace->arena;
    Request request = request_parse(arena, argc, argv);
    if (request.wants_help) return fputs(help, stdout) == EOF;
    workspace_open(workspace);
    CLibrary library = c_library_find(arena, &request);
    bool is_asked = c_library_is_asked(&request);
    Words probe = is_asked || (library.root && request.is_cxx) ? plan_probe(workspace, request.clang) : (Words){0};
    const char *answer = is_asked && probe.count ? c_library_answer(arena, &request, library, probe) : NULL;
    if (answer) return puts(answer) == EOF;
    if (library.root) request_add_defaults(arena, &request, c_library_defaults(arena, &request, library, probe));
    Plan plan = plan_jobs(workspace, request.clang);
    if (!plan.status && !needs_lindy(&plan) && !request.is_dry_run) return process_run(workspace, request.clang);
    if (request.is_verbose || request.is_dry_run)
        fprintf(stderr, "%sCode generator: lindy %s\n", plan.banner, lindy_version());
    fputs(plan.messages, stderr);
    if (plan.status) return plan.status;
    StepVector steps = {0};
    EACH (job, plan.jobs) PUSH(arena, steps, prepare_step(workspace, &request, job));
    bool wants_database = words_after(request.clang, "-MJ") || words_have(request.clang, "-gen-cdb-fragment-path");
    int status = wants_database && !request.is_dry_run ? write_database(workspace, request.clang) : 0;
    return status ? status : run_steps(workspace, &request, library, steps);
}

static int drive_or_report(Workspace *workspace, int argc, char **argv) {
    if (!setjmp(workspace->arena->diagnostics->escape)) return drive(workspace, argc, argv);
    fprintf(stderr, "%s\n", workspace->arena->diagnostics->message);
    return 1;
}

int main(int argc, char **argv) {
    Diagnostics diagnostics = {.file = "lindy-cc"};
    Arena arena = {.diagnostics = &diagnostics};
    Workspace workspace = {.arena = &arena};
    int status = drive_or_report(&workspace, argc, argv);
    workspace_close(&workspace);
    arena_free(&arena);
    return status;
}
