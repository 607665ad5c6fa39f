#include "cc/codegen.h"

#include "driver/crashes.h"
#include "driver/files.h"

/* In these tables a flag that ends with '=' matches any value in the same word, and one that ends with a space takes
 * the next word. The first row that matches counts. */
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
    {"-disable-hexagon-hwloops", "-enable-hardware-loops=false"},
    {"-disable-arm-loloops", "-enable-hardware-loops=false"},
};

/* What only LLVM's back end does, and what the user wrote to ask for it. */
static const Row refusals[] = {
    {"-split-dwarf-file ", "-gsplit-dwarf"},
    {"-mrelocation-model ropi", "-fropi"},
    {"-mrelocation-model rwpi", "-frwpi"},
    {"-mrelocation-model ropi-rwpi", "-fropi with -frwpi"},
    {"-stack-usage-file ", "-fstack-usage"},
    {"-fno-zero-initialized-in-bss", "-fno-zero-initialized-in-bss"},
    {"-exception-model=sjlj", "-fsjlj-exceptions"},
    {"-fembed-bitcode=all", "-fembed-bitcode"},
    {"-fembed-bitcode=bitcode", "-fembed-bitcode"},
    {"-fembed-bitcode=marker", "-fembed-bitcode"},
    {"-ffat-lto-objects", "-ffat-lto-objects"},
    {"-fbasic-block-sections=", "-fbasic-block-sections"},
    {"-fsplit-machine-functions", "-fsplit-machine-functions"},
    {"-fsplit-stack", "-fsplit-stack"},
    {"-fxray-instrument", "-fxray-instrument"},
    {"-finstrument-functions-after-inlining", "-finstrument-functions-after-inlining"},
    {"-finstrument-function-entry-bare", "-finstrument-function-entry-bare"},
    {"-pg", "-pg"},
};
// clang-format on

/* The value that the flag has at word `at`, which is "" if it takes none; NULL if it does not match there. */
static const char *match(const char *flag, Words job, uint32_t at) {
    const char *word = job.items[at], *space = strchr(flag, ' ');
    if (flag[strlen(flag) - 1] == '=') return word_after(word, flag);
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
        for (const Row *row = refusals; row < refusals + COUNT_OF(refusals); row++)
            if (match(row->flag, job, at)) fail(arena->diagnostics, "%s is not supported", row->result);
}

static const char *translate(Arena *arena, Words job, uint32_t at) {
    for (const Row *row = translations; row < translations + COUNT_OF(translations); row++) {
        const char *value = match(row->flag, job, at);
        if (value) return row->result ? arena_format(arena, "%s%s", row->result, value) : NULL;
    }
    return NULL;
}

/* As text: the writer of bitcode parses module assembly without the CPU's features, and fails on FP or HVX there. */
static Words writing_ir(Arena *arena, Words job, const char *path) {
    if (!*words_value(job, "-o")) fail(arena->diagnostics, "clang plans a job that has no output");
    Words command = {0};
    words_append(arena, &command, job);
    command.items[words_find(job, words_have(job, "-emit-obj") ? "-emit-obj" : "-S")] = "-emit-llvm";
    command.items[words_find(job, "-o") + 1] = path;
    return command;
}

Codegen codegen_prepare(const Workspace *workspace, Words job, Words extra_flags) {
    Arena *arena = workspace->arena;
    refuse_unsupported(arena, job);
    const char *module = workspace_path(workspace, "module.ll");
    Codegen codegen = {.arena = arena,
                       .front_end = writing_ir(arena, job, module),
                       .source = LAST(job),
                       .record = words_value(job, "-opt-record-file")};
    ADD_WORDS(arena, &codegen.flags, "lindy", module, "-o", words_value(job, "-o"), "-O0");
    for (uint32_t at = 0; at < job.count; at++) {
        const char *flag = translate(arena, job, at);
        if (flag) PUSH(arena, codegen.flags, flag);
    }
    words_append(arena, &codegen.flags, extra_flags);
    if (*codegen.record) ADD_WORDS(arena, &codegen.flags, "-pass-remarks-output", workspace_path(workspace, "remarks"));
    codegen.options = parse_options(arena, (int)codegen.flags.count, words_as_argv(arena, codegen.flags));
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
    if (!compile_file(codegen->arena, name, &codegen->options, flags)) return 1;
    if (*codegen->record) add_remarks_to_record(codegen);
    return 0;
}
