/* Runs the trials that the plan lists, and prints a line for each: "FUNCTION TRIAL =HASH", or in place of
 * the hash the reason why the trial means nothing. The first two fields are printed beforehand, so a
 * crash names its trial. No trial depends on an earlier one. */
#include "driver.h"

enum { MAX_FUNCTIONS = 2048, MAX_TRIALS = 128, MAX_ENDLESS = 12, FUEL = 4000 };
enum { STACK_MARGIN = 4096 }; /* a variadic function may read more than it was given */

/* The last trials get more memory and time, for loops with large fixed counts. They are a last resort. */
enum { ROOMY_TRIALS = 4, ROOMY_FUEL = 40000 };

/* comparison.py finds this in the executable by its mark, and fills it in. */
static volatile struct {
    char mark[16];
    uint32_t seed;
    uint32_t wanted;      /* a function is left after this many good trials */
    uint32_t stack_shift; /* so that a result that depends on the stack's address shows */
    uint32_t traces;
    uint8_t trials[MAX_FUNCTIONS][MAX_TRIALS / 8];
} plan = {.mark = "plan of trials:"};

extern void (*const differential_callers[])(void);
extern const uint32_t differential_caller_count;

static uint32_t function, trial, good_trials, endless_trials, fuel, hash;

static char *put_hex(char *end, uint32_t value, int digits) {
    while (digits--) *end++ = "0123456789abcdef"[value >> 4 * digits & 15];
    return end;
}

static void print_pair(uint32_t first, uint32_t second, int digits, char last) {
    char text[20] = {0}, *end = put_hex(text, first, digits);
    *end++ = ' ';
    *put_hex(end, second, digits) = last;
    print_text(text);
}

void trace(const char *what, uint32_t where, uint32_t word) {
    if (!plan.traces) return;
    print_text(what);
    print_pair(where, word, 8, '\n');
}

/* Each back end lays out its frames as it likes. */
static uint32_t masked(uint32_t word, uint32_t top) { return top - word < STACK_BYTES ? 0x57ac57ac : word; }

static uint32_t mixed(uint32_t sum, uint32_t where, uint32_t word) {
    sum = (sum ^ word) * 0x9e3779b1u + where;
    return sum ^ sum >> 15;
}

void record(const char *what, uint32_t where, uint32_t word) {
    word = masked(word, (uintptr_t)stack_end());
    hash = mixed(hash, where, word);
    trace(what, where, word);
}

/* Most of a run's time goes here, and under QEMU a call for each word costs several times as much. */
void record_words(const Word *first, const Word *end) {
    for (; plan.traces && first < end; first++) record("\tmemory ", (uintptr_t)first, *first);
    uint32_t sum = hash, top = (uintptr_t)stack_end();
    for (; first < end; first++) sum = mixed(sum, (uintptr_t)first, masked(*first, top));
    hash = sum;
}

static int is_roomy(void) { return trial >= MAX_TRIALS - ROOMY_TRIALS; }

static int is_planned(void) {
    int is_worthwhile = is_roomy() ? good_trials < ROOMY_TRIALS : endless_trials < MAX_ENDLESS;
    return is_worthwhile && good_trials < plan.wanted && plan.trials[function][trial / 8] >> trial % 8 & 1;
}

static _Noreturn void run_from_here(void) {
    for (; function < differential_caller_count && function < MAX_FUNCTIONS; function++) {
        for (; trial < MAX_TRIALS; trial++) {
            if (!is_planned()) continue;
            print_pair(function, trial, 3, ' ');
            fuel = is_roomy() ? ROOMY_FUEL : FUEL;
            hash = HASH_SEED;
            start_values(plan.seed, trial);
            start_memory(trial, is_roomy());
            enter(differential_callers[function], stack_end() - STACK_MARGIN - plan.stack_shift);
        }
        trial = good_trials = endless_trials = 0;
    }
    exit(0);
}

_Noreturn void skip(const char *reason) {
    print_text(reason);
    print_text("\n");
    trial++;
    run_from_here();
}

/* Ends a good trial, perhaps from within the function. */
_Noreturn void differential_stop(void) {
    record_memory();
    char text[10] = "=";
    put_hex(text + 1, hash, 8);
    good_trials++;
    skip(text);
}

_Noreturn void differential_missing(void) { skip("calls a helper that the runtime lacks"); }

void differential_forbid(int happens, const char *reason) {
    if (happens) skip(reason);
}

/* Called at the start of each function and on each backward edge. */
void differential_tick(void) {
    if (--fuel && !is_stack_deep()) return;
    endless_trials++;
    skip("does not end");
}

int main(int argc, char **argv) {
    (void)argc, (void)argv;
    start_values(plan.seed, 0);
    set_up_memory();
    run_from_here();
}
