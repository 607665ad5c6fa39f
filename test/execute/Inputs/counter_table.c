/* Runs the table that counter_ir.py writes. A wrong trial prints its loop's number and its row. */
#include "program.h"

typedef struct {
    uint64_t start, limit;
    uint32_t (*loop)(uint64_t start, uint64_t limit, uint32_t last_trip);
    uint32_t number, last_trip, expected;
} Trial;

extern const Trial trials[];
extern const uint32_t trial_count;

int main(void) {
    int failed = !trial_count;
    for (uint32_t row = 0; row < trial_count; row++) {
        const Trial *trial = &trials[row];
        if (trial->loop(trial->start, trial->limit, trial->last_trip) == trial->expected) continue;
        print_text("wrong loop: ");
        print_hex(trial->number);
        print_text("in row: ");
        print_hex(row);
        failed = 1;
    }
    return failed;
}
