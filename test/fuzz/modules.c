/* The targets whose input is strings inside IR. They write the IR round it, so that LLVM's parser lets most of it by. */
#include "emit/passes.h"
#include "test/fuzz/fuzz.h"

#include <lindy/lindy.h>

static const char *quoted(Arena *arena, const char *text) {
    Text out = {0};
    PUSH(arena, out, '"');
    for (; *text; text++) {
        PUSH(arena, out, '\\');
        PUSH(arena, out, "0123456789ABCDEF"[(uint8_t)*text / 16]);
        PUSH(arena, out, "0123456789ABCDEF"[(uint8_t)*text % 16]);
    }
    PUSH(arena, out, '"');
    PUSH(arena, out, '\0');
    return out.items;
}

/* A target's flags, with the vector unit or without. */
static const char *const *flags_for(char letter) {
    static const char *const flags[][4] = {
        {"-mtriple=hexagon", "-mcpu=hexagonv67", "-O2"},
        {"-mtriple=hexagon", "-mcpu=hexagonv67", "-mattr=+hvxv67,+hvx-length128b"},
        {"-mtriple=thumbv8.1m.main-none-eabihf", "-mcpu=cortex-m55", "-O2"},
        {"-mtriple=thumbv8.1m.main-none-eabi", "-mcpu=cortex-m55", "-mattr=-mve,-fpregs,+soft-float"}};
    return flags[(uint8_t)letter % COUNT_OF(flags)];
}

/* ---- Inline assembly ---- */

typedef struct {
    Arena *arena;
    const char *loads, *arguments, *results, *labels; /* the last three have a comma before each item */
    uint32_t result_count;
} Call;

static void add_input(Call *call, uint32_t number, const char *type, bool is_constant) {
    const char *value = is_constant ? (*type == 'i'   ? "1"
                                       : *type == 'p' ? "@subject"
                                                      : "zeroinitializer")
                                    : arena_format(call->arena, "%%v%u", number);
    call->loads = arena_format(call->arena, "%s%%v%u = load volatile %s, ptr %%place\n", call->loads, number, type);
    call->arguments = arena_format(call->arena, "%s,%s %s", call->arguments, type, value);
}

/* A letter from 'a' on gives the type, and makes an input constant if it is a capital. */
static void add_operand(Call *call, uint32_t number, const char *constraint, uint8_t letter) {
    static const char *const types[] = {"i32",        "i64",      "i8",        "i1",        "ptr",        "float",
                                        "double",     "half",     "<4 x i32>", "<4 x i1>",  "<32 x i32>", "<64 x i32>",
                                        "<128 x i1>", "<4 x i8>", "i128",      "{i32, i32}"};
    const char *type = types[(letter - 1u) % COUNT_OF(types)];
    if (*constraint == '!') {
        call->labels = arena_format(call->arena, "%s,label %%away", call->labels);
    } else if (constraint[*constraint == '='] == '*') {
        call->arguments = arena_format(call->arena, "%s,ptr elementtype(%s) %%place", call->arguments, type);
    } else if (*constraint == '=') {
        call->results = arena_format(call->arena, "%s,%s", call->results, type);
        call->result_count++;
    } else if (*constraint != '~') {
        add_input(call, number, type, letter < 'a');
    }
}

static const char *without_comma(const char *list) { return list + !!*list; }

static const char *module_with_assembly(Arena *arena, const char *letters, const char *constraints, const char *text) {
    Call call = {arena, "", "", "", "", 0};
    for (const char *at = constraints; *at; at += *at == ',') {
        add_operand(&call, at - constraints, at, *letters ? *letters++ : 'a');
        at += strcspn(at, ",");
    }
    const char *result =
        call.result_count > 1 ? arena_format(arena, "{%s}", call.results + 1) : without_comma(call.results);
    return arena_format(arena,
                        "define void @subject(ptr %%place) {\n%s%s%s %s asm sideeffect %s, %s(%s)\n%s\n"
                        "next:\n%s\nret void\naway:\nret void\n}\n",
                        call.loads, *result ? "%result = " : "", *call.labels ? "callbr" : "call",
                        *result ? result : "void", quoted(arena, text), quoted(arena, constraints),
                        without_comma(call.arguments),
                        *call.labels ? arena_format(arena, "to label %%next [%s]", call.labels + 1) : "br label %next",
                        *result ? arena_format(arena, "store volatile %s %%result, ptr %%place", result) : "");
}

/* Lines: a digit for the target and a letter for each operand's type; the constraints; the template. */
void fuzz_assembly(Compilation *compilation, Bytes input) {
    Arena *arena = &compilation->module_arena;
    const char **lines = lines_of(arena, input, 2).items, *const *flags = flags_for(*lines[0]);
    const char *text = input.bytes + MIN(strlen(lines[0]) + strlen(lines[1]) + 2, strlen(input.bytes));
    const char *module = module_with_assembly(arena, lines[0] + !!*lines[0], lines[1], text);
    compilation->options =
        parse_options(arena, 4, (char *[]){"lindy", (char *)flags[0], (char *)flags[1], (char *)flags[2]});
    compilation_read(compilation, "assembly", (Bytes){module, strlen(module)});
    Function *function = compilation_import(compilation, compilation_workbench(compilation, &compilation->diagnostics),
                                            compilation_next(compilation, NULL));
    /* The text is filled in, but not assembled: it could ask for any file, or any number of repeats. */
    pipeline_run(function, &compilation->options, &compilation->stopwatch, "packets");
    EACH_FUNCTION_INSN (insn, function)
        if (insn_is_assembly(insn)) EXPECT(compilation, assembly_text(function, insn));
}

/* ---- Names ---- */

/* Lines: a digit for the target and one for the kind of output; the names of the source, a function, its section, a
 * variable and its section; the function's attribute and that attribute's value. */
void fuzz_names(Compilation *compilation, Bytes input) {
    static const char *const outputs[] = {"-filetype=obj", "-loop-report=json", "-loop-report=html",
                                          "-pass-remarks-output=-"};
    Arena *arena = &compilation->module_arena;
    Words lines = lines_of(arena, input, 8);
    const char *choices = lines.items[0], *const *flags = flags_for(*choices), **names = lines.items;
    EACH (line, lines) names[line_at] = quoted(arena, line);
    const char *module =
        arena_format(arena,
                     "source_filename = %s\n@%s = global i32 1, section %s\n"
                     "define void @%s(i32 %%count) %s=%s section %s {\nentry:\nbr label %%loop\n"
                     "loop:\n%%index = phi i32 [0, %%entry], [%%next, %%loop]\nstore volatile i32 %%index, ptr @%s\n"
                     "%%next = add i32 %%index, 1\n%%is_done = icmp eq i32 %%next, %%count\n"
                     "br i1 %%is_done, label %%done, label %%loop\ndone:\nret void\n}\n",
                     names[1], names[4], names[5], names[2], names[6], names[7], names[3], names[4]);
    const char *output = outputs[(uint8_t)choices[!!*choices] % COUNT_OF(outputs)];
    LindyResult *result =
        lindy_compile("names", module, strlen(module), (const char *[]){flags[0], flags[1], flags[2], output, NULL});
    bool is_silent_failure = !lindy_succeeded(result) && !*lindy_output(result, LINDY_DIAGNOSTICS, NULL);
    lindy_free(result);
    EXPECT(compilation, !is_silent_failure);
}
