#include "report/writer.h"

#include "support/bits.h"

#include <stdarg.h>
#include <stdio.h>

void put(Writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    uint32_t length = (uint32_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    RESERVE(writer->arena, writer->text, writer->text.count + length + 1);
    va_start(arguments, format);
    vsnprintf(writer->text.items + writer->text.count, length + 1, format, arguments);
    va_end(arguments);
    writer->text.count += length;
}

typedef struct {
    const char *bytes;
    int length;
    uint32_t code;
    bool is_stray; /* one byte that starts no valid sequence of UTF-8 */
} Character;

static Character decode(const char *at, const char *end) {
    uint32_t code;
    int length = (int)llvm_decode_character(at, end, &code);
    return length ? (Character){at, length, code, false} : (Character){at, 1, 0, true};
}

static bool is_visible(Character character) {
    /* Controls, what ends a line or turns its direction, and what is no character. */
    static const uint32_t hidden[][2] = {{0, 0x1f},        {0x7f, 0x9f},     {0x61c, 0x61c},   {0x200e, 0x200f},
                                         {0x2028, 0x202e}, {0x2066, 0x2069}, {0xfeff, 0xfeff}, {0xfffe, 0xffff}};
    for (size_t at = 0; at < COUNT_OF(hidden); at++)
        if (character.code >= hidden[at][0] && character.code <= hidden[at][1]) return false;
    return !character.is_stray;
}

static void put_for_terminal(Writer *writer, Character character) {
    for (int at = 0; at < character.length; at++)
        if (is_visible(character)) PUSH(writer->arena, writer->text, character.bytes[at]);
        else put(writer, "\\%02X", (unsigned char)character.bytes[at]);
}

static void put_for_html(Writer *writer, Character character) {
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['\''] = "&#39;", ['<'] = "&lt;", ['>'] = "&gt;"};
    if (character.code < COUNT_OF(entities) && entities[character.code]) put(writer, "%s", entities[character.code]);
    else put_for_terminal(writer, character);
}

static const char *escape(Arena *arena, const char *raw, void (*put_character)(Writer *, Character)) {
    Writer writer = {.arena = arena};
    RESERVE(arena, writer.text, strlen(raw) + 1);
    for (const char *end = raw + strlen(raw); raw < end;) {
        Character character = decode(raw, end);
        put_character(&writer, character);
        raw += character.length;
    }
    PUSH(arena, writer.text, '\0');
    return writer.text.items;
}

const char *escape_for_terminal(Arena *arena, const char *raw) { return escape(arena, raw, put_for_terminal); }
const char *escape_for_html(Arena *arena, const char *raw) { return escape(arena, raw, put_for_html); }

static void put_bytes(void *writer, const char *bytes, size_t size) { put(writer, "%.*s", (int)size, bytes); }
Sink writer_sink(Writer *writer) { return (Sink){put_bytes, writer}; }

/* JSON allows in a string much that a terminal would act on. */
static void put_for_json(Writer *writer, Character character) {
    if (is_visible(character) || character.code == '\n') put_bytes(writer, character.bytes, character.length);
    else put(writer, "\\u%04x", character.code);
}

const char *escape_json(Arena *arena, const char *json) { return escape(arena, json, put_for_json); }
