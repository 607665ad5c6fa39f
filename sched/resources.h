/* sched/resources.h: a reservation table of issue slots and pipes, straight or modulo an interval. */
#ifndef LINDY_SCHED_RESOURCES_H
#define LINDY_SCHED_RESOURCES_H

#include "machine/target.h"

typedef struct {
    bool is_used;
    uint8_t pipes;
    uint16_t slot_sets; /* bit m is set if the cycle's instructions can be given just the slots in mask m */
    uint16_t unit_sets; /* the same for the vector units */
    uint16_t traits, excludes;
} Cycle;

typedef struct {
    const Function *function;
    uint32_t period; /* 0 for a straight table, whose cycles start at 0 */
    VECTOR(Cycle) cycles;
} Reservations;

/* Books an instruction at a cycle if it fits there. */
bool reserve(Reservations *table, Usage usage, int32_t cycle);

/* Books it in a periodic table at the first cycle where it fits, going up (1) or down (-1) from `cycle`. Returns how many
 * cycles it passed over, which is `most_tries` if it fits in none of them. */
uint32_t reserve_nearest(Reservations *table, Usage usage, int32_t cycle, int32_t direction, uint32_t most_tries);

/* Whether every issue slot is taken in a cycle of a straight table. */
bool has_no_slot(const Reservations *table, uint32_t cycle);

/* Whether `load` loses a cycle if it comes Core.store_shadow instructions, and as many cycles, after `store`. */
static inline bool falls_in_shadow(const Insn *store, const Insn *load) {
    return store->info->lane_span && load->info->lane_span && insn_is(store, WRITES_MEMORY) &&
           insn_is(load, READS_MEMORY);
}

/* On a core that chains accesses: whether `next` waits a cycle for the second of `load`. */
static inline bool ends_chain(const Function *function, const Insn *load, const Insn *next) {
    if (!insn_is(load, READS_MEMORY) || timing_of(function, load->op)->usage.cycles != 1) return false;
    return !insn_accesses_memory(next) || timing_of(function, next->op)->usage.cycles > 2;
}

#endif
