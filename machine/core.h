/* machine/core.h: a core's timing and tuning. None of it decides what code means, only what is fast.
 *
 * Each is generated from one file in its target's cores/ folder, whose settings are the fields below. */
#ifndef LINDY_MACHINE_CORE_H
#define LINDY_MACHINE_CORE_H

#include "ir/opcode.h"

/* What an instruction takes from the cycle in which it issues. */
typedef struct {
    uint8_t slots;       /* it needs one of these issue slots; none if 0 */
    uint8_t extra_slots; /* and this many of any kind */
    uint8_t other_slots; /* and one of these, though it has no word there */
    uint8_t cycles;      /* it holds the slots for this long */
    uint8_t pipe;        /* a bit for the pipe that it blocks, if any */
    uint8_t pipe_cycles;
    uint16_t unit_sets; /* of four vector units: bit m is set if it may take just those in mask m; 0 if it needs none */
    uint16_t traits;    /* bits that the target defines */
    uint16_t excludes;  /* it cannot issue beside an instruction with any of these traits */
} Usage;

typedef struct {
    Usage usage;
    int8_t stages[MAX_LISTED_OPERANDS]; /* half cycles after issue when a result is ready, or an input is needed */
} OpcodeTiming;

/* Cycles between two such stages. At least 1. */
static inline unsigned stage_latency(int ready, int needed) { return ready > needed ? (ready - needed + 1) / 2 : 1; }

/* A set of issue slots, a pipe, or a set of vector units. */
typedef struct {
    const char *name;
    uint16_t slots;
    uint8_t pipe;
} Unit;
/* Among a Unit's slots, the vector units follow the issue slots. */
enum { VECTOR_UNIT_SHIFT = 8 };

typedef struct {
    const char *const *cpus;     /* ended by NULL; "*" stands for all that no core names */
    const Unit *units;           /* ended by a NULL name */
    const OpcodeTiming *timings; /* by opcode; empty for the generic ones */
    uint32_t traits;             /* bits that the target defines */

    /* ---- Timing ---- */
    uint8_t issue_slots;
    uint8_t absent_slots;        /* a bit for each number that the slots skip */
    uint8_t memory_slots;        /* loads and stores that may issue in one cycle */
    uint8_t taken_branch_cycles; /* that it loses */
    bool has_beats;              /* a vector instruction holds its pipe for several cycles */
    uint8_t store_shadow;        /* a vector load loses a cycle this many instructions after a vector store; or 0 */
    bool chains_accesses;        /* a load of one cycle takes a second, unless a single access follows it */
    uint8_t bank_bytes;          /* of each of four banks of memory, of which each serves one load in a cycle; or 0 */
    uint8_t fetch_line_bytes;    /* a hot loop should cross no more of these lines than it must; or 0 */

    /* ---- Estimates in cycles, for code that has no instructions yet ---- */
    uint8_t load_latency, multiply_latency, float_latency;
    uint8_t beat_latency, beat_access_cycles; /* of a vector operation and of a vector access, if there are beats */
    uint8_t spill_cycles;                     /* of one more value than there are registers */
    uint8_t save_cycles;                      /* of saving and restoring one of the caller's registers */
    uint8_t loop_entry_cycles;                /* of starting a hardware loop, beyond its instructions */
    uint8_t loop_end_cycles;                  /* of ending a trip, on a machine that emulates hardware loops */
    uint8_t exit_cycles;                      /* of a test that leaves a pipelined loop's prologue */

    /* ---- Costs of vector code, counted in scalar instructions ---- */
    uint8_t lane_delay; /* how long the scalar core waits for a lane; if 0, vectors always pay and the rest is unused */
    uint8_t vector_cost, shuffle_cost;         /* for each register */
    uint8_t short_load_cost, short_store_cost; /* more, if it is not of whole registers */
    uint8_t masked_access_cost;                /* more, under a mask */
    uint8_t masked_lane_cost;                  /* of one lane of such an access, in scalars */

    /* ---- Tuning ---- */
    uint8_t function_align, loop_align;
    float plain_jump_weight;    /* what falling into a block saves, if that is a whole jump and not just a taken one */
    uint8_t least_trips_to_pad; /* an inner loop of a nest is aligned only if it makes this many; 0 aligns all */
    uint8_t inline_copy_limit;  /* the most loads or stores that replace a call of memcpy or memset */
    uint8_t speculation_limit;  /* the most instructions worth running in vain to save a branch */
    uint8_t loop_speculation_limit; /* the same in an innermost loop */
    uint8_t least_base_sharers;     /* addresses that repay a register for their base, where speed counts */
    uint8_t most_loop_copies;       /* of a short loop that ends in a branch, laid end to end */
    uint8_t most_unrolling, most_long_unrolling; /* of a kernel, unless a hint asks; and of a long one */
    float growth_price;           /* the share of a loop's cycles that must be saved for each share by which it grows */
    float copy_price;             /* the cycles that a copy of one instruction must save in each call of the function */
    uint32_t modulo_steps;        /* the modulo scheduler's budget for a loop */
    bool fuses_products;          /* one instruction for a floating product and a sum is no slower than two */
    bool chains_products;         /* the same holds for one that rounds twice */
    bool polishes_scalars;        /* the order of scalar code matters in ways that a list schedule does not see */
    bool pipelines_tuples;        /* there are registers enough to overlap trips that hold tuples of vectors */
    bool versions_nested_vectors; /* an inner vector loop of a nest is long enough to repay a test for overlap */
    bool shares_crowded_pointers; /* short of registers, a stream is better indexed from another than spilled */
    bool folds_shared_sums; /* a load adds two registers itself even if the sum is made anyway, to issue beside it */
} Core;

/* A bit for each issue slot. */
static inline unsigned all_slots(const Core *core) {
    return ((1u << (core->issue_slots + __builtin_popcount(core->absent_slots))) - 1) & ~core->absent_slots;
}

#endif
