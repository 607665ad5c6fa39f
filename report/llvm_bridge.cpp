#include "report/llvm_bridge.h"

#include <llvm/Remarks/Remark.h>
#include <llvm/Remarks/YAMLRemarkSerializer.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>

using namespace llvm;

unsigned llvm_decode_character(const char *text, const char *end, uint32_t *code) {
    const auto *start = reinterpret_cast<const UTF8 *>(text), *at = start;
    bool isValid =
        convertUTF8Sequence(&at, reinterpret_cast<const UTF8 *>(end), code, strictConversion) == conversionOK;
    return isValid ? at - start : 0;
}

struct Json {
    json::OStream stream;
    SmallVector<bool> hasKey; // of each value that is open

    void begin(const char *key) {
        hasKey.push_back(key);
        if (key) stream.attributeBegin(key);
    }
    void end() {
        if (hasKey.pop_back_val()) stream.attributeEnd();
    }
};

void llvm_write_json(Sink sink, JsonWriter write, const void *subject) {
    std::string text;
    raw_string_ostream out(text);
    Json json{json::OStream(out, 2), {}};
    write(&json, subject);
    out << '\n';
    sink.write(sink.context, text.data(), text.size());
}

void json_begin_object(Json *json, const char *key) { json->begin(key), json->stream.objectBegin(); }
void json_end_object(Json *json) { json->stream.objectEnd(), json->end(); }
void json_begin_array(Json *json, const char *key) { json->begin(key), json->stream.arrayBegin(); }
void json_end_array(Json *json) { json->stream.arrayEnd(), json->end(); }
void json_literal(Json *json, const char *key, const char *text) {
    json->begin(key), json->stream.rawValue(text), json->end();
}

void json_string(Json *json, const char *key, const char *text) {
    json->begin(key), json->stream.value(text ? json::Value(json::fixUTF8(text)) : nullptr), json->end();
}

static const char *copied(Memory memory, StringRef text) {
    return static_cast<const char *>(
        memcpy(memory.allocate(memory.context, text.size() + 1), text.data(), text.size()));
}

static JsonValue converted(Memory memory, const json::Value &value) {
    JsonValue out{};
    const json::Array *array = value.getAsArray();
    const json::Object *object = value.getAsObject();
    if (auto flag = value.getAsBoolean()) out.kind = JSON_FLAG, out.number = *flag;
    if (auto number = value.getAsNumber()) out.kind = JSON_NUMBER, out.number = *number;
    if (auto text = value.getAsString()) out.kind = JSON_STRING, out.text = copied(memory, *text);
    if (!array && !object) return out;
    out.kind = array ? JSON_ARRAY : JSON_OBJECT;
    out.items = static_cast<JsonValue *>(
        memory.allocate(memory.context, sizeof out * (array ? array->size() : object->size())));
    if (array)
        for (const json::Value &item : *array) out.items[out.count++] = converted(memory, item);
    else
        for (const auto &[key, item] : *object)
            (out.items[out.count++] = converted(memory, item)).key = copied(memory, key);
    return out;
}

const char *llvm_read_json(Memory memory, const char *text, size_t size, JsonValue *out) {
    Expected<json::Value> value = json::parse(StringRef(text, size));
    if (!value) return copied(memory, toString(value.takeError()));
    *out = converted(memory, *value);
    return nullptr;
}

void llvm_write_remark(Sink sink, const StoredRemark *stored) {
    static const remarks::Type types[] = {remarks::Type::Passed, remarks::Type::Missed, remarks::Type::Analysis};
    remarks::Remark remark;
    remark.RemarkType = types[stored->kind];
    remark.PassName = stored->pass;
    remark.RemarkName = stored->name;
    remark.FunctionName = stored->function;
    if (stored->file) remark.Loc = remarks::RemarkLocation{stored->file, stored->line, stored->column};
    for (RemarkArgument argument : ArrayRef(stored->arguments, stored->argument_count))
        remark.Args.emplace_back(argument.key, argument.value);
    std::string text;
    raw_string_ostream out(text);
    remarks::YAMLRemarkSerializer(out).emit(remark);
    sink.write(sink.context, text.data(), text.size());
}
