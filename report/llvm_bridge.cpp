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
