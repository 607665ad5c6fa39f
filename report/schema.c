#include "report/schema.h"

#include "support/words.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEEPEST_NESTING = 32 };
#define GREATEST_TOTAL 0x1p62

typedef VECTOR(char) AnyVector;

_Noreturn void document_refuse(const Document *document, const char *reason) {
    fail(document->arena->diagnostics, "'%s' is not a %s: %s", document->path, document->format,
         escape_for_terminal(document->arena, reason));
}

static bool nests_too_deeply(const char *text) {
    int depth = 0;
    for (bool is_quoted = false; *text && depth <= DEEPEST_NESTING; text++) {
        if (*text == '\\' && text[1]) text++;
        else if (*text == '"') is_quoted = !is_quoted;
        else if (!is_quoted) depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
    }
    return depth > DEEPEST_NESTING;
}

static void *allocate(void *arena, size_t bytes) { return arena_allocate(arena, bytes); }

Document document_open(Arena *arena, const char *path, const char *text, const char *format, const char *mark,
                       unsigned version) {
    Document document = {.arena = arena, .path = path, .format = format};
    text = without_byte_order_mark(text);
    const char *fault = nests_too_deeply(text)
                            ? "it nests too deeply"
                            : llvm_read_json((Memory){allocate, arena}, text, strlen(text), &document.root);
    if (fault) document_refuse(&document, fault);
    if (!json_member(&document.root, mark)->kind)
        document_refuse(&document, arena_format(arena, "it has no '%s'", mark));
    if (json_member(&document.root, "version")->number != version)
        document_refuse(&document, arena_format(arena, "this Lindy reads version %u", version));
    return document;
}

const JsonValue *json_member(const JsonValue *object, const char *key) {
    static const JsonValue null;
    for (uint32_t at = 0; object->kind == JSON_OBJECT && at < object->count; at++)
        if (!strcmp(object->items[at].key, key)) return &object->items[at];
    return &null;
}

static bool fits(const SchemaField *field, const JsonValue *value) {
    static const JsonKind kinds[] = {
        [FIELD_FLAG] = JSON_FLAG,     [FIELD_COUNT] = JSON_NUMBER,  [FIELD_TOTAL] = JSON_NUMBER,
        [FIELD_FIGURE] = JSON_NUMBER, [FIELD_TEXT] = JSON_STRING,   [FIELD_CHOICE] = JSON_STRING,
        [FIELD_TEXTS] = JSON_ARRAY,   [FIELD_OBJECT] = JSON_OBJECT, [FIELD_LIST] = JSON_ARRAY};
    if (value->kind != kinds[field->kind]) return false;
    for (uint32_t at = 0; value->kind == JSON_ARRAY && at < value->count; at++)
        if (value->items[at].kind != (field->kind == FIELD_TEXTS ? JSON_STRING : JSON_OBJECT)) return false;
    if (field->kind == FIELD_CHOICE) return word_index(field->choices, value->text) >= 0;
    return value->number >= 0 && value->number <= (field->kind == FIELD_COUNT ? UINT32_MAX : GREATEST_TOTAL);
}

static void read_items(const Document *document, const SchemaField *field, const JsonValue *array, void *place) {
    size_t size = field->inner ? field->item_size : sizeof(char *);
    AnyVector vector = {arena_allocate(document->arena, size * array->count), array->count, array->count};
    for (uint32_t at = 0; at < array->count; at++) {
        if (field->inner) document_read(document, &array->items[at], field->inner, vector.items + at * size);
        else memcpy(vector.items + at * size, (const void *)&array->items[at].text, size);
    }
    memcpy(place, &vector, sizeof vector);
}

void document_read(const Document *document, const JsonValue *object, const SchemaField *fields, void *structure) {
    for (const SchemaField *field = fields; field->key; field++) {
        const JsonValue *value = json_member(object, field->key);
        void *place = (char *)structure + field->offset;
        if (value->kind == JSON_NULL) continue;
        if (!fits(field, value))
            document_refuse(document, arena_format(document->arena, "the value of '%s' is wrong", field->key));
        switch (field->kind) {
        case FIELD_FLAG: *(bool *)place = value->number != 0; break;
        case FIELD_COUNT: *(uint32_t *)place = (uint32_t)value->number; break;
        case FIELD_TOTAL: *(uint64_t *)place = (uint64_t)value->number; break;
        case FIELD_FIGURE: *(float *)place = (float)value->number; break;
        case FIELD_TEXT: *(const char **)place = value->text; break;
        case FIELD_CHOICE: *(unsigned *)place = word_index(field->choices, value->text); break;
        case FIELD_OBJECT: document_read(document, value, field->inner, place); break;
        default: read_items(document, field, value, place);
        }
    }
}

static void put_object(Json *json, const char *key, const SchemaField *fields, const void *structure) {
    json_begin_object(json, key);
    put_fields(json, fields, structure);
    json_end_object(json);
}

static void put_list(Json *json, const SchemaField *field, const void *place) {
    AnyVector vector;
    memcpy(&vector, place, sizeof vector);
    json_begin_array(json, field->key);
    for (uint32_t at = 0; at < vector.count; at++)
        put_object(json, NULL, field->inner, vector.items + at * field->item_size);
    json_end_array(json);
}

void put_number(Json *json, const char *key, uint64_t number) {
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    json_literal(json, key, digits);
}

void put_fields(Json *json, const SchemaField *fields, const void *structure) {
    for (const SchemaField *field = fields; field->key; field++) {
        const void *place = (const char *)structure + field->offset;
        switch (field->kind) {
        case FIELD_FLAG: json_literal(json, field->key, *(const bool *)place ? "true" : "false"); break;
        case FIELD_COUNT: put_number(json, field->key, *(const uint32_t *)place); break;
        case FIELD_TOTAL: put_number(json, field->key, *(const uint64_t *)place); break;
        case FIELD_TEXT: json_string(json, field->key, *(const char *const *)place); break;
        case FIELD_OBJECT: put_object(json, field->key, field->inner, place); break;
        default: put_list(json, field, place);
        }
    }
}

Text json_text(Arena *arena, JsonWriter write, const void *subject) {
    Writer writer = {.arena = arena};
    llvm_write_json(writer_sink(&writer), write, subject);
    Text text = {0};
    text_append(arena, &text, escape_json(arena, writer.text.items));
    return text;
}
