/* report/schema.h: reads and writes structures as JSON, by a table of their fields.
 *
 * On reading, a field that is missing or null keeps its zero, and an unknown one is passed over. Anything else that does not fit fails. */
#ifndef LINDY_REPORT_SCHEMA_H
#define LINDY_REPORT_SCHEMA_H

#include "report/writer.h"

typedef enum {
    FIELD_FLAG,   /* bool */
    FIELD_COUNT,  /* uint32_t */
    FIELD_TOTAL,  /* uint64_t */
    FIELD_FIGURE, /* float; it is only read */
    FIELD_TEXT,   /* const char *, or NULL */
    FIELD_CHOICE, /* an enumeration; it is only read */
    FIELD_TEXTS,  /* a vector of const char *; it is only read */
    FIELD_OBJECT,
    FIELD_LIST, /* a vector of structures */
} FieldKind;

/* A table ends with a field that has no key. */
typedef struct SchemaField {
    const char *key;
    FieldKind kind;
    size_t offset;
    const struct SchemaField *inner; /* of an object, or of a list's items */
    size_t item_size;
    const char *choices; /* parted by '|' */
} SchemaField;

#define SCALAR_FIELD(Type, name, type, member) {.key = (name), .kind = (type), .offset = offsetof(Type, member)}
#define CHOICE_FIELD(Type, name, member, words)                                                                        \
    {.key = (name), .kind = FIELD_CHOICE, .offset = offsetof(Type, member), .choices = (words)}
#define OBJECT_FIELD(Type, name, member, fields)                                                                       \
    {.key = (name), .kind = FIELD_OBJECT, .offset = offsetof(Type, member), .inner = (fields)}
#define LIST_FIELD(Type, name, member, fields)                                                                         \
    {.key = (name),                                                                                                    \
     .kind = FIELD_LIST,                                                                                               \
     .offset = offsetof(Type, member),                                                                                 \
     .inner = (fields),                                                                                                \
     .item_size = sizeof *((Type *)0)->member.items}

typedef struct {
    Arena *arena;
    const char *path, *format; /* for messages, as in "'PATH' is not a FORMAT" */
    JsonValue root;
} Document;

/* The text ends with a zero. Fails unless it is an object that has this version and has a member `mark`. */
Document document_open(Arena *arena, const char *path, const char *text, const char *format, const char *mark,
                       unsigned version);
_Noreturn void document_refuse(const Document *document, const char *reason);
void document_read(const Document *document, const JsonValue *object, const SchemaField *fields, void *structure);

/* A null if there is none. */
const JsonValue *json_member(const JsonValue *object, const char *key);

void put_number(Json *json, const char *key, uint64_t number);
/* As members of the object that is open. */
void put_fields(Json *json, const SchemaField *fields, const void *structure);

/* What `write` gives, with all that a terminal might act on escaped. */
Text json_text(Arena *arena, JsonWriter write, const void *subject);

#endif
