/* Calls each probe on random parts of the pools, and prints a hash of what it leaves in the output. */
#include "program.h"
#include "table.h"

WEAK extern char probe_tracing[]; /* the linker gives it an address if every input and output is to be printed */

static uint32_t output[MAX_OUTPUT_BYTES / 4] ALIGNED(256);
static uint32_t state;

static const uint32_t *draw(int pool) {
    state = state * 1664525u + 1013904223u;
    return probe_pools[pool] + (POOL_MARGIN + ((state >> 12) % POOL_BYTES & -probe_alignment)) / 4;
}

static void trace(const char *title, const uint32_t *words, uint32_t bytes) {
    for (uint32_t at = 0; at < bytes / 4; at++) {
        char text[] = " 00000000";
        for (int digit = 0; digit < 8; digit++) text[8 - digit] = "0123456789abcdef"[words[at] >> 4 * digit & 15];
        if (at == 0) print_text(title);
        print_text(text);
    }
    print_text("\n");
}

static void clear_inactive_bytes(uint32_t predicate) {
    for (int at = 0; at < 16; at++)
        if (!(predicate >> at & 1)) ((uint8_t *)output)[at] = 0;
}

static uint32_t run_trial(const Probe *probe, uint32_t hash) {
    const uint32_t *inputs[MAX_INPUTS], *last = probe_pools[0], *background = draw(0);
    for (int index = 0; probe->inputs[index]; index++) {
        last = inputs[index] = draw(probe->inputs[index] - 'A');
        if (probe_tracing) trace("in", last, probe_alignment);
    }
    for (uint32_t at = 0; at < probe->output_bytes / 4; at++) output[at] = background[at % (POOL_MARGIN / 4)];
    probe->function(output, (const void *const *)inputs);
    if (probe->is_masked) clear_inactive_bytes(*last);
    if (probe_tracing) trace("out", output, probe->output_bytes);
    for (uint32_t at = 0; at < probe->output_bytes / 4; at++) {
        hash = (hash ^ output[at]) * 0x9e3779b1u;
        hash ^= hash >> 15;
    }
    return hash;
}

/* Stands in for every function that the link lacks. */
void probe_missing(void) { exit(77); }

int main(int argc, char **argv) {
    (void)argc, (void)argv;
    for (const Probe *probe = probes; probe->name; probe++) {
        if (!probe->function) continue;
        uint32_t hash = state = hash_bytes(HASH_SEED, probe->name, strlen(probe->name));
        for (uint32_t trial = 0; trial < probe_trials; trial++) hash = run_trial(probe, hash);
        print_hex(hash);
    }
    return 0;
}
