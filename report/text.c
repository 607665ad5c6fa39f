/* The report for a terminal. */
#include "report/facts.h"
#include "report/report.h"
#include "report/writer.h"

static void put_loop(Writer *writer, const LoopRecord *loop) {
    Arena *arena = writer->arena;
    FactVector facts = loop_facts(arena, loop);
    put(writer, "\nLoop %u of function '%s'\n", loop->position, escape_for_terminal(arena, loop->function));
    EACH (fact, facts) put(writer, "  %-18s%s\n", fact.label, escape_for_terminal(arena, fact.text));
}

Text report_as_text(Arena *arena, const ReportSubject *subject) {
    Writer writer = {.arena = arena};
    LoopRecordVector loops = reported_loops(arena, subject->loops);
    put(&writer, "Loop report of %s for %s: %u loop%s. Cycles are modelled.\n",
        escape_for_terminal(arena, subject->source), escape_for_terminal(arena, subject->target), loops.count,
        plural(loops.count));
    EACH (loop, loops) put_loop(&writer, loop);
    return writer.text;
}
