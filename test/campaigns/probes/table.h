/* What the driver knows of each probe. test/campaigns/probes/probe.py writes the table, and pools.py the pools. */
#ifndef PROBES_TABLE_H
#define PROBES_TABLE_H

#include <stdint.h>

enum { POOL_BYTES = 16384, POOL_MARGIN = 4096, MAX_INPUTS = 64, MAX_OUTPUT_BYTES = 8192 };

typedef void ProbeFunction(void *out, const void *const *in);

typedef struct {
    const char *name;
    ProbeFunction *function; /* null if it is left out of this run */
    const char *inputs;      /* a letter for each; 'A' is the first pool */
    uint32_t output_bytes;
    uint32_t is_masked; /* only those of the first 16 bytes count that the last input's bits select */
} Probe;

extern const Probe probes[]; /* ends with a null name */
extern const uint32_t probe_trials, probe_alignment;
extern const uint32_t probe_pools[][(POOL_MARGIN + POOL_BYTES + POOL_MARGIN) / 4];

#endif
