/* Warnings and remarks as lines for a terminal, in llc's shape. */
#include "report/facts.h"
#include "report/remarks.h"
#include "report/writer.h"

static void put_safely(Writer *writer, const char *raw) { put(writer, "%s", escape_for_terminal(writer->arena, raw)); }

/* Returns whether it is an error. */
static bool put_warning(Writer *writer, const WarningPolicy *policy, Warning warning) {
    Severity severity = warning_severity(policy, warning.kind);
    if (severity == SEVERITY_NONE) return false;
    bool is_error = severity == SEVERITY_ERROR;
    put_safely(writer, arena_format(writer->arena, "%s: %s: ", is_error ? "error" : "warning",
                                    location_text(writer->arena, warning.location)));
    if (warning.function) put_safely(writer, arena_format(writer->arena, "in function '%s': ", warning.function));
    put_safely(writer, warning.text);
    put(writer, " [%s-W%s]\n", is_error ? "-Werror," : "", warning_name(warning.kind));
    return is_error;
}

static void put_remark(Writer *writer, const Remark *remark) {
    const LoopRecord *loop = remark->loop;
    put_safely(writer, arena_format(writer->arena, "remark: %s: ", location_text(writer->arena, loop->start)));
    EACH (argument, remark->arguments) put_safely(writer, argument.value);
    /* Without this, nothing would say which loop is meant. */
    if (!loop->start.file)
        put_safely(writer, arena_format(writer->arena, " (loop %u of function '%s')", loop->position, loop->function));
    put(writer, "\n");
}

static bool is_shown(const Remark *remark, const RemarkPassSet *shown) {
    return shown[remark->kind].has[remark->pass] || (remark->is_also_missed && shown[REMARK_MISSED].has[remark->pass]);
}

static bool shows_any(const RemarkPassSet *shown) {
    for (RemarkKind kind = 0; kind < REMARK_KIND_COUNT; kind++)
        for (RemarkPass pass = 0; pass < REMARK_PASS_COUNT; pass++)
            if (shown[kind].has[pass]) return true;
    return false;
}

Messages remarks_as_messages(Arena *arena, const Module *module, const WarningPolicy *policy,
                             const RemarkPassSet shown[REMARK_KIND_COUNT]) {
    Writer writer = {.arena = arena};
    bool has_errors = false;
    EACH (warning, module->warnings) has_errors |= put_warning(&writer, policy, warning);
    LoopRecordVector loops = reported_loops(arena, module->loops);
    EACH (loop, loops) {
        EACH (text, loop->warnings)
            has_errors |= put_warning(&writer, policy, (Warning){WARNING_HINT, loop->start, loop->function, text});
        RemarkVector remarks = shows_any(shown) ? remarks_of_loop(arena, loop) : (RemarkVector){0};
        EACH_POINTER (remark, remarks)
            if (is_shown(remark, shown)) put_remark(&writer, remark);
    }
    return (Messages){writer.text, has_errors};
}
