#include "inspect/command.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <sys/stat.h>

enum { WANTS_HELP = 1000, WANTS_VERSION, FIRST_FLAG };

static void print_usage(const Command *command) {
    printf("usage: %s [flags] %s\n\n", command->name, command->usage);
    for (const CommandFlag *flag = command->flags; flag->name; flag++) {
        int width = printf("  --%s %s", flag->name, flag->value_name);
        printf("%*s%s\n", MAX(28 - width, 1), "", flag->help);
    }
}

static const struct option *list_options(Invocation *invocation) {
    Arena *arena = invocation->arena;
    VECTOR(struct option) options = {0};
    for (const CommandFlag *flag = invocation->flags; flag->name; flag++)
        PUSH(arena, options, (struct option){flag->name, required_argument, NULL, FIRST_FLAG + (int)options.count});
    invocation->values = NEW_ARRAY(arena, Words, options.count);
    PUSH(arena, options, (struct option){"help", no_argument, NULL, WANTS_HELP});
    PUSH(arena, options, (struct option){"version", no_argument, NULL, WANTS_VERSION});
    PUSH(arena, options, (struct option){0});
    return options.items;
}

static int parse_and_run(Arena *arena, const Command *command, int count, char **arguments) {
    Invocation invocation = {.arena = arena, .flags = command->flags};
    const struct option *options = list_options(&invocation);
    /* The dash has it give the other words in their places, as the value of option 1. */
    for (int found; (found = getopt_long(count, arguments, "-:", options, NULL)) != -1;) {
        if (found == WANTS_HELP) return print_usage(command), 0;
        if (found == WANTS_VERSION) return printf("%s %s\n", command->name, LINDY_VERSION), 0;
        if (found == '?')
            fail(arena->diagnostics, "unknown flag '%s'; --help lists the flags",
                 optopt ? arena_format(arena, "-%c", optopt) : arguments[optind - 1]);
        if (found == ':' || (found != 1 && !*optarg))
            fail(arena->diagnostics, "--%s needs a value", options[(found == ':' ? optopt : found) - FIRST_FLAG].name);
        PUSH(arena, *(found == 1 ? &invocation.files : &invocation.values[found - FIRST_FLAG]), optarg);
    }
    for (; optind < count; optind++)
        PUSH(arena, *(command->passes_words_on ? &invocation.passed : &invocation.files), arguments[optind]);
    if (!invocation.files.count) fail(arena->diagnostics, "no input; --help says what it takes");
    return command->run(&invocation);
}

static int run_or_report(Arena *arena, const Command *command, int count, char **arguments) {
    if (!setjmp(arena->diagnostics->escape)) return parse_and_run(arena, command, count, arguments);
    fprintf(stderr, "%s\n", arena->diagnostics->message);
    return 1;
}

int run_command(const Command *command, int count, char **arguments) {
    Diagnostics diagnostics = {.file = command->name};
    Arena arena = {.diagnostics = &diagnostics};
    int status = run_or_report(&arena, command, count, arguments);
    arena_free(&arena);
    return status;
}

const char *flag_text(const Invocation *invocation, unsigned flag) {
    return invocation->values[flag].count ? LAST(invocation->values[flag]) : NULL;
}

bool parse_number(const char *text, unsigned thousand, uint64_t *out) {
    static const char multiples[] = "KMG";
    char *end;
    errno = 0;
    *out = strtoull(text, &end, word_after(text, "0x") ? 16 : 10);
    const char *multiple = *end && !end[1] ? strchr(multiples, toupper((unsigned char)*end)) : NULL;
    bool is_sound = isdigit((unsigned char)*text) && !errno && (!*end || multiple);
    for (long times = multiple ? multiple - multiples + 1 : 0; times; times--)
        is_sound &= !__builtin_mul_overflow(*out, thousand, out);
    return is_sound;
}

uint64_t flag_number(const Invocation *invocation, unsigned flag, uint64_t usual) {
    const char *text = flag_text(invocation, flag);
    const CommandFlag *named = &invocation->flags[flag];
    if (text && !parse_number(text, strcmp(named->value_name, "BYTES") != 0 ? 1000 : 1024, &usual))
        fail(invocation->arena->diagnostics, "--%s takes a whole number, not '%s'", named->name, text);
    return usual;
}

void protect_input(Arena *arena, const char *input, const char *output) {
    struct stat one, other;
    if (input && output && stat(input, &one) == 0 && stat(output, &other) == 0 && one.st_dev == other.st_dev &&
        one.st_ino == other.st_ino)
        fail(arena->diagnostics, "cannot write '%s': it is an input", output);
}

void print_text(Arena *arena, Text text) {
    Output output = output_of("-", text);
    write_files(arena, (OutputVector){&output, 1, 1});
}
