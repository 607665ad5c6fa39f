#include "driver/cc/process.h"
#include "driver/cc/clang_driver.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_RUN = 127, SIGNALLED = 128, LONGEST_COMMAND_BYTES = 100000 };

/* All that a signal handler can reach. */
static volatile sig_atomic_t ending_signal, running_child;

static void pass_signal_on(int number) {
    ending_signal = number;
    if (running_child > 0) kill(running_child, number);
}

/* A signal that the caller ignores, as under nohup, stays ignored. */
static void handle_ending_signals(void (*handler)(int)) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    for (size_t at = 0; at < COUNT_OF(numbers); at++) {
        struct sigaction action;
        if (sigaction(numbers[at], NULL, &action) != 0 || action.sa_handler == SIG_IGN) continue;
        sigaction(numbers[at], &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    }
}

void workspace_open(Workspace *workspace) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    handle_ending_signals(pass_signal_on);
    workspace->folder = mkdtemp(arena_format(workspace->arena, "%s/lindy-cc-XXXXXX", parent));
    if (!workspace->folder)
        fail(workspace->arena->diagnostics, "cannot make a temporary folder in '%s': %s", parent, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void workspace_close(Workspace *workspace) {
    if (workspace->folder) nftw(workspace->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    workspace->folder = NULL;
    handle_ending_signals(SIG_DFL);
    if (ending_signal) raise(ending_signal);
}

const char *workspace_path(const Workspace *workspace, const char *name) {
    return arena_format(workspace->arena, "%s/%s", workspace->folder, name);
}

static _Noreturn void be_child(Diagnostics *diagnostics, int (*work)(void *), void *argument) {
    handle_ending_signals(SIG_DFL);
    if (!setjmp(diagnostics->escape)) _exit(work(argument));
    fprintf(stderr, "%s\n", diagnostics->message);
    _exit(1);
}

int process_call(const Workspace *workspace, const char *name, int (*work)(void *), void *argument) {
    Diagnostics *diagnostics = workspace->arena->diagnostics;
    if (ending_signal) return SIGNALLED + ending_signal;
    pid_t child = fork();
    if (!child) be_child(diagnostics, work, argument);
    running_child = child;
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) fail(diagnostics, "cannot run '%s': %s", name, strerror(errno));
    running_child = 0;
    if (WIFEXITED(status)) return WEXITSTATUS(status);
    if (!ending_signal && WTERMSIG(status) != SIGPIPE)
        fprintf(stderr, "lindy-cc: error: '%s' ended with a signal: %s\n", name, strsignal(WTERMSIG(status)));
    return SIGNALLED + WTERMSIG(status);
}

static _Noreturn void become(Arena *arena, Words command) {
    execvp(command.items[0], words_as_argv(arena, command));
    fprintf(stderr, "lindy-cc: error: cannot run '%s': %s\n", command.items[0], strerror(errno));
    _exit(CANNOT_RUN);
}

void process_print(FILE *out, Words command) {
    EACH (word, command) {
        fputs(" \"", out);
        for (; *word; word++) fprintf(out, "%s%c", strchr("\"\\$", *word) ? "\\" : "", *word);
        fputc('"', out);
    }
    fputc('\n', out);
}

/* The user's response files have been read, so a command may be longer than the system allows. */
static Words shortened(const Workspace *workspace, Words command) {
    size_t bytes = 0;
    EACH (word, command) bytes += strlen(word) + 1 + sizeof(char *);
    if (bytes < LONGEST_COMMAND_BYTES) return command;
    const char *path = workspace_path(workspace, "arguments");
    FILE *file = fopen(path, "w");
    if (file) process_print(file, (Words){command.items + 1, command.count - 1, 0});
    if (!file || fclose(file) != 0) fail(workspace->arena->diagnostics, "cannot write '%s': %s", path, strerror(errno));
    Words brief = {0};
    ADD_WORDS(workspace->arena, &brief, command.items[0], arena_format(workspace->arena, "@%s", path));
    return brief;
}

typedef struct {
    const Workspace *workspace;
    Words command;
    const char *logs[STDERR_FILENO + 1]; /* by descriptor */
    int (*stand_in)(char **words);       /* or NULL */
} Launch;

static void redirect(Arena *arena, int descriptor, const char *path) {
    int opened = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (opened < 0 || dup2(opened, descriptor) < 0)
        fail(arena->diagnostics, "cannot write '%s': %s", path, strerror(errno));
}

static void open_logs(const Launch *launch) {
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (launch->logs[descriptor]) redirect(launch->workspace->arena, descriptor, launch->logs[descriptor]);
}

/* The logs start afresh after a stand-in that gives up. */
static int start_program(void *argument) {
    const Launch *launch = argument;
    Arena *arena = launch->workspace->arena;
    if (launch->logs[STDERR_FILENO]) setenv("TMPDIR", launch->workspace->folder, true);
    open_logs(launch);
    if (launch->stand_in) {
        int status = launch->stand_in(words_as_argv(arena, launch->command));
        if (status != NEEDS_COMMAND) return status;
        open_logs(launch);
    }
    become(arena, shortened(launch->workspace, launch->command));
}

int process_run_capturing(const Workspace *workspace, Words command, const char *const logs[2]) {
    return process_call(workspace, command.items[0], start_program,
                        &(Launch){workspace, command, {NULL, logs[0], logs[1]}, NULL});
}

/* All but the first of these are read by the main() of clang. */
static bool wants_command(void) {
    static const char *const variables[] = {"LINDY_CLANG",
                                            "CCC_OVERRIDE_OPTIONS",
                                            "CC_PRINT_OPTIONS",
                                            "CC_PRINT_HEADERS",
                                            "CC_PRINT_HEADERS_FORMAT",
                                            "CC_PRINT_PROC_STAT",
                                            "CC_PRINT_INTERNAL_STAT",
                                            "CC_LOG_DIAGNOSTICS"};
    for (size_t at = 0; at < COUNT_OF(variables); at++)
        if (getenv(variables[at])) return true;
    return false;
}

int process_run_clang(const Workspace *workspace, int (*stand_in)(char **words), Words command, const char *log) {
    return process_call(
        workspace, command.items[0], start_program,
        &(Launch){workspace, command, {NULL, log ? "/dev/null" : NULL, log}, wants_command() ? NULL : stand_in});
}

int process_run(const Workspace *workspace, Words command) {
    return process_run_capturing(workspace, command, (const char *[]){NULL, NULL});
}
