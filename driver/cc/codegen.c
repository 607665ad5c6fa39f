#include "driver/cc/codegen.h"

#include "driver/crashes.h"
#include "driver/files.h"
#include "import/inputs.h"
#include "targets/targets.h"

#include <sys/stat.h>

/* Here and in import/inputs.def, a flag that ends with '=' or '*' matches any value in the same word, and one that ends with a
 * space takes the next word. The first row that matches counts. */
typedef struct {
    const char *flag, *result;
} Row;

// clang-format off
/* What clang tells its back end outside the IR, and Lindy's flag for it, to which the value is joined. */
static const Row translations[] = {
    {"-emit-obj", "-filetype=obj"},
    {"-O1", "-O1"}, {"-Og", "-O1"},
    {"-O2", "-O2"}, {"-Os", "-O2"}, {"-Oz", "-O2"},
    {"-O3", "-O3"}, {"-Ofast", "-O3"},
    {"-target-cpu ", "-mcpu="},
    {"-target-feature +soft-float-abi", NULL},
    {"-target-feature ", "-default-mattr="},
    {"-mfloat-abi ", "-float-abi="},
    {"-mrelocation-model ", "-relocation-model="},
    {"-ffunction-sections", "-function-sections"},
    {"-fdata-sections", "-data-sections"},
    {"-fno-unique-section-names", "-unique-section-names=false"},
    {"-fstack-size-section", "-stack-size-section"},
    {"-stack-usage-file ", "-stack-usage-file="},
    {"-fno-zero-initialized-in-bss", "-nozero-initialized-in-bss"},
    {"-split-dwarf-file ", "-split-dwarf-file="},
    {"-split-dwarf-output ", "-split-dwarf-output="},
    {"-fseparate-named-sections", "-separate-named-sections"},
    {"-faddrsig", "-addrsig"},
    {"-exception-model=dwarf", "-exception-model=dwarf"},
    {"-fforce-dwarf-frame", "-force-dwarf-frame-section"},
    {"-generate-arange-section", "-generate-arange-section"},
    {"--compress-debug-sections=", "-compress-debug-sections="},
    {"--crel", "-crel"},
    {"-msave-temp-labels", "-save-temp-labels"},
    {"-no-integrated-as", "-no-integrated-as"},
    {"-massembler-fatal-warnings", "-fatal-warnings"},
    {"-massembler-no-warn", "-no-warn"},
    {"-arm-implicit-it=", "-arm-implicit-it="},
    {"-I ", "-I="}, {"-I*", "-I="}, {"-iquote ", "-I="}, {"-isystem ", "-I="},
    {"-w", "-w"},
    {"-fno-verbose-asm", "-asm-verbose=false"},
    {"-ffp-contract=fast", "-fp-contract=fast"},
    {"-fno-use-init-array", "-use-ctors"},
    {"-femulated-tls", "-emulated-tls"},
    {"-falign-loops=", "-align-loops="},
    {"-Rpass=", "-pass-remarks="},
    {"-Rpass-missed=", "-pass-remarks-missed="},
    {"-Rpass-analysis=", "-pass-remarks-analysis="},
    {"-opt-record-passes ", "-pass-remarks-filter="},
    {"-opt-record-format ", "-pass-remarks-format="},
    {"-hexagon-small-data-threshold=", "-hexagon-small-data-threshold="},
    {"-enable-pipeliner=", "-enable-pipeliner="},
    {"-mno-outline", "-enable-machine-outliner=never"},
    {"-enable-machine-outliner=", "-enable-machine-outliner="},
    {"-enable-ipra=", "-enable-ipra="},
    {"-disable-hexagon-hwloops", "-enable-hardware-loops=false"},
    {"-disable-arm-loloops", "-enable-hardware-loops=false"},
};

// clang-format on

/* The value that the flag has at word `at`, which is "" if it takes none; NULL if it does not match there. */
static const char *match(const char *flag, Words job, uint32_t at) {
    const char *word = job.items[at], *space = strchr(flag, ' ');
    size_t last = strlen(flag) - 1;
    if (flag[last] == '*') return strncmp(word, flag, last) == 0 ? word + last : NULL;
    if (flag[last] == '=') return word_after(word, flag);
    if (!space) return strcmp(word, flag) == 0 ? "" : NULL;
    size_t length = space - flag;
    if (strncmp(word, flag, length) != 0 || word[length] || at + 1 == job.count) return NULL;
    if (!space[1]) return job.items[at + 1];
    return strcmp(job.items[at + 1], space + 1) == 0 ? "" : NULL;
}

static void refuse_unsupported(Arena *arena, Words job) {
    const char *triple = words_value(job, "-triple");
    if (!target_find(triple))
        fail(arena->diagnostics,
             "Lindy has no target '%s'; give --target=arm-none-eabi -mcpu=cortex-m55, or --target=hexagon-unknown-elf",
             triple);
    for (uint32_t at = 0; at < job.count; at++)
        EACH_REFUSAL (refusal, INPUT_OPTION)
            if (match(refusal->name, job, at)) fail(arena->diagnostics, "%s is not supported", refusal->wish);
}

static const char *translate(Arena *arena, Words job, uint32_t at) {
    const char *warning = word_after(job.items[at], "-W");
    if (warning) return warning_policy_apply(&(WarningPolicy){0}, warning) ? job.items[at] : NULL;
    for (const Row *row = translations; row < translations + COUNT_OF(translations); row++) {
        const char *value = match(row->flag, job, at);
        if (value) return row->result ? arena_format(arena, "%s%s", row->result, value) : NULL;
    }
    return NULL;
}

/* On Hexagon, clang leaves HVX alone unless it is given -fvectorize. */
static bool vectorises(Words job) {
    return words_have(job, "-vectorize-loops") &&
           (!word_after(words_value(job, "-triple"), "hexagon") || words_have(job, "-hexagon-autohvx"));
}

/* clang would only say of each loop that it has not tried. */
static bool asks_why_not_vectorised(const char *word) {
    return !strcmp(word, "-Rpass-missed=loop-vectorize") || !strcmp(word, "-Rpass-analysis=loop-vectorize");
}

/* Lindy vectorises loops itself. A pragma still has clang vectorise its loop. */
static Words without_vectoriser(Arena *arena, Words job) {
    Words command = {0};
    bool takes_over = vectorises(job);
    EACH (word, job)
        if (!takes_over || strcmp(word, "-vectorize-loops") != 0)
            PUSH(arena, command, takes_over && asks_why_not_vectorised(word) ? "-Rpass-missed=^$" : word);
    return command;
}

/* The command writes text: its writer of bitcode parses module assembly without the CPU's features, and fails on FP or HVX there. */
static Words writing_ir(Arena *arena, Words job, const char *path) {
    if (!*words_value(job, "-o")) fail(arena->diagnostics, "clang plans a job that has no output");
    Words command = without_vectoriser(arena, job);
    command.items[words_find(command, words_have(job, "-emit-obj") ? "-emit-obj" : "-S")] = "-emit-llvm";
    command.items[words_find(command, "-o") + 1] = path;
    return command;
}

Words codegen_for_linker(Arena *arena, Words job) {
    refuse_unsupported(arena, job);
    if (words_have(job, "-fropi") || words_have(job, "-frwpi"))
        fail(arena->diagnostics, "-fropi and -frwpi are not supported with -flto, since bitcode does not record them");
    return without_vectoriser(arena, job);
}

/* IR names lines only if clang has a use for them, which a remark that never matches is. */
static Words with_lines(Arena *arena, Words front_end, const char *source) {
    struct stat status;
    bool has_lines = words_after(front_end, "-debug-info-kind=") || words_after(front_end, "-Rpass") ||
                     words_have(front_end, "-opt-record-file");
    Words command = {0};
    if (has_lines || stat(source, &status) != 0 || !S_ISREG(status.st_mode)) return command;
    words_append(arena, &command, front_end);
    PUSH(arena, command, "-Rpass=^$");
    return command;
}

static Codegen translated(const Workspace *workspace, Words job, const char *module, const char *output,
                          Words extra_flags) {
    Arena *arena = workspace->arena;
    Codegen codegen = {.arena = arena, .source = LAST(job), .record = words_value(job, "-opt-record-file")};
    ADD_WORDS(arena, &codegen.flags, "lindy", module, "-o", output, "-O0");
    /* A loop that clang unrolls here, the user has asked it to. One that the source unrolls is in the vectoriser's way. */
    if (vectorises(job)) ADD_WORDS(arena, &codegen.flags, "-vectorize", "-reroll-marked-loops=false");
    else PUSH(arena, codegen.flags, "-enable-loop-rerolling=false");
    for (uint32_t at = 0; at < job.count; at++) {
        const char *flag = translate(arena, job, at);
        if (flag) PUSH(arena, codegen.flags, flag);
    }
    words_append(arena, &codegen.flags, extra_flags);
    if (*codegen.record) ADD_WORDS(arena, &codegen.flags, "-pass-remarks-output", workspace_path(workspace, "remarks"));
    codegen.options = parse_options(arena, (int)codegen.flags.count, words_as_argv(arena, codegen.flags));
    return codegen;
}

Codegen codegen_of_module(const Workspace *workspace, Words probe, const char *module, const char *output,
                          Words extra_flags) {
    refuse_unsupported(workspace->arena, probe);
    Codegen codegen = translated(workspace, probe, module, output, extra_flags);
    codegen.source = file_name_of(module);
    return codegen;
}

Codegen codegen_prepare(const Workspace *workspace, Words job, Words extra_flags) {
    Arena *arena = workspace->arena;
    refuse_unsupported(arena, job);
    const char *module = workspace_path(workspace, "module.ir");
    Words front_end = writing_ir(arena, job, module);
    Codegen codegen = translated(workspace, job, module, words_value(job, "-o"), extra_flags);
    codegen.front_end = front_end;
    const Options *options = &codegen.options;
    if (!options->time_passes && !options->print_after && !options->print_after_all && !options->code.prints_rules)
        codegen.front_end_with_lines = with_lines(arena, codegen.front_end, codegen.source);
    return codegen;
}

static void add_remarks_to_record(const Codegen *codegen) {
    Arena *arena = codegen->arena;
    const char *both = arena_format(arena, "%s%s", read_file(arena, codegen->record).bytes,
                                    read_file(arena, codegen->options.remarks_output).bytes);
    write_files(arena, (OutputVector){&(Output){codegen->record, {both, strlen(both)}}, 1, 1});
}

int codegen_run(void *argument) {
    const Codegen *codegen = argument;
    report_crashes();
    const char *const *flags = (const char *const *)words_as_argv(codegen->arena, codegen->flags) + 1;
    const char *name = strcmp(codegen->source, "-") != 0 ? codegen->source : "<stdin>";
    LindyResult *result = compile_file(codegen->arena, name, &codegen->options, flags);
    if (codegen->front_end_with_lines.count && *lindy_output(result, LINDY_DIAGNOSTICS, NULL))
        return CODEGEN_WANTS_LINES;
    if (!deliver_result(codegen->arena, name, &codegen->options, result)) return 1;
    if (*codegen->record) add_remarks_to_record(codegen);
    return 0;
}
