/* report/llvm_bridge.h: LLVM's reader and writer of JSON, its writer of remarks, and its decoder of UTF-8. */
#ifndef LINDY_REPORT_LLVM_BRIDGE_H
#define LINDY_REPORT_LLVM_BRIDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Takes the text that a writer makes, a piece at a time. */
typedef struct {
    void (*write)(void *context, const char *bytes, size_t size);
    void *context;
} Sink;

/* The bytes of the character that starts the text, and its code; 0 if that is not valid UTF-8. */
unsigned llvm_decode_character(const char *text, const char *end, uint32_t *code);

typedef struct Json Json;
typedef void (*JsonWriter)(Json *json, const void *subject);
void llvm_write_json(Sink sink, JsonWriter write, const void *subject);

/* The items of an array, and the outermost value, have no key. */
void json_begin_object(Json *json, const char *key);
void json_end_object(Json *json);
void json_begin_array(Json *json, const char *key);
void json_end_array(Json *json);
/* NULL gives null. A stray byte becomes U+FFFD. */
void json_string(Json *json, const char *key, const char *text);
/* A number, true, false or null, as it is spelt. */
void json_literal(Json *json, const char *key, const char *text);

typedef enum { JSON_NULL, JSON_FLAG, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonKind;

typedef struct JsonValue {
    JsonKind kind;
    uint32_t count; /* of items or members */
    const char *key, *text;
    double number; /* 0 or 1 for a flag */
    struct JsonValue *items;
} JsonValue;

/* Gives zeroed memory. */
typedef struct {
    void *(*allocate)(void *context, size_t bytes);
    void *context;
} Memory;

/* Returns NULL, or what is wrong with the text. It recurses as deep as the text nests. */
const char *llvm_read_json(Memory memory, const char *text, size_t size, JsonValue *out);

typedef enum { REMARK_PASSED, REMARK_MISSED, REMARK_ANALYSIS, REMARK_KIND_COUNT } RemarkKind;

/* The values, joined, make the message. The key of mere words is "String". */
typedef struct {
    const char *key, *value;
} RemarkArgument;

typedef struct {
    RemarkKind kind;
    const char *pass, *name, *function;
    const char *file; /* or NULL */
    uint32_t line, column;
    const RemarkArgument *arguments;
    uint32_t argument_count;
} StoredRemark;

/* As one document of YAML. */
void llvm_write_remark(Sink sink, const StoredRemark *remark);

#ifdef __cplusplus
}
#endif
#endif
