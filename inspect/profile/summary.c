/* The tables of a profile, and its text. */
#include "inspect/profile/views.h"
#include "report/facts.h"
#include "report/source_files.h"

enum { LONGEST_SOURCE = 70 };

const char *const stall_names[STALL_KINDS] = {[STALL_INPUT] = "waiting for an input",
                                              [STALL_UNIT] = "waiting for a unit",
                                              [STALL_LONG] = "long instructions",
                                              [STALL_BRANCH] = "branches",
                                              [STALL_MEMORY] = "accesses that conflict"};

const char *totals_text(Arena *arena, const Profile *profile) {
    return arena_format(arena, "%s modelled cycles on %s, for %s %s", number_text(arena, profile->cost.cycles),
                        profile->cpu, number_text(arena, profile->cost.instructions),
                        word_after(profile->cpu, "hexagon") ? "packets" : "instructions");
}

static const char *place_text(Arena *arena, const char *file, uint32_t line) {
    return arena_format(arena, "%s:%u", file_name_of(file), line);
}

const char *loop_title(Arena *arena, const Profile *profile, const ProfileLoop *loop) {
    const ProfileFunction *function = &profile->functions.items[loop->function];
    return arena_format(arena, "%s, %s", function->title,
                        loop->file ? place_text(arena, loop->file, loop->line)
                                   : arena_format(arena, "+0x%x", loop->address - function->address));
}

const char *trips_text(Arena *arena, const ProfileLoop *loop) {
    return arena_format(arena, "%.1f", (double)loop->trips / (double)MAX(loop->runs, 1));
}

static const char *main_stall(Arena *arena, Cost cost) {
    Stall most = 0;
    for (Stall cause = 0; cause < STALL_KINDS; cause++) most = cost.stalls[cause] > cost.stalls[most] ? cause : most;
    double percent = 100.0 * (double)cost.stalls[most] / (double)MAX(cost.cycles, 1);
    return percent >= 1 ? arena_format(arena, "%.0f%% %s", percent, stall_names[most]) : "";
}

static const char *share_of(Arena *arena, const Profile *profile, uint64_t cycles) {
    return share_text(arena, (double)cycles, (double)profile->cost.cycles);
}

Table stall_table(Arena *arena, const Profile *profile) {
    static const Column columns[] = {{"Cycles", COLUMN_FIGURE}, {"Share", COLUMN_FIGURE}, {"Spent on", COLUMN_WORDS}};
    Table table = TABLE("Where the cycles go", columns);
    uint64_t issuing = profile->cost.cycles;
    for (Stall cause = 0; cause < STALL_KINDS; cause++) issuing -= profile->cost.stalls[cause];
    ADD_ROW(arena, table, number_text(arena, issuing), share_of(arena, profile, issuing), "issuing");
    for (Stall cause = 0; cause < STALL_KINDS; cause++)
        if (profile->cost.stalls[cause])
            ADD_ROW(arena, table, number_text(arena, profile->cost.stalls[cause]),
                    share_of(arena, profile, profile->cost.stalls[cause]), stall_names[cause]);
    return table;
}

Table function_table(Arena *arena, const Profile *profile, uint32_t rows) {
    static const Column columns[] = {{"Function", COLUMN_CODE}, {"Cycles", COLUMN_FIGURE},
                                     {"Share", COLUMN_FIGURE},  {"With callees", COLUMN_FIGURE},
                                     {"Calls", COLUMN_FIGURE},  {"Main stall", COLUMN_WORDS}};
    Table table = TABLE("Functions", columns);
    EACH (function, profile->functions)
        if (function_at < rows && function.cost.instructions)
            ADD_ROW(arena, table, function.title, number_text(arena, function.cost.cycles),
                    share_of(arena, profile, function.cost.cycles), share_of(arena, profile, function.total_cycles),
                    number_text(arena, function.calls), main_stall(arena, function.cost));
    return table;
}

Table loop_table(Arena *arena, const Profile *profile, uint32_t rows) {
    static const Column columns[] = {{"Loop", COLUMN_CODE},          {"Cycles", COLUMN_FIGURE},
                                     {"Share", COLUMN_FIGURE},       {"Runs", COLUMN_FIGURE},
                                     {"Trips a run", COLUMN_FIGURE}, {"Cycles a trip", COLUMN_FIGURE},
                                     {"Main stall", COLUMN_WORDS}};
    Table table = TABLE("Loops, without their inner loops and callees", columns);
    EACH (loop, profile->loops) {
        if (loop_at == rows) break;
        PUSH(arena, table.links, arena_format(arena, "loop%u", loop_at));
        ADD_ROW(arena, table, loop_title(arena, profile, &loop), number_text(arena, loop.cost.cycles),
                share_of(arena, profile, loop.cost.cycles), number_text(arena, loop.runs), trips_text(arena, &loop),
                arena_format(arena, "%.1f", (double)loop.cost.cycles / (double)MAX(loop.trips, 1)),
                main_stall(arena, loop.cost));
    }
    return table;
}

static Table line_table(Arena *arena, const Profile *profile, uint32_t rows) {
    static const Column columns[] = {{"Line", COLUMN_CODE},
                                     {"Cycles", COLUMN_FIGURE},
                                     {"Share", COLUMN_FIGURE},
                                     {"Main stall", COLUMN_WORDS},
                                     {"Source", COLUMN_CODE}};
    Table table = TABLE("Lines", columns);
    SourceFiles sources = {.arena = arena};
    EACH (line, profile->lines) {
        if (line_at == rows) break;
        const char *text = source_line(&sources, line.file, line.line);
        ADD_ROW(arena, table, place_text(arena, line.file, line.line), number_text(arena, line.cost.cycles),
                share_of(arena, profile, line.cost.cycles), main_stall(arena, line.cost),
                text ? arena_format(arena, "%.*s", LONGEST_SOURCE, instruction_text(arena, text)) : "");
    }
    return table;
}

Text profile_as_text(Arena *arena, const Profile *profile, uint32_t rows) {
    Writer writer = {.arena = arena};
    put(&writer, "Profile of %s: %s.\n", escape_for_terminal(arena, profile->program), totals_text(arena, profile));
    if (profile->ending) put(&writer, "The run stopped: %s.\n", escape_for_terminal(arena, profile->ending));
    put_text_table(&writer, stall_table(arena, profile));
    put_text_table(&writer, function_table(arena, profile, rows));
    put_text_table(&writer, loop_table(arena, profile, rows));
    put_text_table(&writer, line_table(arena, profile, rows));
    if (!profile->lines.count) put(&writer, "\nFor lines of source, compile with -g.\n");
    return writer.text;
}
