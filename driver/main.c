/* The lindy command: files and help round the library. */
#include "driver/crashes.h"
#include "driver/files.h"
#include "targets/targets.h"

#include <lindy/lindy.h>

static void print_version(void) {
    printf("lindy %s\ntargets:", lindy_version());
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

static bool run(Arena *arena, int argc, char **argv) {
    Options options = parse_options(arena, argc, argv);
    if (options.wants_help) print_help(stdout);
    if (options.wants_version) print_version();
    if (options.wants_cpus) machines_print(stdout, arena, &options);
    if (options.wants_help || options.wants_version || options.wants_cpus) return true;
    if (!options.input) options.input = "-";
    if (!options.output) options.output = default_output(arena, &options, options.input);
    const char *name = strcmp(options.input, "-") != 0 ? options.input : "<stdin>";
    return deliver_result(arena, name, &options, compile_file(arena, name, &options, (const char *const *)argv + 1));
}

static bool succeeds(Arena *arena, int argc, char **argv) {
    if (!setjmp(arena->diagnostics->escape)) return run(arena, argc, argv);
    fprintf(stderr, "%s\n", arena->diagnostics->message);
    return false;
}

int main(int argc, char **argv) {
    Diagnostics diagnostics = {0};
    Arena arena = {.diagnostics = &diagnostics};
    report_crashes();
    bool succeeded = succeeds(&arena, argc, argv);
    arena_free(&arena);
    return !succeeded;
}
