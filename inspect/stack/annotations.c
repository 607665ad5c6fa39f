#include "inspect/stack/annotations.h"

#include "inspect/command.h"
#include "report/writer.h"
#include "support/words.h"

enum { GREATEST_NUMBER = 1 << 30, LONGEST_SHOWN = 80 };
enum { SAYS_CALLS, SAYS_RECURSION, SAYS_FRAME, SAYS_NESTING, SAYS_CONTEXT };

typedef struct {
    const Image *image;
    SourceLocation place;
    Words words;
} Line;

_Noreturn static void refuse(const Line *line, const char *before, const char *word, const char *after) {
    Arena *arena = line->image->arena;
    fail_at(arena->diagnostics, &line->place, "%s'%s'%s", before,
            escape_for_terminal(arena, arena_format(arena, "%.*s", LONGEST_SHOWN, word)), after);
}

static IndexVector functions_at(const Line *line, uint32_t at) {
    IndexVector found = image_find_functions(line->image, line->words.items[at]);
    if (!found.count) refuse(line, "the program has no function ", line->words.items[at], "; it may have been inlined");
    return found;
}

static uint32_t last_number(const Line *line, unsigned thousand, uint32_t least) {
    uint64_t number;
    if (!parse_number(LAST(line->words), thousand, &number) || number < least || number > GREATEST_NUMBER)
        refuse(line, "", LAST(line->words),
               arena_format(line->image->arena, " is no number from %u to %u", least, GREATEST_NUMBER));
    return number;
}

static void annotate(const Line *line, int kind, Annotation *annotation) {
    if (kind == SAYS_RECURSION) annotation->activations = last_number(line, 1000, 1);
    if (kind == SAYS_FRAME) annotation->frame = last_number(line, 1024, 0), annotation->has_frame = true;
    annotation->has_targets |= kind == SAYS_CALLS;
    for (uint32_t at = 2; kind == SAYS_CALLS && at < line->words.count; at++) {
        IndexVector targets = functions_at(line, at);
        EACH (target, targets) PUSH(line->image->arena, annotation->targets, target);
    }
}

static void take_line(const Line *line, Annotations *annotations) {
    static const char *const forms[] = {"calls FUNCTION TARGET...", "recursion FUNCTION N", "frame FUNCTION BYTES",
                                        "nesting N", "context BYTES"};
    int kind = word_index("calls|recursion|frame|nesting|context", line->words.items[0]);
    if (kind < 0)
        refuse(line, "a line starts with calls, recursion, frame, nesting or context, not ", line->words.items[0], "");
    if (kind == SAYS_CALLS ? line->words.count < 2 : line->words.count != (kind < SAYS_NESTING ? 3 : 2))
        refuse(line, "the form is ", forms[kind], "");
    if (kind == SAYS_NESTING) annotations->nesting = last_number(line, 1000, 0), annotations->has_nesting = true;
    if (kind == SAYS_CONTEXT) annotations->context = last_number(line, 1024, 0), annotations->has_context = true;
    IndexVector functions = kind < SAYS_NESTING ? functions_at(line, 1) : (IndexVector){0};
    EACH (index, functions) annotate(line, kind, &annotations->of_functions[index]);
}

Annotations no_annotations(const Image *image) {
    return (Annotations){.of_functions = NEW_ARRAY(image->arena, Annotation, image->functions.count)};
}

void read_annotations(const Image *image, const char *path, Annotations *into) {
    Arena *arena = image->arena;
    Bytes bytes = read_file(arena, path);
    if (strlen(bytes.bytes) != bytes.size) fail(arena->diagnostics, "'%s' is not text in UTF-8", path);
    Line line = {.image = image, .place = {.file = path, .column = 1}};
    for (const char *rest = without_byte_order_mark(bytes.bytes); *rest; line.words.count = 0) {
        char *text = arena_format(arena, "%.*s", (int)strcspn(rest, "#\r\n"), rest), *state;
        rest += strcspn(rest, "\r\n");
        rest += word_after(rest, "\r\n") ? 2 : !!*rest;
        line.place.line++;
        for (char *word = strtok_r(text, " \t", &state); word; word = strtok_r(NULL, " \t", &state))
            PUSH(arena, line.words, word);
        if (line.words.count) take_line(&line, into);
    }
}

const Annotation *annotation_at(const Image *image, const Annotations *annotations, uint32_t address) {
    static const Annotation none;
    const ImageFunction *function = image_function_at(image, address);
    return function ? &annotations->of_functions[function - image->functions.items] : &none;
}
