// Runs the kernels of accesses.py at both ends of a zone, where only lanes that are off may lie in a guard page.
#include "../../../campaigns/loop_driver/zones.h"

enum { MOST_BYTES = 256, MARGIN = 128, TRIALS = 24 };
typedef enum { UNMASKED, ANY_LANES, FIRST_LANES } Masking;

typedef struct {
    void (*kernel)(char *memory, uint8_t *values, const uint8_t *on, int count);
    const char *name;
    int lanes, lane_bytes, align, stores;
    Masking masking;
} Access;

extern const Access accesses[];
static ALIGNED(128) uint8_t values[MOST_BYTES], wanted[MOST_BYTES], on[MOST_BYTES];
static ALIGNED(128) char model[ZONE_BYTES];

static int choose_offset(const Access *access, int trial) {
    int size = access->lanes * access->lane_bytes, reach = access->masking ? size + 1 : 0;
    int inwards = (trial < 8 ? trial / 2 : (int)(rnd() % (MARGIN + reach))) - (trial < 4 ? 0 : reach);
    return (trial % 2 ? inwards : ZONE_BYTES - size - inwards) & -access->align;
}

/* Fills `on`, and returns how many lanes are on. */
static int choose_lanes(const Access *access, int offset) {
    int count = 0, limit = rnd() % 2 ? access->lanes : rnd() % access->lanes, density = rnd() % 4;
    for (int lane = 0; lane < access->lanes; lane++) {
        int start = offset + lane * access->lane_bytes;
        int is_on = start >= 0 && start + access->lane_bytes <= ZONE_BYTES;
        if (access->masking == ANY_LANES) is_on &= rnd() % (1 << 2 * density) == 0;
        if (access->masking == FIRST_LANES) is_on &= count == lane && lane < limit;
        memset(on + lane * access->lane_bytes, is_on, access->lane_bytes);
        count += is_on;
    }
    return count;
}

static int is_right(const Access *access, int trial) {
    int offset = choose_offset(access, trial), count = choose_lanes(access, offset);
    memcpy(values, model + ZONE_BYTES / 2 + 8 * trial, MOST_BYTES);
    memcpy(wanted, values, MOST_BYTES);
    for (int at = 0; at < access->lanes * access->lane_bytes; at++) {
        if (on[at] && access->stores) model[offset + at] = ~values[at];
        else if (on[at]) wanted[at] ^= model[offset + at];
    }
    access->kernel(zone_start(0) + offset, values, on, count);
    int span = MOST_BYTES + 2 * MARGIN, first = trial % 2 ? 0 : ZONE_BYTES - span;
    return access->stores ? !memcmp(zone_start(0) + first, model + first, span) : !memcmp(values, wanted, MOST_BYTES);
}

int main(void) {
    for (int at = 0; at < ZONE_BYTES; at++) zone_start(0)[at] = model[at] = rnd();
    guard_zones();
    for (const Access *access = accesses; access->kernel; access++) {
        print_text(access->name);
        for (int trial = 0; trial < TRIALS; trial++)
            if (!is_right(access, trial)) return 1;
    }
    return 0;
}
