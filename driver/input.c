#include "driver/input.h"

#include "import/tokens.h"

#include <iconv.h>
#include <regex.h>

#define STARTS_WITH(input, literal) starts_with(input, literal, sizeof(literal) - 1)

static bool starts_with(Bytes input, const char *prefix, size_t size) {
    return input.size >= size && !memcmp(input.bytes, prefix, size);
}

bool is_bitcode(Bytes input) { return STARTS_WITH(input, "BC\xc0\xde") || STARTS_WITH(input, "\xde\xc0\x17\x0b"); }

static void refuse_binary(Arena *arena, Bytes input) {
    const char *kind = STARTS_WITH(input, "\177ELF")     ? "an ELF object file"
                       : STARTS_WITH(input, "!<arch>\n") ? "an archive of object files"
                                                         : NULL;
    if (kind)
        fail(arena->diagnostics, "this is %s, not LLVM IR; it is already compiled, so link it with lindy-cc", kind);
}

static Bytes from_utf16(Arena *arena, Bytes input) {
    size_t room = 2 * input.size, left = room;
    char *text = arena_allocate(arena, room), *from = (char *)input.bytes, *to = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) fail(arena->diagnostics, "this system cannot read UTF-16; save the file as UTF-8");
    bool is_valid = iconv(converter, &from, &input.size, &to, &left) != (size_t)-1;
    iconv_close(converter);
    if (!is_valid) fail(arena->diagnostics, "invalid UTF-16 at byte %td", from - input.bytes);
    return (Bytes){text, room - left};
}

static Bytes as_utf8(Arena *arena, Bytes input) {
    if (STARTS_WITH(input, "\xef\xbb\xbf")) return (Bytes){input.bytes + 3, input.size - 3};
    if (STARTS_WITH(input, "\xff\xfe") || STARTS_WITH(input, "\xfe\xff")) input = from_utf16(arena, input);
    if (input.size >= 2 && (!input.bytes[0] || !input.bytes[1]))
        fail(arena->diagnostics, "this is not bitcode, UTF-8, or UTF-16 with a byte-order mark; save IR as UTF-8");
    return input;
}

static Bytes copy(Arena *arena, Bytes input, bool is_text) {
    char *bytes = arena_take(arena, input.size + 1);
    bytes[input.size] = '\0';
    if (!input.size) return (Bytes){bytes, 0};
    if (!is_text || !memchr(input.bytes, '\r', input.size))
        return (Bytes){memcpy(bytes, input.bytes, input.size), input.size};
    size_t size = 0;
    for (size_t at = 0; at < input.size; at++)
        if (input.bytes[at] != '\r' || at + 1 == input.size || input.bytes[at + 1] != '\n')
            bytes[size++] = input.bytes[at];
    bytes[size] = '\0';
    return (Bytes){bytes, size};
}

static bool starts_as_ir(const char *text) {
    static const char *const keywords[] = {"source_filename", "target", "define", "declare", "module", "attributes"};
    text = skip_blanks(text);
    for (size_t at = 0; at < COUNT_OF(keywords); at++)
        if (!strncmp(text, keywords[at], strlen(keywords[at]))) return true;
    /* On Arm, "@ " starts a comment. */
    return !*text || (strchr("@%!$^", *text) && text[1] != ' ');
}

static bool matches(const char *pattern, const char *text) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0) return false;
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

#define OR_MAKE_IR(clang) ", or make IR with '" clang "-" LINDY_LLVM_MAJOR " --target=TRIPLE -O2 -S -emit-llvm'"

/* A language is known by the file's name or, failing that, by a typical line. */
static const struct {
    const char *kind, *name, *line, *advice;
} languages[] = {
    {"assembly", "\\.(s|S|sx|asm)$", "^[ \t]*\\.(text|data|section|globa?l|syntax|file|thumb)([ \t]|$)",
     "assemble it with 'lindy-cc -c'"},
    {"C++ source", "\\.(cc|cpp|cxx|C|ii|hpp)$", "^(namespace|template|class)[ <]",
     "compile it with 'lindy-c++ -c'" OR_MAKE_IR("clang++")},
    {"C source", "\\.[chi]$", "^# *(include|define|if|pragma)|^(int|void|static|extern|typedef|struct|unsigned|float) ",
     "compile it with 'lindy-cc -c'" OR_MAKE_IR("clang")},
};

static void refuse_source(Arena *arena, const char *name, const char *text) {
    for (int by_line = 0; by_line <= 1; by_line++)
        for (size_t at = 0; at < COUNT_OF(languages); at++)
            if (by_line ? matches(languages[at].line, text) : matches(languages[at].name, name))
                fail(arena->diagnostics, "this is %s, not LLVM IR; %s", languages[at].kind, languages[at].advice);
}

/* LLVM reads past a zero byte, and so would reach text that the checks before it had not. Zeros at the end do no harm. */
static void refuse_zero_bytes(Arena *arena, Bytes text) {
    size_t first = strlen(text.bytes);
    for (size_t at = first; at < text.size; at++)
        if (text.bytes[at]) fail(arena->diagnostics, "the text has a zero at byte %zu; in a string, write \\00", first);
}

Bytes input_as_ir(Arena *arena, const char *name, Bytes input) {
    if (is_bitcode(input)) return copy(arena, input, false);
    refuse_binary(arena, input);
    Bytes text = copy(arena, as_utf8(arena, input), true);
    if (!starts_as_ir(text.bytes)) refuse_source(arena, name, text.bytes);
    refuse_zero_bytes(arena, text);
    return text;
}
