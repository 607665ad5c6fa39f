/* The memory that a trial may touch: the module's globals, a heap, a buffer for each pointer argument,
 * and the stack. All lie at the same addresses in every build. */
#include "driver.h"

enum {
    ZONE_COUNT = 17,       /* the heap, then the buffers */
    ZONE_BYTES = 1 << 13,  /* pointers start a quarter of the way in */
    ZONE_STRIDE = 1 << 18, /* far apart, so that a stray index seldom reaches another argument's buffer */
    ROOMY_ZONE_BYTES = 1 << 17,
    PATTERN_BYTES = ZONE_BYTES + 2048,
    MAX_DATA_BYTES = 6 << 20,
};

/* An odd count, so that each pattern meets each temper. */
typedef enum { NOISE, POINTERS_AND_COUNTS, COUNTS, FLOATS, POINTERS, SMALL_BYTES, MEDLEY, PATTERN_COUNT } Pattern;

typedef uint64_t __attribute__((may_alias)) Pair;

/* The linker script places these, and leaves 12 MB for the arena. */
extern struct {
    _Alignas(8) char zones[ZONE_COUNT][ZONE_STRIDE];
    char stack[STACK_BYTES];
    char first_data[MAX_DATA_BYTES];
} differential_arena;
#define arena differential_arena
extern _Alignas(8) char differential_data[], differential_data_end[];
void differential_fill_globals(int initialised_too);

/* Makes the segment writable, even if the module has only constants. */
__attribute__((section(".fixed.data.last"), used)) static int last_global;

static Pair patterns[PATTERN_COUNT][PATTERN_BYTES / 8];
static const Pair *contents[ZONE_COUNT]; /* what each zone held at the start; null if it is not in use */
static uint32_t buffer_count, last_shared, trial_number;
static uint32_t zone_bytes = ZONE_BYTES;

static uint32_t data_size(void) { return differential_data_end - differential_data; }
static uint32_t zone_start(uint32_t zone) { return (uintptr_t)arena.zones[zone]; }

char *stack_end(void) { return arena.stack + STACK_BYTES; }
int is_stack_deep(void) { return (uintptr_t)__builtin_frame_address(0) < (uintptr_t)arena.stack + STACK_BYTES / 2; }

uint32_t heap_pointer(void) { return zone_start(0) + ZONE_BYTES / 4 + 128 * random_below(ZONE_BYTES / 512); }

static uint32_t pattern_word(Pattern pattern) {
    switch (pattern) {
    case POINTERS_AND_COUNTS: return random_below(2) ? heap_pointer() : random_below(6);
    case COUNTS: return random_below(12);
    case FLOATS: return (random_word() & 0x83ffffff) + 0x3e000000;
    case POINTERS: return random_below(16) ? heap_pointer() : 0;
    case SMALL_BYTES: return random_word() & 0x03070307;
    case MEDLEY: return random_below(4) ? pattern_word(random_below(MEDLEY)) : 0x80000000u - random_below(2);
    default: return random_word();
    }
}

/* Drawing every word for every trial would take most of the time, so trials copy from these. */
void set_up_memory(void) {
    if (data_size() > MAX_DATA_BYTES) abort();
    memcpy(arena.first_data, differential_data, data_size());
    for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++)
        for (int i = 0; i < PATTERN_BYTES / 4; i++) ((Word *)patterns[pattern])[i] = pattern_word(pattern);
}

static const Pair *random_contents(void) {
    Pattern pattern = random_below(4) ? trial_number % PATTERN_COUNT : random_below(PATTERN_COUNT);
    return patterns[pattern] + random_below((PATTERN_BYTES - ZONE_BYTES) / 8);
}

void fill_memory(uint8_t *bytes, uint32_t size) {
    for (uint32_t at = 0; at < size; at += ZONE_BYTES)
        memcpy(bytes + at, random_contents(), size - at < ZONE_BYTES ? size - at : ZONE_BYTES);
}

static void open_zone(uint32_t zone) {
    const Pair *from = contents[zone] = random_contents();
    for (uint32_t at = 0; at < zone_bytes; at += ZONE_BYTES)
        for (int i = 0; i < ZONE_BYTES / 8; i++) ((Pair *)(arena.zones[zone] + at))[i] = from[i];
}

void start_memory(uint32_t trial, int is_roomy) {
    zone_bytes = is_roomy ? ROOMY_ZONE_BYTES : ZONE_BYTES;
    trial_number = trial;
    buffer_count = last_shared = 0;
    for (int zone = 0; zone < ZONE_COUNT; zone++) contents[zone] = 0;
}

/* Left out for a function that touches no memory. */
void differential_use_memory(void) {
    open_zone(0);
    memcpy(differential_data, arena.first_data, data_size());
    differential_fill_globals(trial_number % 3 != 0);
}

uint32_t buffer_pointer(uint32_t alignment, int may_overlap) {
    if (may_overlap && last_shared && trial_number % 5 == 4)
        return (last_shared + 4 * random_below(9) - 16) & -alignment;
    if (buffer_count == ZONE_COUNT - 1) return heap_pointer();
    open_zone(++buffer_count);
    uint32_t offset = trial_number % 5 == 3 ? random_below(8) << random_below(4) : 0;
    uint32_t pointer = (zone_start(buffer_count) + zone_bytes / 4 + offset) & -alignment;
    if (may_overlap) last_shared = pointer;
    return pointer;
}

static void record_changes(const Pair *now, const Pair *before) {
    for (int i = 0; i < ZONE_BYTES / 8; i += 4) {
        const Pair *a = now + i, *b = before + i;
        if ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3])) record_words((Word *)a, (Word *)(a + 4));
    }
}

void record_memory(void) {
    for (int zone = 0; zone < ZONE_COUNT; zone++)
        for (uint32_t at = 0; contents[zone] && at < zone_bytes; at += ZONE_BYTES)
            record_changes((const Pair *)(arena.zones[zone] + at), contents[zone]);
    if (contents[0]) record_words((Word *)differential_data, (Word *)differential_data_end);
}

static int lies_within(uint32_t address, uint32_t size, uint32_t start, uint32_t length) {
    return size <= length && address - start <= length - size;
}

static int is_accessible(uint32_t address, uint32_t size) {
    uint32_t zone = (address - zone_start(0)) / ZONE_STRIDE;
    if (zone < ZONE_COUNT) return contents[zone] && lies_within(address, size, zone_start(zone), zone_bytes);
    uint32_t frame = (uintptr_t)__builtin_frame_address(0);
    return lies_within(address, size, (uintptr_t)differential_data, data_size()) ||
           lies_within(address, size, frame, (uintptr_t)stack_end() - frame);
}

void differential_access(uint32_t address, uint32_t size, uint32_t alignment) {
    if (size && !is_accessible(address, size)) skip("accesses memory out of bounds");
    if (size && address & (alignment - 1)) skip("makes a misaligned access");
}
