/* The lindy command. */
#include "driver/files.h"

#include <llvm-c/ErrorHandling.h>

/* LLVM cannot go on after one of these. No output has been written yet. */
static void on_fatal_error(const char *reason) {
    fprintf(stderr, "lindy: error: %s\n", reason);
    _Exit(1);
}

static void print_version(void) {
    printf("lindy %s\ntargets:", LINDY_VERSION);
    for (const Target *const *target = all_targets; *target; target++) printf(" %s", (*target)->name);
    printf("\n");
}

/* As llc: beside the input, with .ll or .bc replaced; or standard output for standard input. */
static const char *default_output(Arena *arena, const Options *options, const char *input) {
    if (!strcmp(input, "-")) return input;
    const char *dot = strrchr(input, '.');
    size_t stem = dot && (!strcmp(dot, ".ll") || !strcmp(dot, ".bc")) ? (size_t)(dot - input) : strlen(input);
    return arena_format(arena, "%.*s.%s", (int)stem, input, options->file_type == FILE_OBJECT ? "o" : "s");
}

static void write_outputs(Compilation *compilation, const char *code_path, Bytes code) {
    Arena *arena = &compilation->module_arena;
    const Options *options = &compilation->options;
    OutputVector outputs = {0};
    if (options->file_type != FILE_NONE) PUSH(arena, outputs, (Output){code_path, code});
    if (options->report_format) PUSH(arena, outputs, (Output){options->report_output, compilation_report(compilation)});
    if (options->remarks_output)
        PUSH(arena, outputs, (Output){options->remarks_output, compilation_remarks(compilation)});
    write_files(arena, outputs);
}

static void run(Compilation *compilation, int argc, char **argv) {
    Arena *arena = &compilation->module_arena;
    const Options *options = &compilation->options;
    compilation->options = parse_options(arena, argc, argv);
    if (options->wants_help) print_help(stdout);
    if (options->wants_version) print_version();
    if (options->wants_cpus) machines_print(stdout, arena, options);
    if (options->wants_help || options->wants_version || options->wants_cpus) return;
    const char *input = options->input ? options->input : "-";
    Bytes output = compile(compilation, strcmp(input, "-") != 0 ? input : "<stdin>", read_file(arena, input));
    compilation->diagnostics.file = NULL;
    Bytes messages = compilation_messages(compilation);
    if (messages.size) fwrite(messages.bytes, 1, messages.size, stderr);
    write_outputs(compilation, options->output ? options->output : default_output(arena, options, input), output);
    stopwatch_print(&compilation->stopwatch, stderr);
}

static bool succeeds(Compilation *compilation, int argc, char **argv) {
    if (setjmp(compilation->diagnostics.escape)) return false;
    run(compilation, argc, argv);
    return true;
}

int main(int argc, char **argv) {
    Compilation compilation;
    LLVMInstallFatalErrorHandler(on_fatal_error);
    compilation_start(&compilation);
    bool succeeded = succeeds(&compilation, argc, argv);
    if (!succeeded) fprintf(stderr, "%s\n", compilation.diagnostics.message);
    compilation_free(&compilation);
    return !succeeded;
}
