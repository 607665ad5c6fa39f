/* Calls the functions of loop_intrinsics.ll. */
#include "program.h"

typedef uint32_t Tripler(uint32_t *words, uint32_t count);
Tripler set, start, test_set, test_start, by_fours, wide, downwards, until_zero, other_limit, with_call, nest;

/* Only the last word but one is zero. */
enum { LENGTH = 26, UNTIL_ZERO = LENGTH - 1 };

static int failed;

static void try_count(const char *name, Tripler *function, uint32_t count, uint32_t trips) {
    uint32_t words[LENGTH];
    for (uint32_t at = 0; at < LENGTH; at++) words[at] = at + 1 - UNTIL_ZERO;
    int is_right = function(words, count) == trips;
    for (uint32_t at = 0; at < LENGTH; at++) is_right &= words[at] == (at + 1 - UNTIL_ZERO) * (at < trips ? 3 : 1);
    if (is_right) return;
    print_text(name);
    print_text(" is wrong for the count ");
    print_hex(count);
    failed = 1;
}

#define CHECK(function, count, trips) try_count(#function, function, count, trips)

int main(void) {
    CHECK(test_set, 0, 0);
    CHECK(test_start, 0, 0);
    for (uint32_t count = 1; count <= 12; count++) {
        CHECK(set, count, count);
        CHECK(start, count, count);
        CHECK(test_set, count, count);
        CHECK(test_start, count, count);
        CHECK(by_fours, count, count);
        CHECK(wide, count, count);
        CHECK(downwards, count, count);
        CHECK(until_zero, count, count);
        CHECK(until_zero, 0x7ffffffa + count, UNTIL_ZERO);
        CHECK(until_zero, -count, UNTIL_ZERO);
        CHECK(other_limit, 30 + count, count);
        CHECK(with_call, count, count);
        CHECK(nest, count, 2 * count);
    }
    CHECK(other_limit, 30, UNTIL_ZERO);
    return failed;
}
