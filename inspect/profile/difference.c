/* Two profiles side by side. Functions are matched by name. */
#include "inspect/profile/views.h"
#include "support/sort.h"

typedef struct {
    const char *title;
    uint64_t cycles[2];
} Change;

static uint64_t size_of(const Change *change) {
    return MAX(change->cycles[0], change->cycles[1]) - MIN(change->cycles[0], change->cycles[1]);
}
static uint64_t greatest_first(const void *change) { return ~size_of(change); }

static void add_change(Arena *arena, Table *table, Change change) {
    const char *sign = change.cycles[1] > change.cycles[0] ? "+" : size_of(&change) ? "-" : "";
    ADD_ROW(arena, *table, change.title, number_text(arena, change.cycles[0]), number_text(arena, change.cycles[1]),
            arena_format(arena, "%s%s", sign, number_text(arena, size_of(&change))),
            !change.cycles[0]   ? "new"
            : !change.cycles[1] ? "gone"
                                : arena_format(arena, "%.3f", (double)change.cycles[1] / (double)change.cycles[0]));
}

static const Column columns[] = {{"", COLUMN_CODE},
                                 {"Before", COLUMN_FIGURE},
                                 {"After", COLUMN_FIGURE},
                                 {"Change", COLUMN_FIGURE},
                                 {"Ratio", COLUMN_FIGURE}};

static Table total_changes(Arena *arena, Cost before, Cost after) {
    Table table = TABLE("Totals", columns);
    add_change(arena, &table, (Change){"modelled cycles", {before.cycles, after.cycles}});
    add_change(arena, &table, (Change){"issued", {before.instructions, after.instructions}});
    for (Stall cause = 0; cause < STALL_KINDS; cause++)
        if (before.stalls[cause] || after.stalls[cause])
            add_change(arena, &table, (Change){stall_names[cause], {before.stalls[cause], after.stalls[cause]}});
    return table;
}

static Table function_changes(Arena *arena, const Profile *const profiles[2], uint32_t rows) {
    Table table = TABLE("Functions whose cycles have changed", columns);
    VECTOR(Change) changes = {0};
    Map numbers = {0};
    for (unsigned side = 0; side < 2; side++)
        EACH (function, profiles[side]->functions) {
            uint64_t *number = map_at(arena, &numbers, hash_string(function.name));
            if (!*number) PUSH(arena, changes, (Change){.title = function.title});
            if (!*number) *number = changes.count;
            changes.items[*number - 1].cycles[side] += function.cost.cycles;
        }
    SORT_BY_KEY(arena, changes, greatest_first);
    EACH (change, changes)
        if (change_at < rows && size_of(&change)) add_change(arena, &table, change);
    return table;
}

Text difference_as_text(Arena *arena, const Profile *before, const Profile *after, uint32_t rows) {
    Writer writer = {.arena = arena};
    const Profile *const profiles[2] = {before, after};
    for (unsigned side = 0; side < 2; side++) {
        const Profile *profile = profiles[side];
        put(&writer, "%-8s%s\n", side ? "After:" : "Before:",
            escape_for_terminal(arena,
                                arena_format(arena, "%s on %s%s%s", profile->program, profile->cpu,
                                             profile->ending ? "; " : "", profile->ending ? profile->ending : "")));
    }
    put_text_table(&writer, total_changes(arena, before->cost, after->cost));
    put_text_table(&writer, function_changes(arena, profiles, rows));
    return writer.text;
}
