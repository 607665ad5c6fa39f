/* libFuzzer's entry points. --parser=NAME chooses the target. */
#include "driver/files.h"
#include "test/fuzz/fuzz.h"
#include "test/unit/Inputs/intercept.h"

#include <stdarg.h>

INTERCEPT(fail_internally);
INTERCEPT(read_file);

static const struct {
    const char *name;
    FuzzTarget *run;
} targets[] = {{"assembly", fuzz_assembly},
               {"cc-plan", fuzz_cc_plan},
               {"cc-request", fuzz_cc_request},
               {"input", fuzz_input},
               {"machines", fuzz_machines},
               {"names", fuzz_names},
               {"options", fuzz_options},
               {"old-syntax", fuzz_old_syntax},
               {"words", fuzz_words},
               {"report", fuzz_report},
               {"profile", fuzz_profile},
               {"elf", fuzz_elf},
               {"hexagon-code", fuzz_hexagon_code},
               {"thumb-code", fuzz_thumb_code},
               {"annotations", fuzz_annotations}};

static FuzzTarget *chosen;
Bytes any_file;

Bytes intercepted_read_file(Arena *arena, const char *path) {
    (void)arena, (void)path;
    return any_file;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    if ((chosen != fuzz_report && chosen != fuzz_profile) || seed % 8 == 0) return LLVMFuzzerMutate(data, size, room);
    return replace_json_value((char *)data, size, room, seed / 8);
}

Words lines_of(Arena *arena, Bytes input, uint32_t least) {
    Words lines = {0};
    for (const char *at = input.bytes; *at || lines.count < least; at += *at == '\n') {
        PUSH(arena, lines, arena_format(arena, "%.*s", (int)strcspn(at, "\n"), at));
        at += strlen(LAST(lines));
    }
    return lines;
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    const char *name = words_after((Words){(const char **)*arguments, *count, 0}, "--parser=");
    for (size_t at = 0; name && at < COUNT_OF(targets); at++)
        if (!strcmp(targets[at].name, name)) chosen = targets[at].run;
    if (chosen) return 0;
    fprintf(stderr, "give --parser=NAME; test/campaigns/fuzz --help lists the names\n");
    exit(2);
}

void intercepted_fail_internally(Diagnostics *diagnostics, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "internal error in pass '%s': ", diagnostics->pass ? diagnostics->pass : "driver");
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\n");
    abort();
}

static void attempt(Compilation *compilation, Bytes input) {
    if (!setjmp(compilation->diagnostics.escape)) chosen(compilation, input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *bytes = memcpy(calloc(size + 1, 1), data, size);
    Compilation compilation;
    compilation_start(&compilation);
    compilation_enter(&compilation);
    attempt(&compilation, (Bytes){bytes, size});
    compilation_free(&compilation);
    compilation_enter(NULL);
    free(bytes);
    return 0;
}
