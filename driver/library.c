/* The public interface: one compilation for each call, whose outputs are copied to the result. */
#include "driver/feedback.h"
#include "driver/input.h"
#include "driver/threads.h"

#include <lindy/lindy.h>
#include <locale.h>

enum { OUTPUT_COUNT = LINDY_SPLIT_DWARF + 1 };

struct LindyResult {
    Arena arena;
    Bytes outputs[OUTPUT_COUNT];
    char error[sizeof((Diagnostics *)0)->message + 1]; /* empty after success */
};

static const LindyResult out_of_memory = {.error = "lindy: error: out of memory\n"};

static Options parse_flags(Arena *arena, const char *const *flags) {
    VECTOR(char *) arguments = {0};
    PUSH(arena, arguments, "lindy");
    for (; flags && *flags; flags++) PUSH(arena, arguments, (char *)*flags);
    Options options = parse_options(arena, (int)arguments.count, arguments.items);
    if (options.wants_help || options.wants_version || options.wants_cpus)
        fail(arena->diagnostics, "only the lindy command prints help and versions");
    return options;
}

static void append_output(LindyResult *result, LindyOutput kind, Bytes more) {
    if (!more.size) return;
    Bytes *output = &result->outputs[kind];
    char *joined = arena_allocate(&result->arena, output->size + more.size + 1);
    if (output->size) memcpy(joined, output->bytes, output->size);
    memcpy(joined + output->size, more.bytes, more.size);
    *output = (Bytes){joined, output->size + more.size};
}

static Bytes timings(Compilation *compilation) {
    enum { LINE_BYTES = 128 };
    const Stopwatch *stopwatch = &compilation->stopwatch;
    size_t room = (stopwatch->timings.count + 2) * LINE_BYTES;
    char *text = arena_allocate(&compilation->module_arena, room + 1);
    FILE *stream = fmemopen(text, room, "w");
    if (!stream) fail(&compilation->diagnostics, "out of memory");
    stopwatch_print(stopwatch, stream);
    fclose(stream);
    return (Bytes){text, strlen(text)};
}

static void fill_result(LindyResult *result, Compilation *compilation, const char *name, Bytes input) {
    const Options *options = &compilation->options;
    compilation->diagnostics.file = name;
    input = input_as_ir(&compilation->module_arena, input);
    if (options->profile) prepare_feedback(compilation, name, input);
    Bytes code = compile(compilation, name, input);
    if (options->file_type != FILE_NONE) append_output(result, LINDY_CODE, code);
    append_output(result, LINDY_DIAGNOSTICS, compilation_messages(compilation));
    if (options->time_passes) append_output(result, LINDY_DIAGNOSTICS, timings(compilation));
    if (options->code.validation) {
        const char *summary = validation_text(&compilation->validation, &compilation->module_arena);
        append_output(result, LINDY_DIAGNOSTICS, (Bytes){summary, strlen(summary)});
    }
    if (options->report_format) append_output(result, LINDY_LOOP_REPORT, compilation_report(compilation));
    if (options->remarks_output) append_output(result, LINDY_REMARKS, compilation_remarks(compilation));
    append_output(result, LINDY_STACK_USAGE, (Bytes){compilation->stack_usage.items, compilation->stack_usage.count});
    Bytes split;
    mc_split_output(compilation->emitter, &split.bytes, &split.size);
    append_output(result, LINDY_SPLIT_DWARF, split);
}

typedef struct {
    LindyResult *result;
    const char *name;
    Bytes input;
    const char *const *flags;
} Call;

static void attempt(const Call *call, Compilation *compilation) {
    LindyResult *result = call->result;
    if (setjmp(compilation->diagnostics.escape)) {
        memset(result->outputs, 0, sizeof result->outputs);
        snprintf(result->error, sizeof result->error, "%s\n", compilation->diagnostics.message);
        return;
    }
    compilation->options = parse_flags(&compilation->module_arena, call->flags);
    fill_result(result, compilation, call->name, call->input);
}

static void serve(void *argument) {
    const Call *call = argument;
    /* The caller's locale might put decimal commas in JSON. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), callers = uselocale(plain);
    Compilation compilation;
    compilation_start(&compilation);
    call->result->arena.diagnostics = &compilation.diagnostics;
    compilation_enter(&compilation);
    attempt(call, &compilation);
    compilation_free(&compilation);
    compilation_enter(NULL);
    uselocale(callers);
    if (plain) freelocale(plain);
}

LindyResult *lindy_compile(const char *name, const void *input, size_t size, const char *const *flags) {
    Call call = {calloc(1, sizeof(LindyResult)), name ? name : "<input>", {input, size}, flags};
    Thread thread;
    if (!call.result || !thread_start(&thread, size, serve, &call)) {
        free(call.result);
        return (LindyResult *)&out_of_memory;
    }
    thread_join(&thread);
    return call.result;
}

bool lindy_succeeded(const LindyResult *result) { return !*result->error; }

const char *lindy_output(const LindyResult *result, LindyOutput output, size_t *size) {
    Bytes found = (unsigned)output < OUTPUT_COUNT ? result->outputs[output] : (Bytes){0};
    if (output == LINDY_DIAGNOSTICS && *result->error) found = (Bytes){result->error, strlen(result->error)};
    if (size) *size = found.size;
    return found.size ? found.bytes : "";
}

void lindy_free(LindyResult *result) {
    if (!result || result == &out_of_memory) return;
    arena_free(&result->arena);
    free(result);
}

const char *lindy_version(void) { return LINDY_VERSION; }
