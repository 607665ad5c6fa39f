#include "driver/files.h"

#include "driver/heap.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <lindy/lindy.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 16, MAX_INPUT_BYTES = 1 << 30 };

Bytes read_file(Arena *arena, const char *path) {
    int descriptor = strcmp(path, "-") != 0 ? open(path, O_RDONLY) : dup(STDIN_FILENO);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        fail(arena->diagnostics, "cannot read '%s': %s", path, strerror(errno));
    Text text = {0};
    ssize_t got = 1;
    while (got > 0 && MAX(status.st_size, text.count) < MAX_INPUT_BYTES) {
        if (text.count + 1 >= text.capacity) RESERVE(arena, text, MAX(status.st_size, text.count) + READ_BYTES);
        got = read(descriptor, text.items + text.count, text.capacity - text.count - 1);
        text.count += MAX(got, 0);
    }
    int error = got < 0 ? errno : EFBIG;
    close(descriptor);
    if (got) fail(arena->diagnostics, "cannot read '%s': %s", path, strerror(error));
    return (Bytes){text.items, text.count};
}

const char *installed_file(Arena *arena, const char *name) {
    static const char *const places[] = {LINDY_RUNTIME_FROM_BIN, "lib"};
    char folder[PATH_MAX];
    if (!realpath("/proc/self/exe", folder)) fail(arena->diagnostics, "cannot find where Lindy is installed");
    *strrchr(folder, '/') = '\0';
    for (size_t at = 0; at < COUNT_OF(places); at++) {
        const char *path = arena_format(arena, "%s/%s/%s", folder, places[at], name);
        if (access(path, R_OK) == 0) return path;
    }
    fail(arena->diagnostics, "the library '%s/%s/%s' is missing", folder, places[0], name);
}

/* Closes the descriptor. Returns 0 or the error. */
static int write_all(int descriptor, Bytes contents) {
    if (descriptor < 0) return errno;
    int error = 0;
    for (size_t done = 0; done < contents.size && !error;) {
        ssize_t written = write(descriptor, contents.bytes + done, contents.size - done);
        if (written >= 0) done += written;
        else if (errno != EINTR) error = errno;
    }
    return close(descriptor) != 0 && !error ? errno : error;
}

/* A regular file's new contents wait beside it under a temporary name. A stream has neither name. */
typedef struct {
    Output output;
    const char *final;
    char *temporary;
    bool is_waiting;
} Delivery;

static bool is_stream(const char *path) {
    struct stat status;
    return !path || !strcmp(path, "-") || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Links are followed, so that the file behind one is what gets replaced, and a file has one name. */
static const char *resolve(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    if (realpath(path, resolved)) return arena_format(arena, "%s", resolved);
    if (!realpath(arena_format(arena, "%.*s.", folder_length(path), path), resolved)) return path;
    return arena_format(arena, "%s/%s", resolved, path + folder_length(path));
}

static Delivery plan_delivery(Arena *arena, Output output) {
    if (is_stream(output.path)) return (Delivery){.output = output};
    const char *final = resolve(arena, output.path);
    return (Delivery){output, final, arena_format(arena, "%.*s.lindy-XXXXXX", folder_length(final), final), false};
}

static int write_temporary(Delivery *delivery) {
    struct stat status;
    if (!delivery->final) return 0;
    /* A name that is too long would otherwise fail only when other files have been replaced. */
    if (lstat(delivery->final, &status) != 0 && errno != ENOENT) return errno;
    int descriptor = mkstemp(delivery->temporary);
    if (descriptor < 0) return errno;
    delivery->is_waiting = true;
    mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor, 0666 & ~mask);
    return write_all(descriptor, delivery->output.contents);
}

/* An interrupt waits while there are temporary files, so that none is left behind. */
static void hold_interrupts(int how) {
    static const int interrupts[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t at = 0; at < COUNT_OF(interrupts); at++) sigaddset(&set, interrupts[at]);
    sigprocmask(how, &set, NULL);
}

/* A pipe may block for ever, so this can be interrupted. */
static int write_stream(Delivery *delivery) {
    if (delivery->final) return 0;
    const char *path = delivery->output.path;
    hold_interrupts(SIG_UNBLOCK);
    int descriptor = !path ? dup(STDERR_FILENO) : !strcmp(path, "-") ? dup(STDOUT_FILENO) : open(path, O_WRONLY);
    int error = write_all(descriptor, delivery->output.contents);
    hold_interrupts(SIG_BLOCK);
    return error;
}

static int replace_file(Delivery *delivery) {
    if (delivery->final && rename(delivery->temporary, delivery->final) != 0) return errno;
    delivery->is_waiting = false;
    return 0;
}

typedef VECTOR(Delivery) DeliveryVector;

static void for_each_delivery(Arena *arena, DeliveryVector deliveries, int (*step)(Delivery *)) {
    EACH_POINTER (delivery, deliveries) {
        int error = step(delivery);
        if (!error) continue;
        EACH (other, deliveries)
            if (other.is_waiting) unlink(other.temporary);
        hold_interrupts(SIG_UNBLOCK);
        const char *path = delivery->output.path;
        fail(arena->diagnostics, "cannot write '%s': %s", path ? path : "<stderr>", strerror(error));
    }
}

void write_files(Arena *arena, OutputVector outputs) {
    DeliveryVector deliveries = {0};
    EACH (output, outputs) {
        Delivery delivery = plan_delivery(arena, output);
        EACH (other, deliveries)
            if (delivery.final && other.final && !strcmp(delivery.final, other.final))
                fail(arena->diagnostics, "cannot write '%s': another output goes to the same file", output.path);
        PUSH(arena, deliveries, delivery);
    }
    hold_interrupts(SIG_BLOCK);
    for_each_delivery(arena, deliveries, write_temporary);
    for_each_delivery(arena, deliveries, write_stream);
    for_each_delivery(arena, deliveries, replace_file);
    hold_interrupts(SIG_UNBLOCK);
}

static Bytes copy_output(Arena *arena, const LindyResult *result, LindyOutput output) {
    size_t size;
    const char *bytes = lindy_output(result, output, &size);
    return (Bytes){arena_copy(arena, bytes, size), size};
}

LindyResult *compile_file(Arena *arena, const char *name, const Options *options, const char *const *flags) {
    Bytes input = read_file(arena, options->input);
    prepare_heap(input.size);
    return lindy_compile(name, input.bytes, input.size, flags);
}

/* In a folder, each source has a file of its own, so that one flag serves a whole build. */
static const char *report_path(Arena *arena, const char *name, const Options *options) {
    static const char *const endings[] = {[REPORT_TEXT] = "txt", [REPORT_JSON] = "json", [REPORT_HTML] = "html"};
    const char *folder = options->report_output;
    if (!names_folder(folder)) return folder;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        fail(arena->diagnostics, "cannot make '%s': %s", folder, strerror(errno));
    char whole[PATH_MAX];
    return arena_format(arena, "%s%s-%08x.%s", folder, name + folder_length(name),
                        (uint32_t)hash_string(realpath(name, whole) ? whole : name), endings[options->report_format]);
}

bool deliver_result(Arena *arena, const char *name, const Options *options, LindyResult *result) {
    fputs(lindy_output(result, LINDY_DIAGNOSTICS, NULL), stderr);
    OutputVector outputs = {0};
    if (options->file_type != FILE_NONE)
        PUSH(arena, outputs, (Output){options->output, copy_output(arena, result, LINDY_CODE)});
    if (options->report_format)
        PUSH(arena, outputs,
             (Output){report_path(arena, name, options), copy_output(arena, result, LINDY_LOOP_REPORT)});
    if (options->remarks_output)
        PUSH(arena, outputs, (Output){options->remarks_output, copy_output(arena, result, LINDY_REMARKS)});
    if (options->stack_usage_output)
        PUSH(arena, outputs, (Output){options->stack_usage_output, copy_output(arena, result, LINDY_STACK_USAGE)});
    if (options->assembler.split_output && options->file_type == FILE_OBJECT)
        PUSH(arena, outputs, (Output){options->assembler.split_output, copy_output(arena, result, LINDY_SPLIT_DWARF)});
    bool succeeded = lindy_succeeded(result);
    lindy_free(result);
    if (succeeded) write_files(arena, outputs);
    return succeeded;
}
