// No update is lost or torn when a rival works on the same objects: an interrupt on Thumb, a thread on Hexagon.
// RUN: %run %s
// flags: -Wno-atomic-alignment
#include "program.h"
#include <stdbool.h>

enum { ORDER = __ATOMIC_SEQ_CST };

typedef struct {
    uint32_t copies[5];
} Wide;

static Wide wide;
static uint64_t pair;
static uint32_t word;
static volatile uint32_t rival_turns;
static volatile bool is_over;

bool compare_exchange(size_t size, void *object, void *expected, void *desired, int success,
                      int failure) __asm__("__atomic_compare_exchange");

static void count_wide(void) {
    Wide seen, next;
    __atomic_load(&wide, &seen, ORDER);
    do {
        for (int i = 0; i < COUNT(seen.copies); i++) {
            if (seen.copies[i] != seen.copies[0]) abort();
            next.copies[i] = seen.copies[i] + 1;
        }
    } while (!__atomic_compare_exchange(&wide, &seen, &next, false, ORDER, ORDER));
}

// `word` is counted twice, by instructions and by the library.
static void take_turn(void) {
    count_wide();
    __atomic_fetch_add(&pair, 0x100000001, ORDER);
    uint32_t seen = __atomic_add_fetch(&word, 1, ORDER);
    while (!compare_exchange(sizeof word, &word, &seen, &(uint32_t){seen + 1}, ORDER, ORDER)) continue;
}

#ifdef __hexagon__
enum { RIVAL_TURNS = 20000 };

void rival(void) {
    for (; rival_turns < RIVAL_TURNS; rival_turns++) take_turn();
    for (is_over = true;;) continue;
}

static void start_rival(void) {
    static ALIGNED(8) char stack[4096];
    enum { SHARE_EVERYTHING = 0x50f00, CLONE = 220 };
    __asm__ volatile("r0 = %0\n r1 = %1\n r6 = %2\n trap0(#1)\n p0 = cmp.eq(r0, #0)\n if (p0) jump rival"
                     :
                     : "r"(SHARE_EVERYTHING), "r"(stack + sizeof stack), "r"(CLONE)
                     : "r0", "r1", "r6", "p0", "memory");
}

static bool has_right_details(void) {
    char *bytes = (char *)opaque((int)&pair);
    return __atomic_is_lock_free(3, bytes + 5) && !__atomic_is_lock_free(4, bytes + 5) && !__atomic_is_lock_free(16, 0);
}
#else
enum { RIVAL_TURNS = 2000 };
#define SYSTEM_TIMER ((volatile uint32_t *)0xe000e010) // control, then period
#define VECTOR_TABLE ((void *volatile *)0xe000ed08)

static void rival(void) {
    if (is_over) return;
    take_turn();
    is_over = ++rival_turns == RIVAL_TURNS;
}

static void start_rival(void) {
    static ALIGNED(1024) void (*handlers[16])(void) = {[3] = abort, [15] = rival};
    *VECTOR_TABLE = handlers;
    SYSTEM_TIMER[1] = 3000;
    SYSTEM_TIMER[0] = 7;
}

// A caller that has masked interrupts finds them masked still.
static bool has_right_details(void) {
    uint32_t mask;
    __asm__ volatile("cpsid i" ::: "memory");
    take_turn();
    __asm__ volatile("mrs %0, primask" : "=r"(mask)::"memory");
    char *bytes = (char *)opaque((int)&pair);
    return mask == 1 && __atomic_is_lock_free(4, bytes) && !__atomic_is_lock_free(4, bytes + 2) &&
           !__atomic_is_lock_free(8, bytes);
}
#endif

int main(void) {
    uint32_t turns = RIVAL_TURNS;
    for (start_rival(); !is_over; turns++) take_turn();
    bool is_whole = wide.copies[0] == turns && pair == turns * 0x100000001u && word == 2 * turns;
    return !is_whole || !has_right_details();
}
