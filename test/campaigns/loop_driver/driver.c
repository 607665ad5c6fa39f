/* Runs each of loop_programs at many trip counts, and prints a checksum of its variables and arrays.
 * Every array lies against a guard page, so an access that the table does not allow faults. */
#include "zones.h"

enum { MARGIN = 32 /* bytes beside an array that must not change either */, MAX_OVERLAP = 16, MAX_ROWS = 3 };

/* The long ones reach the loops that a vectoriser makes. */
static const uint16_t TRIPS[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,  11,
                                 12, 15, 16, 17, 18, 23, 32, 33, 40, 67, 131, 263};
/* For these, arrays lie against the guard that the loop moves away from. */
static const uint16_t TURNED_TRIPS[] = {1, 2, 3, 5, 20};
static const uint32_t EDGES[] = {0, 1, ~0u, 0x80000000, 0x7fffffff, 0x80008000, 0x7fff7fff, 0x80808080};

typedef uint32_t __attribute__((may_alias)) Word;
typedef uint64_t __attribute__((may_alias)) Pair;

typedef struct {
    int start, end; /* in bytes */
} Span;

typedef struct {
    const LoopProgram *program;
    uint32_t random, hash;
    int trips, rows, is_turned;
    Span used[ZONE_COUNT]; /* what is filled and hashed */
    char *pointers[MAX_POINTERS];
    Values values;
} Run;

static uint32_t random_word(Run *run) {
    uint32_t x = run->random;
    x ^= x << 13;
    x ^= x >> 17;
    return run->random = x ^ x << 5;
}

static int random_below(Run *run, int limit) { return (random_word(run) >> 16) * limit >> 16; }
static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

static uint32_t random_integer(Run *run) {
    uint32_t word = random_word(run);
    return word >> 29 ? word : EDGES[word % COUNT(EDGES)];
}

/* Full mantissas, either sign and 16 exponents: a sum in another order rounds differently. */
static uint32_t random_float(Run *run) { return (random_word(run) & 0x87ffffff) + 0x3b000000; }

static uint64_t random_double(Run *run) {
    uint64_t high = (random_word(run) & 0x80ffffff) + 0x3f600000;
    return high << 32 | random_word(run);
}

static void fill(Run *run, char *at, const char *end, Contents contents) {
    if (contents == DOUBLES)
        for (; at < end; at += 8) *(Pair *)at = random_double(run);
    else if (contents == FLOATS)
        for (; at < end; at += 4) *(Word *)at = random_float(run);
    else
        for (; at < end; at += 4) *(Word *)at = random_integer(run);
}

static void hash_word(Run *run, uint32_t word) {
    uint32_t product = (run->hash ^ word) * 0x9e3779b1;
    run->hash = product ^ product >> 15;
}

/* Targets differ in the sign and payload of the NaNs that they make, so all count as one. */
static void hash_float(Run *run, uint32_t bits) { hash_word(run, bits << 1 > 0xff000000 ? ~0u : bits); }

static void hash_double(Run *run, uint64_t bits) {
    if (bits << 1 > 0xffe0000000000000) bits = ~0ull;
    hash_word(run, bits);
    hash_word(run, bits >> 32);
}

static void hash(Run *run, const char *at, const char *end, Contents contents) {
    if (contents == DOUBLES)
        for (; at < end; at += 8) hash_double(run, *(const Pair *)at);
    else if (contents == FLOATS)
        for (; at < end; at += 4) hash_float(run, *(const Word *)at);
    else
        for (; at < end; at += 4) hash_word(run, *(const Word *)at);
}

/* From the lowest element that the kernel may touch to past the highest. */
static int touched_bytes(const Run *run, const Pointer *pointer) {
    int trips = run->trips + pointer->extra_trips;
    if (trips <= 0 || run->rows == 0) return 0;
    int row = pointer->row_step + pointer->is_matrix * run->trips * pointer->stride;
    return ((trips - 1) * pointer->stride + (run->rows - 1) * row + pointer->high - pointer->low + 1) * pointer->size;
}

/* Short distances are the ones that a schedule is likely to break. */
static int random_overlap(Run *run) {
    int reach = random_below(run, 2) ? MAX_OVERLAP : 3;
    return random_below(run, 2 * reach + 1) - reach;
}

/* Gives each pointer into the zone its distance from the owner, and returns what they cover together. */
static Span arrange(Run *run, int zone, int distances[]) {
    Span span = {0, 0};
    for (int i = zone; i < run->program->pointer_count; i++) {
        const Pointer *pointer = &run->program->pointers[i];
        if (pointer->owner != zone) continue;
        int bytes = touched_bytes(run, pointer);
        distances[i] = i == zone ? 0 : random_overlap(run) * pointer->size;
        if (bytes) span = (Span){min(span.start, distances[i]), max(span.end, distances[i] + bytes)};
    }
    if (span.end - span.start > ZONE_BYTES - MARGIN) abort();
    return span;
}

static void end_in_zero(char *array, int bytes, int size) {
    for (int at = 0; at < bytes; at += size) array[at] |= 1;
    if (bytes) memset(array + bytes - size, 0, size);
}

static void open_zone(Run *run, int zone) {
    const Pointer *pointers = run->program->pointers, *owner = &pointers[zone];
    int distances[MAX_POINTERS];
    Span span = arrange(run, zone, distances);
    int at_start = span.end > span.start && owner->descends != run->is_turned;
    int place = (at_start ? owner->alignment - 1 - span.start : ZONE_BYTES - span.end) & -owner->alignment;
    Span used = {max(place + span.start - MARGIN, 0) & -8, min(place + span.end + MARGIN, ZONE_BYTES) & -8};
    char *start = zone_start(zone);
    fill(run, start + used.start, start + used.end, owner->contents);
    if (owner->contents == ENDS_IN_ZERO) end_in_zero(start + place, span.end, owner->size);
    for (int i = zone; i < run->program->pointer_count; i++)
        if (pointers[i].owner == zone)
            run->pointers[i] = start + (place + distances[i] - pointers[i].low * pointers[i].size);
    run->used[zone] = used;
}

static void choose_bounds(Run *run, const Counter *counter) {
    int before = counter->ends_at_landmark ? run->trips : random_below(run, run->trips + 1);
    int sign = counter->step < 0 ? -1 : 1;
    /* A loop of no trips may start well past its limit. */
    int overshoot = counter->may_overshoot ? random_below(run, run->trips ? sign * counter->step : 4) : 0;
    run->values.first = counter->landmark - before * counter->step;
    run->values.limit = run->values.first + (run->trips * counter->step - sign * overshoot);
}

static void choose_values(Run *run) {
    const LoopProgram *program = run->program;
    Values *values = &run->values;
    values->rows = random_below(run, 16) ? 1 + random_below(run, MAX_ROWS) : 0;
    run->rows = program->planes ? program->planes * values->rows : 1;
    choose_bounds(run, &program->counter);
    fill(run, (char *)values->words, (char *)(values->words + program->variable_count), INTEGERS);
    fill(run, (char *)values->reals, (char *)(values->reals + program->variable_count), DOUBLES);
}

static void run_once(Run *run, int trips, int is_turned) {
    const LoopProgram *program = run->program;
    Values *values = &run->values;
    char **p = run->pointers;
    run->trips = trips;
    run->is_turned = is_turned;
    choose_values(run);
    for (int zone = 0; zone < program->pointer_count; zone++)
        if (program->pointers[zone].owner == zone) open_zone(run, zone);
    program->kernel(trips, values, p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7]);
    hash(run, (char *)values->words, (char *)(values->words + program->variable_count), INTEGERS);
    hash(run, (char *)values->reals, (char *)(values->reals + program->variable_count), DOUBLES);
    for (int zone = 0; zone < program->pointer_count; zone++) {
        Span used = run->used[zone];
        hash(run, zone_start(zone) + used.start, zone_start(zone) + used.end, program->pointers[zone].contents);
    }
}

/* Nothing carries over from other programs, so the checksum is the same when one runs alone. */
static uint32_t checksum(const LoopProgram *program) {
    Run run = {.program = program, .random = hash_bytes(HASH_SEED, program->name, strlen(program->name)) | 1};
    if (program->has_constant_trips) {
        for (int i = 0; i < 6; i++) run_once(&run, program->max_trips, i % 3 == 2);
        return run.hash;
    }
    for (int i = 0; i < COUNT(TRIPS); i++) run_once(&run, min(TRIPS[i], program->max_trips), 0);
    for (int i = 0; i < COUNT(TURNED_TRIPS); i++) run_once(&run, min(TURNED_TRIPS[i], program->max_trips), 1);
    return run.hash;
}

int main(int argc, char **argv) {
    (void)argc, (void)argv;
    guard_zones();
    for (const LoopProgram *const *program = loop_programs; *program; program++) {
        uint32_t sum = checksum(*program);
        print_text((*program)->name);
        print_text(" ");
        print_hex(sum);
    }
    return 0;
}
