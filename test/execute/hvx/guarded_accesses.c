// Each intrinsic that loads or stores a vector under a guard or a mask, with that on and off.
// RUN: %python %S/Inputs/guarded_accesses.py > %t.ll
// RUN: %run %t.ll --clang %s --lane hvx --levels 0:0,2:2
// RUN: %run %t.ll --clang %s --lane hvx-v62 --via-assembly
#include "program.h"

enum { BYTES = 128 };
enum { LOADS = 1, STEPS = 2, IS_NEGATED = 4 };

/* One that steps goes to `place` and returns what is `distance` further. The others go there at once. */
typedef struct {
    const char *name;
    uint8_t *(*call)(int guard, uint8_t *place, uint8_t *value);
    int distance, traits;
} Access;

extern const Access accesses[];
extern const int access_count;

/* A load that is off may give anything. */
static int is_right(const Access *access, int guard) {
    static ALIGNED(BYTES) uint8_t memory[12 * BYTES], value[BYTES], expected[sizeof memory];
    for (int at = 0; at < COUNT(memory); at++) expected[at] = memory[at] = (uint8_t)rnd();
    for (int at = 0; at < BYTES; at++) value[at] = (uint8_t)rnd();
    int is_on = guard == !(access->traits & IS_NEGATED), loads = access->traits & LOADS, steps = access->traits & STEPS;
    uint8_t *reached = expected + (steps ? 0 : access->distance);
    if (is_on && !loads) memcpy(reached, value, BYTES);
    if (access->call(guard, memory, value) != memory + (steps && is_on ? access->distance : 0)) return 0;
    return !memcmp(memory, expected, sizeof memory) && !(is_on && memcmp(value, reached, BYTES));
}

int main(void) {
    int failures = 0;
    for (const Access *access = accesses; access < accesses + access_count; access++) {
        if (is_right(access, 0) && is_right(access, 1)) continue;
        print_text(access->name);
        print_text(" is wrong\n");
        failures++;
    }
    return failures || !access_count;
}
