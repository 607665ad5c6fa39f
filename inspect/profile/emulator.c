#include "inspect/profile/emulator.h"

#include "driver/files.h"
#include "inspect/vectors.h"
#include "report/tables.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    TICK_MILLISECONDS = 50,
    USUAL_SECONDS = 600,
    SPIN_SECONDS = 5,
    PROGRESS_SECONDS = 2,
    LOGGED_PROGRESS_SECONDS = 10,
    GRACE_SECONDS = 1
};

typedef struct {
    const char *package, *other_need;
    int stop_signal;
} EmulatorKind;

/* A board that is asked to stop puts the terminal back as it was. */
static const EmulatorKind *kind_for(const Image *image) {
    static const EmulatorKind process = {"qemu-user", "", SIGKILL},
                              board = {
                                  "qemu-system-arm",
                                  ", and the program must be linked for its board, which --cpu or '-- -M NAME' chooses",
                                  SIGTERM};
    return image->elf.is_hexagon ? &process : &board;
}

static volatile sig_atomic_t is_interrupted;

typedef struct {
    Image *image;
    const Trial *trial;
    MeterLog *log;
    pid_t child;
    double started, changed, shown,
        stopped; /* the times of: its start; its last new block; the last progress; the signal to stop */
    uint64_t changes, executed_then;
    Outcome outcome;
} Watch;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static MeterLog *create_log(const Image *image, const Trial *trial, int *descriptor) {
    Diagnostics *diagnostics = image->arena->diagnostics;
    if (image->functions.count >= LOG_ROOM)
        fail(diagnostics, "'%s' has more than %u functions", image->path, LOG_ROOM - 1);
    FILE *file = tmpfile();
    *descriptor = file ? dup(fileno(file)) : -1;
    if (file) fclose(file);
    MeterLog *log = *descriptor < 0 || ftruncate(*descriptor, sizeof *log)
                        ? MAP_FAILED
                        : mmap(NULL, sizeof *log, PROT_READ | PROT_WRITE, MAP_SHARED, *descriptor, 0);
    if (log == MAP_FAILED) fail(diagnostics, "cannot make a temporary file: %s", strerror(errno));
    log->limit = trial->most_instructions ? trial->most_instructions : UINT64_MAX;
    log->function_count = image->functions.count, log->has_chosen = trial->chosen.count,
    log->code_start = image->elf.code_start;
    EACH (function, image->functions)
        log->functions[function_at] = (LoggedFunction){function.start, function.end, false, false};
    Vectors vectors = find_vectors(image);
    EACH (vector, vectors)
        log->functions[image_function_at(image, vector.handler) - image->functions.items].is_handler |=
            vector.number != RESET_VECTOR;
    EACH (index, trial->chosen) log->functions[index].is_chosen = true;
    return log;
}

/* In QEMU's options, a comma of the value is doubled. */
static const char *plugin_option(Arena *arena, const Trial *trial, const char *cpu, int descriptor) {
    Text text = {0};
    text_append(arena, &text, "file=");
    for (const char *path = installed_file(arena, "lindy-meter.so"); *path; path++)
        text_append(arena, &text, *path == ',' ? ",," : (const char[]){*path, '\0'});
    return arena_format(arena, "%.*s,cpu=%s,log=%d%s%s", (int)text.count, text.items, cpu, descriptor,
                        trial->from ? arena_format(arena, ",start=%u", trial->from->start) : "",
                        trial->to ? arena_format(arena, ",stop=%u", trial->to->start) : "");
}

/* Returns the pipe that its output comes by. It does not outlive this process, and leaves no core file. */
static int launch(Watch *watch, Words command) {
    char **words = words_as_argv(watch->image->arena, command);
    int ends[2];
    if (pipe(ends) != 0 || (watch->child = fork()) < 0)
        fail(watch->image->arena->diagnostics, "cannot run '%s': %s", words[0], strerror(errno));
    if (watch->child) return close(ends[1]), ends[0];
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(ends[1], STDOUT_FILENO), close(ends[0]), close(ends[1]);
    execvp(words[0], words);
    watch->log->launch_error = errno;
    _exit(1);
}

static void stop(Watch *watch, bool is_failure, const char *ending) {
    watch->outcome.ending = ending, watch->outcome.has_failed = is_failure, watch->stopped = seconds_now();
    kill(watch->child, kind_for(watch->image)->stop_signal);
}

static void show_progress(Watch *watch, double now) {
    bool is_terminal = isatty(STDERR_FILENO);
    if (now - MAX(watch->shown, watch->started) <
        (is_terminal || watch->shown == 0 ? PROGRESS_SECONDS : LOGGED_PROGRESS_SECONDS))
        return;
    Arena *arena = watch->image->arena;
    watch->shown = now;
    fprintf(stderr, "lindy-profile: %s instructions in %.0f s; Ctrl-C stops it%s",
            number_text(arena, watch->log->executed), now - watch->started, is_terminal ? "\r" : "\n");
}

static void check_on(Watch *watch) {
    Arena *arena = watch->image->arena;
    const MeterLog *log = watch->log;
    double now = seconds_now();
    uint64_t seconds = watch->trial->most_seconds ? watch->trial->most_seconds : USUAL_SECONDS;
    if (log->changes != watch->changes || log->executed == watch->executed_then) watch->changed = now;
    watch->changes = log->changes, watch->executed_then = log->executed;
    const Instruction *latest = image_instruction(watch->image, log->latest);
    bool only_jumps =
        latest && !latest->effects.count && latest->flows.count == 1 && !latest->flows.items[0].is_conditional;
    if (watch->stopped != 0) {
        if (now - watch->stopped > GRACE_SECONDS) kill(watch->child, SIGKILL);
    } else if (is_interrupted) stop(watch, true, "it was interrupted");
    else if (only_jumps && now - watch->changed > SPIN_SECONDS)
        stop(watch, true, "it never ends: it spins at one instruction");
    else if (now - watch->started > (double)seconds)
        stop(watch, !watch->trial->most_seconds,
             arena_format(arena, "it had not ended after %s s, the limit of --seconds", number_text(arena, seconds)));
    else show_progress(watch, now);
}

/* Passes the program's output on. Returns the emulator's status. */
static int watch_over(Watch *watch, int output) {
    int status = 0;
    char bytes[1 << 12];
    for (bool has_ended = false, is_open = true;; check_on(watch)) {
        bool has_output = poll(&(struct pollfd){is_open ? output : -1, POLLIN, 0}, 1,
                               has_ended ? 0
                               : is_open ? TICK_MILLISECONDS
                                         : 1) > 0;
        ssize_t count = has_output ? read(output, bytes, sizeof bytes) : 0;
        if (count > 0 && write(watch->trial->output, bytes, count) < 0) count = 0;
        is_open &= !has_output || count > 0;
        if (has_ended && count <= 0) return close(output), status;
        has_ended = has_ended || waitpid(watch->child, &status, WNOHANG) > 0;
    }
}

static void explain_ending(Watch *watch, int status) {
    static const char *const states[] = {[METER_AT_LIMIT] = "it reached the limit of --instructions",
                                         [METER_IS_FULL] = "it ran more than a million different instructions",
                                         [METER_MISALIGNED] = "it made a misaligned access, which faults on hardware",
                                         [METER_CANNOT_DECODE] = "it came to what is no instruction of its core"};
    Arena *arena = watch->image->arena;
    Outcome *outcome = &watch->outcome;
    uint32_t state = watch->log->state;
    if (!outcome->ending) {
        outcome->ending = state                 ? states[state]
                          : is_interrupted      ? "it was interrupted"
                          : WIFSIGNALED(status) ? arena_format(arena, "it faulted (%s)", strsignal(WTERMSIG(status)))
                          : WEXITSTATUS(status) ? arena_format(arena, "it ended with status %d", WEXITSTATUS(status))
                                                : NULL;
        outcome->has_failed = outcome->ending && state != METER_AT_LIMIT;
    }
    if (outcome->ending)
        outcome->ending =
            arena_format(arena, "%s, in %s", outcome->ending, image_place(watch->image, watch->log->latest));
}

static void note_interrupt(int number) { is_interrupted = number; }

Outcome run_metered(Image *image, const Trial *trial) {
    Arena *arena = image->arena;
    int descriptor;
    const char *cpu = choose_cpu(image, trial);
    Watch watch = {image, trial, create_log(image, trial, &descriptor), .started = seconds_now(),
                   .changed = seconds_now()};
    watch.outcome = (Outcome){.log = watch.log, .cpu = cpu};
    Words command = emulator_command(image, trial, cpu, plugin_option(arena, trial, cpu, descriptor));
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART}, NULL);
    int status = watch_over(&watch, launch(&watch, command));
    signal(SIGINT, SIG_DFL);
    if (watch.shown != 0 && isatty(STDERR_FILENO)) fputs("\033[K", stderr);
    if (watch.log->launch_error)
        fail(arena->diagnostics, "cannot run '%s': %s; Debian has it in %s, and --emulator names another",
             command.items[0], strerror(watch.log->launch_error), kind_for(image)->package);
    if (!watch.log->executed)
        fail(arena->diagnostics, "'%s' ran nothing of '%s'; it must be able to load plugins%s", command.items[0],
             image->path, kind_for(image)->other_need);
    explain_ending(&watch, status);
    return watch.outcome;
}
