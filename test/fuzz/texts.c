/* The targets that take a file or a command line as it is. */
#include "driver/input.h"
#include "import/constraint_syntax.h"
#include "import/limits.h"
#include "import/old_syntax.h"
#include "support/words.h"
#include "targets/targets.h"
#include "test/fuzz/fuzz.h"

void fuzz_input(Compilation *compilation, Bytes input) {
    Bytes text = input_as_ir(&compilation->module_arena, input);
    EXPECT(compilation, text.size <= 2 * input.size && !text.bytes[text.size]);
    check_text_limits(&compilation->module_arena, text.bytes);
    check_constraint_syntax(&compilation->module_arena, text.bytes);
}

static size_t count_lines(Bytes text) {
    size_t count = 0;
    for (size_t at = 0; at < text.size; at++) count += text.bytes[at] == '\n';
    return count;
}

void fuzz_old_syntax(Compilation *compilation, Bytes input) {
    Bytes text = input;
    text.bytes = upgrade_old_syntax(&compilation->module_arena, input.bytes, &text.size);
    EXPECT(compilation, text.size >= input.size && !text.bytes[text.size]);
    EXPECT(compilation, count_lines(text) == count_lines(input));
}

/* Three lines, which are words or lists of choices. */
void fuzz_words(Compilation *compilation, Bytes input) {
    Arena *arena = &compilation->module_arena;
    const char **words = lines_of(arena, input, 3).items;
    size_t distance = edit_distance(arena, words[0], words[1]);
    EXPECT(compilation, distance == edit_distance(arena, words[1], words[0]));
    EXPECT(compilation, !distance == !strcmp(words[0], words[1]));
    EXPECT(compilation,
           distance <= edit_distance(arena, words[0], words[2]) + edit_distance(arena, words[2], words[1]));
    EXPECT(compilation, word_index(words[0], words[1]) < 0 || strstr(words[0], words[1]));
    if (*words[1] && !strchr(words[1], '|'))
        EXPECT(compilation, word_index(arena_format(arena, "%s|%s", words[0], words[1]), words[1]) >= 0);
}

/* A line for each argument. */
void fuzz_options(Compilation *compilation, Bytes input) {
    Arena *arena = &compilation->module_arena;
    Words words = lines_of(arena, input, 1);
    Options options = parse_options(arena, (int)words.count, words_as_argv(arena, words));
    EXPECT(compilation, options.code.level <= 3 && options.file_type <= FILE_NONE);
    EXPECT(compilation, !options.code.loop_align || is_power_of_two(options.code.loop_align));
}

static const char *unless_empty(const char *text) { return *text ? text : NULL; }

/* Lines: the module's triple, a function's CPU and its features; then -mattr, -mtriple and -march. */
void fuzz_machines(Compilation *compilation, Bytes input) {
    const char **lines = lines_of(&compilation->module_arena, input, 6).items;
    compilation->options = (Options){
        .features = unless_empty(lines[3]), .triple = unless_empty(lines[4]), .architecture = unless_empty(lines[5])};
    machines_choose_target(&compilation->machines, lines[0]);
    const Machine *machine = machines_get(&compilation->machines, lines[1], lines[2], false);
    EXPECT(compilation, machine->core && machine->target == target_find(compilation->machines.triple));
    EXPECT(compilation, machine == machines_get(&compilation->machines, lines[1], lines[2], false));
}
