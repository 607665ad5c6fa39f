#include "driver/options.h"

#include "driver/pipeline.h"
#include "support/words.h"

#include <ctype.h>
#include <strings.h>

typedef struct Flag Flag;

typedef struct {
    Arena *arena;
    Options *options;
    const Flag *flag;
    const char *value; /* NULL for a switch that was given none */
} Setting;

struct Flag {
    const char *name, *value_name; /* a switch has no value name, and an optional value's is in brackets */
    void (*apply)(const Setting *setting);
    size_t field;
    const char *help;
};

static void *field_of(const Setting *setting) { return (char *)setting->options + setting->flag->field; }

static unsigned choose(const Setting *setting, const char *choices) {
    int index = word_index(choices, setting->value);
    if (index < 0)
        fail(setting->arena->diagnostics, "-%s takes %s, not '%s'", setting->flag->name, choices, setting->value);
    return index;
}

static void set_text(const Setting *setting) { *(const char **)field_of(setting) = setting->value; }
static void set_switch(const Setting *setting) {
    *(bool *)field_of(setting) = !setting->value || choose(setting, "false|true|0|1") % 2;
}
static void check_switch(const Setting *setting) {
    if (setting->value) choose(setting, "false|true|0|1");
}
static void set_index(const Setting *setting) {
    *(unsigned *)field_of(setting) = choose(setting, setting->flag->value_name);
}
static void check_choice(const Setting *setting) { choose(setting, setting->flag->value_name); }

static void set_choice(const Setting *setting) {
    check_choice(setting);
    set_text(setting);
}

static void set_number(const Setting *setting) {
    enum { GREATEST = 1 << 16 };
    char *end;
    unsigned long number = strtoul(setting->value, &end, 10);
    if (!isdigit((unsigned char)*setting->value) || *end || number > GREATEST)
        fail(setting->arena->diagnostics, "-%s takes a number from 0 to %d, not '%s'", setting->flag->name, GREATEST,
             setting->value);
    *(uint32_t *)field_of(setting) = number;
}

static void set_alignment(const Setting *setting) {
    set_number(setting);
    uint32_t bytes = *(uint32_t *)field_of(setting);
    if (bytes & (bytes - 1))
        fail(setting->arena->diagnostics, "-%s takes a power of two, not '%s'", setting->flag->name, setting->value);
}

#define REPORT_FORMATS "text|json|html"

static void set_report_format(const Setting *setting) {
    setting->options->report_format = REPORT_TEXT + (setting->value ? choose(setting, REPORT_FORMATS) : 0);
}

static void set_validation(const Setting *setting) {
    static const Validation levels[] = {VALIDATE_VERBOSELY, VALIDATE_NOTHING, VALIDATE_QUIETLY};
    setting->options->code.validation =
        setting->value ? levels[choose(setting, "verbose|false|true")] : VALIDATE_QUIETLY;
}

static void set_path(const Setting *setting) {
    if (!*setting->value) fail(setting->arena->diagnostics, "-%s needs a value", setting->flag->name);
    set_text(setting);
}

static void set_passes(const Setting *setting) {
    const char *fault = remark_passes_matching(setting->arena, setting->value, field_of(setting));
    if (fault)
        fail(setting->arena->diagnostics, "invalid regular expression '%s' in -%s: %s", setting->value,
             setting->flag->name, fault);
}

/* To llc an empty expression shows no remark, although as a filter it lets all through. */
static void set_shown_passes(const Setting *setting) {
    if (*setting->value) set_passes(setting);
    else *(RemarkPassSet *)field_of(setting) = (RemarkPassSet){0};
}

static void set_warning(const Setting *setting) {
    if (!warning_policy_apply(field_of(setting), setting->value))
        fail(setting->arena->diagnostics, "unknown warning in '-W%s'", setting->value);
}

static void add_folder(const Setting *setting) {
    McOptions *assembler = field_of(setting);
    const char **folders = NEW_ARRAY(setting->arena, const char *, assembler->folder_count + 1);
    for (uint32_t at = 0; at < assembler->folder_count; at++) folders[at] = assembler->folders[at];
    folders[assembler->folder_count++] = setting->value;
    assembler->folders = folders;
}

static void add_to_list(const Setting *setting) {
    const char **list = (const char **)field_of(setting);
    *list = *list ? arena_format(setting->arena, "%s,%s", *list, setting->value) : setting->value;
}

// clang-format off
#define FIELD(name) offsetof(Options, name)
static const Flag flags[] = {
    {"o", "FILE", set_text, FIELD(output), "the output; - is standard output"},
    {"filetype", "asm|obj|null", set_index, FIELD(file_type), "what to write (default asm)"},
    {"O", "0|1|2|3", set_index, FIELD(code.level), "the level of optimisation (default 2)"},
    {"j", "N", set_number, FIELD(threads), "compile this many functions at once; 0 for one a processor (default 1)"},
    {"mtriple", "TRIPLE", set_text, FIELD(triple), "the target, in place of the module's"},
    {"march", "NAME", set_text, FIELD(architecture), "the architecture, in place of the triple's"},
    {"mcpu", "CPU", set_text, FIELD(cpu), "the CPU of functions that name none; 'help' lists the CPUs"},
    {"mattr", "+A,-B", add_to_list, FIELD(features), "features to switch on or off; 'help' lists them"},
    {"default-mattr", "+A,-B", add_to_list, FIELD(default_features), "the features of the module, and of functions that name none"},
    {"float-abi", "default|soft|hard", set_choice, FIELD(float_abi), "whether floats are passed in floating registers"},
    {"relocation-model", "static|pic|ropi|rwpi|ropi-rwpi", set_choice, FIELD(relocation_model),
     "what is position-independent: nothing (default), all, code, variables, or each by itself"},
    {"code-model", "small", check_choice, 0, "the only one"},
    {"frame-pointer", RECORD_POLICIES, set_index, FIELD(code.records), "which functions link a frame record, unless they say"},
    {"fp-contract", "on|fast|off", set_index, FIELD(code.contraction), "fuse products and sums as the IR says, always, or not in fmuladd"},
    {"align-loops", "BYTES", set_alignment, FIELD(code.loop_align), "the alignment of hot loops, in place of the target's"},
    {"function-sections", NULL, set_switch, FIELD(object.function_sections), "give each function its own section"},
    {"data-sections", NULL, set_switch, FIELD(object.data_sections), "give each variable its own section"},
    {"unique-section-names", NULL, set_switch, FIELD(object.unique_section_names), "name those after the symbol (default true)"},
    {"stack-size-section", NULL, set_switch, FIELD(object.stack_sizes), "write the size of each frame to .stack_sizes"},
    {"stack-usage-file", "FILE", set_path, FIELD(stack_usage_output), "list the size of each frame there, as GCC's -fstack-usage does"},
    {"nozero-initialized-in-bss", NULL, set_switch, FIELD(object.keeps_zeros_in_data), "put variables that are zero in .data"},
    {"separate-named-sections", NULL, set_switch, FIELD(object.separates_named_sections), "give its own section to each that names one"},
    {"addrsig", NULL, set_switch, FIELD(object.lists_significant_addresses), "list the symbols that the linker must not fold"},
    {"exception-model", "default|dwarf", set_index, FIELD(object.exception_model), "the format of unwind tables"},
    {"force-dwarf-frame-section", NULL, set_switch, FIELD(object.forces_debug_frames), "write .debug_frame even without debug information"},
    {"generate-arange-section", NULL, set_switch, FIELD(object.has_address_ranges), "write .debug_aranges with debug information"},
    {"split-dwarf-file", "NAME", set_path, FIELD(object.split_dwarf_name),
     "put most debug information in .dwo sections, found by this name"},
    {"split-dwarf-output", "FILE", set_path, FIELD(assembler.split_output), "write those sections of an object here"},
    {"compress-debug-sections", "none|zlib|zstd", set_index, FIELD(assembler.compression), "compress them in an object"},
    {"crel", NULL, set_switch, FIELD(assembler.has_compact_relocations), "write relocations in the compact format"},
    {"save-temp-labels", NULL, set_switch, FIELD(assembler.keeps_temporary_labels), "keep local labels in an object"},
    {"meabi", "default|gnu|4|5", check_choice, 0, "accepted; code calls memcpy and its like, which each of them has"},
    {"emulated-tls", NULL, set_switch, FIELD(object.emulates_threads), "find thread-local variables by __emutls_get_address"},
    {"use-ctors", NULL, set_switch, FIELD(object.uses_ctors), "list constructors in .ctors, not .init_array"},
    {"hexagon-small-data-threshold", "BYTES", set_number, FIELD(object.small_data_limit),
     "put variables up to this size in .sdata and .sbss (default 0)"},
    {"asm-verbose", NULL, set_switch, FIELD(object.has_comments), "write comments in assembly (default true)"},
    {"I", "FOLDER", add_folder, FIELD(assembler), "where .include and .incbin look for files"},
    {"arm-implicit-it", "always|never|arm|thumb", set_choice, FIELD(assembler.implicit_blocks), "whether inline assembly may leave out IT"},
    {"no-integrated-as", NULL, set_switch, FIELD(assembler.leaves_assembly_unread), "write inline assembly unread, for another assembler"},
    {"fatal-warnings", NULL, set_switch, FIELD(assembler.warnings_are_fatal), "make the assembler's warnings errors"},
    {"no-warn", NULL, set_switch, FIELD(assembler.is_quiet), "drop the assembler's warnings"},
    {"W", "NAME|no-NAME|error=NAME|no-error=NAME", set_warning, FIELD(warnings),
     "show or hide a warning, or make it an error; -Werror for all"},
    {"w", NULL, set_switch, FIELD(warnings.silences_all), "show no warning"},
    {"validate", "[=verbose]", set_validation, 0, "run each function's IR and its final code on generated inputs, and compare"},
    {"verify-machineinstrs", NULL, check_switch, 0, "accepted; the checkers always run"},
    {"profile", "FILE", set_path, FIELD(profile), "optimise for the counts that lindy-profile --json wrote"},
    {"enable-hardware-loops", NULL, set_switch, FIELD(code.hardware_loops), "count loops in hardware (default true)"},
    {"enable-pipeliner", NULL, set_switch, FIELD(code.pipeliner), "pipeline loops (default true)"},
    {"enable-loop-versions", NULL, set_switch, FIELD(code.loop_versions),
     "test for overlap where that allows a faster loop (default true)"},
    {"enable-loop-reshaping", NULL, set_switch, FIELD(code.loop_reshaping), "unroll and jam loops (default true)"},
    {"vectorize", NULL, set_switch, FIELD(code.vectorises), "vectorise loops, if the CPU has a vector unit"},
    {"enable-ipra", NULL, set_switch, FIELD(code.learns_clobbers),
     "keep values in registers that a local callee leaves alone (default true)"},
    {"enable-machine-outliner", "target-default|never|always", set_index, FIELD(code.outlining),
     "which functions share repeated code (default: minsize ones)"},
    {"enable-loop-rerolling", NULL, set_switch, FIELD(code.loop_rerolling), "roll up loops that come unrolled (default true)"},
    {"reroll-marked-loops", NULL, set_switch, FIELD(code.rerolls_marked_loops),
     "roll up those too that are marked against unrolling, as clang marks its own (default true)"},
    {"force-loop-copies", "N", set_number, FIELD(code.forced_copies), "for tests: unroll and jam every loop that can be, up to N times"},
    {"force-vector-shape", "N", set_number, FIELD(code.forced_shape),
     "for tests: with -vectorize, give every loop that can be vectorised its N-th shape"},
    {"force-pipeliner", NULL, set_switch, FIELD(code.force_pipeliner), "for tests: pipeline every loop that can be"},
    {"force-loop-fallback", NULL, set_switch, FIELD(code.force_loop_fallback), "for tests: end low-overhead loops with a plain branch"},
    {"loop-report", "[=" REPORT_FORMATS "]", set_report_format, 0, "say how each loop runs and why, on standard error"},
    {"loop-report-output", "FILE", set_path, FIELD(report_output),
     "write that report here, in the format of its ending; or JSON in FOLDER/"},
    {"loop-report-filter", "REGEX", set_path, FIELD(report_filter), "report only the functions whose names match"},
    {"pass-remarks", "REGEX", set_shown_passes, FIELD(shown_remarks[REMARK_PASSED]),
     "say what loop-vectorize, hardware-loops or pipeliner did"},
    {"pass-remarks-missed", "REGEX", set_shown_passes, FIELD(shown_remarks[REMARK_MISSED]), "say what they did not do, and why"},
    {"pass-remarks-analysis", "REGEX", set_shown_passes, FIELD(shown_remarks[REMARK_ANALYSIS]),
     "say what limits each loop, and what would help"},
    {"pass-remarks-output", "FILE", set_path, FIELD(remarks_output), "write remarks of every kind here"},
    {"pass-remarks-filter", "REGEX", set_passes, FIELD(stored_remarks), "write only those of these passes"},
    {"pass-remarks-format", "yaml", check_choice, 0, "the format of that file"},
    {"print-after", "PASS", add_to_list, FIELD(print_after), "print the IR after a pass, on standard error"},
    {"print-after-all", NULL, set_switch, FIELD(print_after_all), "the same after every pass"},
    {"print-rules", NULL, set_switch, FIELD(code.prints_rules), "print each selection rule when it first fires, on standard error"},
    {"time-passes", NULL, set_switch, FIELD(time_passes), "print the time that each pass took"},
    {"help", NULL, set_switch, FIELD(wants_help), "print this text"},
    {"version", NULL, set_switch, FIELD(wants_version), "print the version"},
};
// clang-format on

static bool needs_value(const Flag *flag) { return flag->value_name && flag->value_name[0] != '['; }

/* Also finds the value, if it is in the same word. */
static const Flag *find_flag(const char *word, const char **value) {
    const char *name = word + 1 + (word[1] == '-');
    bool is_joined = isupper((unsigned char)name[0]) || (name[0] == 'j' && isdigit((unsigned char)name[1]));
    size_t length = is_joined ? 1 : strcspn(name, "=");
    *value = name[length] ? name + length + (name[length] == '=') : NULL;
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++)
        if (strlen(flag->name) == length && !strncmp(flag->name, name, length)) return flag;
    return NULL;
}

_Noreturn static void refuse_flag(Arena *arena, const char *word) {
    enum { LONGEST_COMPARED = 64 };
    const char *name = word + 1 + (word[1] == '-');
    const char *bare = arena_format(arena, "%.*s", (int)MIN(strcspn(name, "="), LONGEST_COMPARED), name);
    const Flag *nearest = NULL;
    size_t least = SIZE_MAX;
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        size_t distance = edit_distance(arena, bare, flag->name);
        if (distance < least) least = distance, nearest = flag;
    }
    fail(arena->diagnostics, "unknown flag '%s'; did you mean '-%s'? --help lists the flags", word, nearest->name);
}

static void check_pass_names(Arena *arena, const char *list) {
    for (const char *name = list; name && *name; name += *name == ',') {
        const char *one = arena_format(arena, "%.*s", (int)strcspn(name, ","), name);
        if (!pipeline_has_pass(one)) fail(arena->diagnostics, "no pass is named '%s'; --help lists them", one);
        name += strlen(one);
    }
}

static ReportFormat format_by_ending(const char *path) {
    static const struct {
        const char *ending;
        ReportFormat format;
    } endings[] = {{".json", REPORT_JSON}, {".html", REPORT_HTML}, {".htm", REPORT_HTML}};
    if (names_folder(path)) return REPORT_JSON;
    const char *dot = strrchr(path, '.');
    for (size_t at = 0; dot && at < COUNT_OF(endings); at++)
        if (!strcasecmp(dot, endings[at].ending)) return endings[at].format;
    return REPORT_TEXT;
}

static void settle_reports(Options *options) {
    if (options->report_output && !options->report_format)
        options->report_format = format_by_ending(options->report_output);
    options->code.explains_loops = options->report_format != REPORT_NONE ||
                                   options->shown_remarks[REMARK_ANALYSIS].has[REMARKS_OF_PIPELINER] ||
                                   (options->remarks_output && options->stored_remarks.has[REMARKS_OF_PIPELINER]);
}

Options parse_options(Arena *arena, int count, char *const *arguments) {
    Options options = {.threads = 1,
                       .code = {.level = 2,
                                .hardware_loops = true,
                                .pipeliner = true,
                                .learns_clobbers = true,
                                .loop_versions = true,
                                .loop_reshaping = true,
                                .rerolls_marked_loops = true,
                                .loop_rerolling = true},
                       .object = {.unique_section_names = true, .has_comments = true}};
    for (RemarkPass pass = 0; pass < REMARK_PASS_COUNT; pass++) options.stored_remarks.has[pass] = true;
    for (int at = 1; at < count; at++) {
        const char *word = arguments[at];
        if (word[0] != '-' || !word[1]) {
            if (options.input) fail(arena->diagnostics, "more than one input: '%s' and '%s'", options.input, word);
            options.input = word;
            continue;
        }
        Setting setting = {.arena = arena, .options = &options};
        setting.flag = find_flag(word, &setting.value);
        if (!setting.flag) refuse_flag(arena, word);
        if (!setting.value && needs_value(setting.flag)) {
            if (++at == count) fail(arena->diagnostics, "%s needs a value", word);
            setting.value = arguments[at];
        }
        setting.flag->apply(&setting);
    }
    check_pass_names(arena, options.print_after);
    settle_reports(&options);
    options.wants_cpus = (options.cpu && !strcmp(options.cpu, "help")) ||
                         (options.features && word_index("help|+help", options.features) >= 0);
    return options;
}

void print_help(FILE *out) {
    fprintf(out, "usage: lindy [flags] [file.ll | file.bc | -]\n\nCompiles LLVM IR to assembly or an ELF object. A "
                 "flag takes one dash or two,\n"
                 "and its value follows '=' or a space.\n\n");
    for (const Flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        int width = fprintf(out, "  -%s%s%s", flag->name, needs_value(flag) && *flag->name != 'W' ? "=" : "",
                            flag->value_name ? flag->value_name : "");
        fprintf(out, "%*s%s\n", MAX(36 - width, 1), "", flag->help);
    }
    fprintf(out, "\nPasses:");
    pipeline_list_passes(out);
}
