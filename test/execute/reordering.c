// Code that an optimisation could be tempted to reorder or to merge wrongly.
// RUN: %loop_cases %s
#include "cases.h"

// Allocated memory may be stored to as one type and then as another.
KERNEL static void retype(void *memory, float dividend, float divisor) {
    *(float *)memory = dividend / divisor;
    ((short *)memory)[1] = 7;
}

CASE(store_over_another_type) {
    static uint32_t word;
    retype(opaque_pointer(&word), (float)opaque(1), (float)opaque(3));
    record_bytes(&word, sizeof word);
}

// The second stream follows the first at a variable distance, and neither arm comes before the other.
KERNEL static int sum_columns(int *cells, const uint8_t *choices, int stride, int count) {
    int sum = 0;
    for (int at = 0; at < count; at++) {
        sum += cells[2 * at * stride];
        if (choices[at] & 1) sum = opaque(sum) + cells[(2 * at + 1) * stride];
        else cells[(2 * at + 1) * stride + 1] = opaque(sum);
    }
    return sum;
}

CASE(streams_in_both_arms) {
    int cells[100];
    uint8_t choices[12];
    for (int at = 0; at < COUNT(cells); at++) cells[at] = (short)random_word();
    fill_random(choices, sizeof choices);
    record(sum_columns(cells, choices, opaque(3), opaque(12)));
    record_bytes(cells, sizeof cells);
}
