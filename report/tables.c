#include "report/tables.h"

#include "report/facts.h"

void add_row(Arena *arena, Table *table, const char *const *cells) {
    for (uint32_t column = 0; column < table->column_count; column++) PUSH(arena, table->cells, cells[column]);
}

const char *number_text(Arena *arena, uint64_t number) {
    unsigned last = (unsigned)(number % 1000);
    return number < 1000 ? arena_format(arena, "%u", last)
                         : arena_format(arena, "%s,%03u", number_text(arena, number / 1000), last);
}

const char *share_text(Arena *arena, double part, double whole) {
    return arena_format(arena, "%.1f%%", whole > 0 ? 100 * part / whole : 0);
}

bool column_is_empty(const Table *table, uint32_t column) {
    for (uint32_t at = column; at < table->cells.count; at += table->column_count)
        if (*table->cells.items[at]) return false;
    return true;
}

static float cycles_of(UnitUse unit) { return (float)unit.demand / (float)MAX(unit.capacity, 1); }

Table unit_table(Arena *arena, const LoopRecord *loop) {
    static const Column columns[] = {{"Unit", COLUMN_WORDS},    {"Demand", COLUMN_FIGURE}, {"Capacity", COLUMN_FIGURE},
                                     {"Cycles", COLUMN_FIGURE}, {"Busy", COLUMN_FIGURE},   {"", COLUMN_WORDS}};
    Table table = TABLE("Units, for one iteration", columns);
    float most = 0;
    EACH (unit, loop->units) most = MAX(most, cycles_of(unit));
    EACH (unit, loop->units) {
        float cycles = cycles_of(unit);
        ADD_ROW(arena, table, unit.name, number_text(arena, unit.demand), number_text(arena, unit.capacity),
                figure_text(arena, cycles),
                is_explained(loop) ? arena_format(arena, "%.0f%%", 100 * cycles / MAX(loop->interval, 1)) : "",
                cycles == most && loop->units.count > 1 ? "busiest" : "");
    }
    return table;
}

Table register_table(Arena *arena, const LoopRecord *loop) {
    static const Column columns[] = {{"Class", COLUMN_WORDS}, {"Peak", COLUMN_FIGURE}, {"Available", COLUMN_FIGURE}};
    Table table = TABLE("Register pressure", columns);
    EACH (use, loop->registers)
        ADD_ROW(arena, table, use.name, number_text(arena, use.peak), number_text(arena, use.available));
    return table;
}

Table chain_table(Arena *arena, const LoopRecord *loop) {
    static const Column columns[] = {{"Latency", COLUMN_FIGURE},
                                     {"Distance", COLUMN_FIGURE},
                                     {"Instruction", COLUMN_CODE},
                                     {"Line", COLUMN_WORDS},
                                     {"", COLUMN_WORDS}};
    const char *title = loop->limit == LIMIT_RECURRENCE ? "The recurrence that limits the loop" : "Longest recurrence";
    Table table = TABLE(title, columns);
    EACH (link, loop->chain)
        ADD_ROW(arena, table, number_text(arena, link.latency), number_text(arena, link.distance),
                instruction_text(arena, link.text), line_text(arena, loop, link.location),
                link.is_through_memory ? "through memory" : "");
    return table;
}

/* For the cycles from `first` up to `end`, if there are any. */
static void add_stall(Arena *arena, Table *table, uint32_t first, uint32_t end) {
    if (first >= end) return;
    const char *cycles = end - first > 1 ? arena_format(arena, "%u-%u", first, end - 1) : number_text(arena, first);
    ADD_ROW(arena, *table, cycles, "", "", "(stall)", "");
}

Table kernel_table(Arena *arena, const LoopRecord *loop) {
    static const Column columns[] = {{"Cycle", COLUMN_FIGURE},
                                     {"Unit", COLUMN_WORDS},
                                     {"Stage", COLUMN_FIGURE},
                                     {"Instruction", COLUMN_CODE},
                                     {"Line", COLUMN_WORDS}};
    Table table = TABLE(kernel_title(arena, loop), columns);
    uint32_t next_cycle = 0;
    EACH (entry, loop->kernel) {
        add_stall(arena, &table, next_cycle, entry.cycle);
        ADD_ROW(arena, table, entry.cycle + 1 == next_cycle ? "" : number_text(arena, entry.cycle),
                loop->unit_names.items[entry.unit], number_text(arena, entry.stage),
                instruction_text(arena, entry.text), line_text(arena, loop, entry.location));
        next_cycle = entry.cycle + 1;
    }
    add_stall(arena, &table, next_cycle, loop->kernel_cycles);
    return table;
}

static const char *verdict(Arena *arena, const LoopRecord *loop) {
    if (!is_explained(loop)) return loop->has_call ? "makes a call" : loop->block_count > 1 ? "several blocks" : "";
    const char *text = is_at_lower_bound(loop) ? "at its bound" : "above its bound", *limit = limit_name(loop->limit);
    return limit ? arena_format(arena, "%s (%s)", text, limit) : text;
}

Table index_table(Arena *arena, LoopRecordVector loops) {
    static const Column columns[] = {{"Loop", COLUMN_CODE},       {"Source", COLUMN_WORDS},  {"Depth", COLUMN_FIGURE},
                                     {"Form", COLUMN_WORDS},      {"Stages", COLUMN_FIGURE}, {"Bound", COLUMN_FIGURE},
                                     {"Interval", COLUMN_FIGURE}, {"Verdict", COLUMN_WORDS}};
    Table table = TABLE("Loops", columns);
    EACH (loop, loops) {
        PUSH(arena, table.links, arena_format(arena, "loop%u", loop_at));
        ADD_ROW(arena, table, arena_format(arena, "%s #%u", loop->function, loop->position),
                loop->start.file ? location_text(arena, loop->start) : "", number_text(arena, loop->depth),
                loop->form ? loop->form : "none", number_text(arena, loop->stages),
                is_explained(loop) ? number_text(arena, lower_bound(loop)) : "",
                is_explained(loop) ? figure_text(arena, loop->interval) : "", verdict(arena, loop));
    }
    return table;
}

static const char *per_source_iteration(Arena *arena, SourceVersion version) {
    return is_explained(version.loop) ? figure_text(arena, version.loop->cycles / (float)version.source_iterations)
                                      : "";
}

static const char *hindrance_of(Arena *arena, const LoopRecord *loop) {
    if (loop->advice.count) return "see its advice";
    if (!loop->is_innermost) return "holds other loops";
    return is_explained(loop) && !is_at_lower_bound(loop) && loop->limit_text ? loop->limit_text : verdict(arena, loop);
}

Table summary_table(Arena *arena, SourceLoops loops, bool is_measured, uint32_t most) {
    static const Column columns[] = {{"Loop", COLUMN_CODE},      {"Function", COLUMN_CODE}, {"Weight", COLUMN_FIGURE},
                                     {"To gain", COLUMN_FIGURE}, {"Cycles", COLUMN_FIGURE}, {"Why", COLUMN_WORDS}};
    Table table = TABLE(is_measured ? "Where most is to be gained, by the profile"
                                    : "Where most is to be gained, by estimated weight",
                        columns);
    double weight = 0;
    EACH (loop, loops) weight += loop->weight;
    SourceLoops ranked = ranked_source_loops(arena, loops);
    ranked.count = MIN(ranked.count, most);
    EACH (loop, ranked) {
        if (is_measured && loop->weight == 0) break;
        PUSH(arena, table.links, arena_format(arena, "source%u", loop->number));
        const char *title = source_loop_title(arena, loop),
                   *slash = loop->main.loop->start.file ? strrchr(title, '/') : NULL;
        ADD_ROW(arena, table, slash ? slash + 1 : title, loop->main.loop->start.file ? loop->main.loop->function : "",
                share_text(arena, loop->weight, weight), share_text(arena, loop->gain, weight),
                per_source_iteration(arena, loop->main), hindrance_of(arena, loop->main.loop));
    }
    return table;
}

Table versions_table(Arena *arena, const SourceLoop *loop) {
    static const Column columns[] = {{"Version", COLUMN_WORDS},
                                     {"Loop", COLUMN_CODE},
                                     {"Source iterations", COLUMN_FIGURE},
                                     {"Cycles for each", COLUMN_FIGURE}};
    Table table = TABLE("Versions", columns);
    EACH (version, loop->versions) {
        PUSH(arena, table.links, arena_format(arena, "loop%u", version.index));
        ADD_ROW(arena, table, version.role,
                arena_format(arena, "%s #%u", version.loop->function, version.loop->position),
                number_text(arena, version.source_iterations), per_source_iteration(arena, version));
    }
    return table;
}
