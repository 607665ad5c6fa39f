#include "driver/input.h"

#include "import/llvm_bridge.h"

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

static Bytes as_utf8(Arena *arena, Bytes input) {
    if (STARTS_WITH(input, "\xef\xbb\xbf")) return (Bytes){input.bytes + 3, input.size - 3};
    if (!STARTS_WITH(input, "\xff\xfe") && !STARTS_WITH(input, "\xfe\xff")) return input;
    char *text = arena_take(arena, 2 * input.size);
    if (!llvm_utf16_to_utf8(input.bytes, &input.size, text)) fail(arena->diagnostics, "invalid UTF-16");
    return (Bytes){text, input.size};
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

#define OR_MAKE_IR(clang) ", or make IR with '" clang "-" LINDY_LLVM_MAJOR " --target=TRIPLE -O2 -S -emit-llvm'"

static const struct {
    const char *suffixes, *kind, *advice;
} languages[] = {
    {" .s .S .sx .asm ", "assembly", "assemble it with 'lindy-cc -c'"},
    {" .cc .cpp .cxx .C .ii .hpp ", "C++ source", "compile it with 'lindy-c++ -c'" OR_MAKE_IR("clang++")},
    {" .c .h .i ", "C source", "compile it with 'lindy-cc -c'" OR_MAKE_IR("clang")},
};

const char *input_advice(Arena *arena, const char *name) {
    const char *suffix = strrchr(name, '.');
    for (size_t at = 0; suffix && at < COUNT_OF(languages); at++)
        if (strstr(languages[at].suffixes, arena_format(arena, " %s ", suffix)))
            return arena_format(arena, "%s: error: this is %s, not LLVM IR; %s\n", name, languages[at].kind,
                                languages[at].advice);
    return "";
}

/* LLVM reads past a zero byte, and so would reach text that the checks before it had not. Zeros at the end do no harm. */
static void refuse_zero_bytes(Arena *arena, Bytes text) {
    size_t first = strlen(text.bytes);
    for (size_t at = first; at < text.size; at++)
        if (text.bytes[at])
            fail(arena->diagnostics, "the text has a zero at byte %zu; save IR as UTF-8, and in a string write \\00",
                 first);
}

Bytes input_as_ir(Arena *arena, Bytes input) {
    if (is_bitcode(input)) return copy(arena, input, false);
    refuse_binary(arena, input);
    Bytes text = copy(arena, as_utf8(arena, input), true);
    refuse_zero_bytes(arena, text);
    return text;
}
