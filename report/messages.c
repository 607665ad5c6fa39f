/* Warnings and remarks as lines for a terminal, in llc's shape. */
#include "report/facts.h"
#include "report/remarks.h"
#include "report/writer.h"

static void put_safely(Writer *writer, const char *raw) { put(writer, "%s", escape_for_terminal(writer->arena, raw)); }

static void put_warning(Writer *writer, Warning warning) {
    put_safely(writer, arena_format(writer->arena, "warning: %s: in function '%s': %s",
                                    location_text(writer->arena, warning.location), warning.function, warning.text));
    put(writer, "\n");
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

Text remarks_as_messages(Arena *arena, const Module *module, const RemarkPassSet shown[REMARK_KIND_COUNT]) {
    Writer writer = {.arena = arena};
    EACH (warning, module->warnings) put_warning(&writer, warning);
    LoopRecordVector loops = reported_loops(arena, module->loops);
    EACH (loop, loops) {
        EACH (text, loop->warnings) put_warning(&writer, (Warning){loop->start, loop->function, text});
        RemarkVector remarks = shows_any(shown) ? remarks_of_loop(arena, loop) : (RemarkVector){0};
        EACH_POINTER (remark, remarks)
            if (is_shown(remark, shown)) put_remark(&writer, remark);
    }
    return writer.text;
}
