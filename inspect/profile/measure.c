#include "inspect/profile/measure.h"

#include "support/sort.h"

void add_cost(Cost *sum, Cost more) {
    sum->cycles += more.cycles, sum->instructions += more.instructions;
    for (Stall cause = 0; cause < STALL_KINDS; cause++) sum->stalls[cause] += more.stalls[cause];
}

static uint64_t lowest_first(const void *site) { return ((const Site *)site)->address; }

static Sites gather_sites(Arena *arena, const MeterLog *log) {
    Sites sites = {0};
    Map by_address = {0};
    for (const LoggedSite *logged = log->sites; logged < log->sites + log->site_count; logged++) {
        if (!logged->count) continue;
        Site site = {.address = logged->address, .cost = {.cycles = logged->cycles, .instructions = logged->count}};
        memcpy(site.cost.stalls, logged->stalls, sizeof site.cost.stalls);
        site.file = llvm_line_at(site.address, &site.line);
        PUSH(arena, sites, site);
        *map_at(arena, &by_address, site.address) = sites.count;
    }
    for (const LoggedEdge *edge = log->edges; edge < log->edges + log->edge_count; edge++)
        if (map_get(&by_address, edge->from))
            PUSH(arena, sites.items[map_get(&by_address, edge->from) - 1].edges, *edge);
    SORT_BY_KEY(arena, sites, lowest_first);
    return sites;
}

typedef struct {
    uint32_t index; /* among the image's functions, or their count */
    uint64_t cycles, total_cycles, calls;
    bool has_run;
} Tally;

static uint64_t hottest_tally_first(const void *tally) { return ~((const Tally *)tally)->cycles; }

static uint32_t function_index(const Image *image, uint32_t address) {
    const ImageFunction *function = image_function_at(image, address);
    return function ? (uint32_t)(function - image->functions.items) : image->functions.count;
}

/* The cycles of each call, with those of the calls under it. */
static uint64_t *total_cycles(Arena *arena, const MeterLog *log) {
    uint64_t *totals = NEW_ARRAY(arena, uint64_t, log->call_count);
    for (uint32_t at = log->call_count; --at;) totals[log->calls[at].parent] += totals[at] += log->calls[at].cycles;
    return totals;
}

/* Returns the place in the profile of each of the image's functions that ran, or led to one that did. */
static uint32_t *list_functions(Measurement *measurement, const MeterLog *log, const uint64_t *totals) {
    const Image *image = measurement->image;
    VECTOR(Tally) tallies = {0};
    for (uint32_t at = 0; at <= image->functions.count; at++) PUSH(image->arena, tallies, (Tally){.index = at});
    EACH (site, measurement->sites) {
        Tally *tally = &tallies.items[function_index(image, site.address)];
        tally->cycles += site.cost.cycles, tally->has_run = true;
    }
    for (uint32_t at = 1; at < log->call_count; at++)
        tallies.items[log->calls[at].function].total_cycles += totals[at],
            tallies.items[log->calls[at].function].calls += log->calls[at].calls;
    SORT_BY_KEY(image->arena, tallies, hottest_tally_first);
    uint32_t *places = NEW_ARRAY(image->arena, uint32_t, tallies.count);
    EACH (tally, tallies) {
        if (!tally.has_run && !tally.total_cycles) continue;
        ImageFunction function = tally.index < image->functions.count ? image->functions.items[tally.index]
                                                                      : (ImageFunction){.name = "[no symbol]"};
        places[tally.index] = measurement->profile.functions.count;
        PUSH(image->arena, measurement->profile.functions,
             (ProfileFunction){function.name, image_title(image, &function), function.unit, function.start,
                               .total_cycles = tally.total_cycles, .calls = tally.calls});
    }
    return places;
}

static void list_calls(Measurement *measurement, const MeterLog *log, const uint64_t *totals, const uint32_t *places) {
    Arena *arena = measurement->image->arena;
    uint32_t *kept = NEW_ARRAY(arena, uint32_t, log->call_count);
    for (uint32_t at = 0; at < log->call_count; at++) {
        LoggedCall call = log->calls[at];
        if (at && !totals[at]) continue;
        kept[at] = measurement->profile.calls.count;
        PUSH(arena, measurement->profile.calls,
             (ProfileCall){kept[call.parent], at ? places[call.function] : 0, call.calls, totals[at]});
    }
}

static uint64_t hottest_line_first(const void *line) { return ~((const ProfileLine *)line)->cost.cycles; }

static void list_lines(Measurement *measurement) {
    Arena *arena = measurement->image->arena;
    Map numbers = {0};
    EACH (site, measurement->sites) {
        if (!site.file) continue;
        uint64_t *number = map_at(arena, &numbers, hash_mix((uintptr_t)site.file << 16, site.line));
        if (!*number) PUSH(arena, measurement->profile.lines, (ProfileLine){.file = site.file, .line = site.line});
        if (!*number) *number = measurement->profile.lines.count;
        add_cost(&measurement->profile.lines.items[*number - 1].cost, site.cost);
    }
    SORT_BY_KEY(arena, measurement->profile.lines, hottest_line_first);
}

typedef struct {
    ProfileLoop loop;
    uint32_t number;
} NumberedLoop;

static uint64_t hottest_loop_first(const void *item) { return ~((const NumberedLoop *)item)->loop.cost.cycles; }

static void sort_loops(Measurement *measurement) {
    Arena *arena = measurement->image->arena;
    Profile *profile = &measurement->profile;
    VECTOR(NumberedLoop) loops = {0};
    uint32_t *numbers = NEW_ARRAY(arena, uint32_t, profile->loops.count + 1);
    EACH (loop, profile->loops) PUSH(arena, loops, (NumberedLoop){loop, loop_at + 1});
    SORT_BY_KEY(arena, loops, hottest_loop_first);
    EACH (item, loops) profile->loops.items[item_at] = item.loop, numbers[item.number] = item_at + 1;
    EACH_POINTER (site, measurement->sites) site->loop = numbers[site->loop];
    EACH (function, profile->functions)
        EACH_POINTER (branch, function.branches) branch->loop = numbers[branch->loop];
}

Measurement measure(Image *image, const Outcome *outcome) {
    const MeterLog *log = outcome->log;
    Measurement measurement = {image,
                               {.program = image->path, .cpu = outcome->cpu, .ending = outcome->ending},
                               gather_sites(image->arena, log)};
    const uint64_t *totals = total_cycles(image->arena, log);
    const uint32_t *places = list_functions(&measurement, log, totals);
    EACH_POINTER (site, measurement.sites) {
        site->function = places[function_index(image, site->address)];
        add_cost(&measurement.profile.functions.items[site->function].cost, site->cost);
        add_cost(&measurement.profile.cost, site->cost);
    }
    for (Site *first = measurement.sites.items, *end = first + measurement.sites.count, *next = first; first < end;
         first = next) {
        const ImageFunction *function = image_function_at(image, first->address);
        while (next < end && next->function == first->function) next++;
        if (function) measure_flow(&measurement, function, (Sites){first, (uint32_t)(next - first), 0});
    }
    list_calls(&measurement, log, totals, places), list_lines(&measurement), sort_loops(&measurement);
    return measurement;
}
