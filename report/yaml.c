/* Remarks in the YAML that LLVM's tools read. */
#include "report/remarks.h"
#include "report/writer.h"
#include "support/bits.h"

#include <strings.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

static bool needs_quotes(const char *text) {
    static const char *const keywords[] = {"null", "true", "false", "yes", "no", "on", "off", "y", "n"};
    for (size_t at = 0; at < COUNT_OF(keywords); at++)
        if (!strcasecmp(text, keywords[at])) return true;
    return !strspn(text, LETTERS) || text[strspn(text, LETTERS "0123456789.-")];
}

/* LLVM's reader would keep double quotes as part of the string, so their escapes are of no use. */
static void put_scalar(Writer *writer, const char *raw) {
    const char *quote = needs_quotes(raw) ? "'" : "";
    put(writer, "%s", quote);
    for (const char *at = escape_for_terminal(writer->arena, raw); *at; at++) {
        if (*at == '\'') PUSH(writer->arena, writer->text, *at);
        PUSH(writer->arena, writer->text, *at);
    }
    put(writer, "%s", quote);
}

static void put_field(Writer *writer, const char *lead, const char *key, const char *value) {
    put(writer, "%s%-16s ", lead, arena_format(writer->arena, "%s:", key));
    put_scalar(writer, value);
    put(writer, "\n");
}

static void put_remark(Writer *writer, const Remark *remark) {
    static const char *const tags[] = {
        [REMARK_PASSED] = "Passed", [REMARK_MISSED] = "Missed", [REMARK_ANALYSIS] = "Analysis"};
    SourceLocation location = remark->loop->start;
    put(writer, "--- !%s\n", tags[remark->kind]);
    put_field(writer, "", "Pass", remark_pass_name(remark->pass));
    put_field(writer, "", "Name", remark->name);
    if (location.file) {
        put(writer, "DebugLoc:        { File: ");
        put_scalar(writer, location.file);
        put(writer, ", Line: %u, Column: %u }\n", location.line, location.column);
    }
    put_field(writer, "", "Function", remark->loop->function);
    put(writer, "Args:\n");
    EACH (argument, remark->arguments) put_field(writer, "  - ", argument.key, argument.value);
    put(writer, "...\n");
}

Text remarks_as_yaml(Arena *arena, LoopRecordVector loops, RemarkPassSet passes) {
    Writer writer = {.arena = arena};
    EACH (loop, loops) {
        RemarkVector remarks = remarks_of_loop(arena, loop);
        EACH_POINTER (remark, remarks)
            if (passes.has[remark->pass]) put_remark(&writer, remark);
    }
    return writer.text;
}
