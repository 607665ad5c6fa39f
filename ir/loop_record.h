/* ir/loop_record.h: what the input asks of a loop, and each decision that the passes take on it.
 *
 * Remarks and the loop report only print these records. A record and all that it points to live as long as the
 * module. A text that does not apply is NULL. Cycles are modelled. The parts marked "explained" are filled in
 * only under CodeOptions.explains_loops, which never changes the code. */
#ifndef LINDY_IR_LOOP_RECORD_H
#define LINDY_IR_LOOP_RECORD_H

#include "support/vector.h"

#include <stdbool.h>

typedef struct {
    bool no_pipelining, no_jamming, no_unrolling, no_runtime_unrolling, no_hoisting, no_versions;
    bool only_forced; /* no transform but those that other hints ask for */
    bool may_unroll, unrolls_fully;
    bool must_progress;      /* it may not go on for ever without an effect */
    bool has_met_vectoriser; /* it is clang's vector loop, or the scalar one that clang keeps beside it */
    bool no_vectors, wants_vectors, no_distribution;
    uint32_t interval, unroll_count, vector_width; /* 0 if not asked for */
} LoopHints;

typedef enum {
    COUNT_NONE,     /* no formula gives it: the loop searches, or chases pointers */
    COUNT_UNPROVED, /* there is a formula, but it may not hold or may not fit the counter */
    COUNT_RUN_TIME,
    COUNT_CONSTANT,
} CountKind;

/* A test before a loop may choose between two versions, each with its record. */
typedef enum { VERSION_ONLY, VERSION_APART, VERSION_OVERLAPPING } LoopVersion;
/* The likely trips of a loop that all but never runs. Estimates then count its size, and not its time. */
#define SELDOM_TRIPS 0.01f

/* One iteration takes `demand` cycles of a kind of unit, of which the machine has `capacity`. */
typedef struct {
    const char *name;
    uint32_t demand, capacity;
} UnitUse;

typedef struct {
    const char *name;
    uint32_t peak, available;
} RegisterUse;

/* An instruction of a recurrence. The next one, or after the last the first, waits `latency` cycles for it,
 * `distance` iterations later. */
typedef struct {
    const char *text;
    SourceLocation location;
    uint32_t latency, distance;
    bool is_through_memory;
    const char *access; /* how `text` ends: the object that it loads or stores, if that has a name */
} ChainLink;

/* An instruction of the final loop. */
typedef struct {
    const char *text; /* as assembly */
    SourceLocation location;
    uint32_t cycle, unit; /* when in the kernel it issues, and an index into `unit_names` */
    uint32_t stage;
} KernelEntry;

typedef enum {
    LIMIT_UNKNOWN, /* the loop has several blocks, or a call */
    LIMIT_RESOURCE,
    LIMIT_RECURRENCE,
    LIMIT_REGISTERS, /* these three leave the loop above both bounds */
    LIMIT_TRIPS,
    LIMIT_SCHEDULE,
} LimitKind;

/* A change to the source, and the interval that the scheduler reached when it was tried. */
typedef struct {
    const char *text; /* a whole sentence, figures included, once the final code has been timed */
    uint32_t interval, present_interval;
} Advice;

typedef struct {
    const char *function;
    const char *header; /* the name of its first block in the input, or "" */
    SourceLocation start, end;
    const char *folder;      /* that the name of its file starts from, if that is not absolute */
    const char *source_text; /* the first lines of it, if a report is asked for and the file can be read */
    uint32_t origin;         /* from 1: which of its function's loops in the input it was made of */
    uint32_t unit;           /* among merged reports, the number of its own */
    uint32_t input_step;     /* of the counter that ends that one, or 0 */
    LoopHints hints;
    uint32_t depth, block_count; /* 1 for an outermost loop; blocks are counted after if-conversion */
    bool is_innermost, has_call; /* calls of library routines count */
    bool is_removed;             /* it never repeats, and nothing more is said of it */

    LoopVersion version;
    uint32_t rolled_copies;            /* how many the input had, if it has been rolled up */
    uint32_t copies;                   /* if over 1, a trip does the work of so many of the source's */
    bool is_remainder;                 /* it runs what such a loop leaves over, or lies in one that does */
    bool is_interchanged;              /* it has changed places with the loop that was around it, or inside it */
    uint32_t early_loads;              /* of the next trip, which each trip makes at its end */
    float likely_trips;                /* a better guess than the usual one, or 0 */
    float measured_trips;              /* of the input's loop, by a profile; or 0 */
    float plain_cycles, copied_cycles; /* the estimates that decided on the copies, for one run of the loop */
    const char *why_not_copied;
    uint32_t lanes;                     /* if Lindy has vectorised it: how many trips of the source's it runs at once */
    bool masks_last_trip;               /* and it does, as it may have fewer; it always has one */
    bool lies_in_lanes;                 /* a loop around it is such a one */
    bool is_fallback;                   /* it is the scalar loop beside such a one */
    float scalar_cycles, vector_cycles; /* the estimates that decided on that, for one run of the loop */
    const char *why_not_vectorised;
    const char *faster_with; /* flags that would give its floats the vector unit's own instructions */
    const char *part;        /* what it does of a loop that the vectoriser has divided */
    CountKind count_kind;
    uint32_t trips;                  /* the constant count; or else what is expected, if the loop is counted */
    const char *form;                /* the instruction that starts the hardware loop, such as "loop0" or "wls" */
    const char *why_no_form;         /* set if `form` is not */
    bool is_tail_masked;             /* the hardware masks its last trip */
    const char *why_not_tail_masked; /* why a counted loop that masks its last trip does so for itself */
    const char *uncounted_form;      /* a cheaper branch back that needs no count, such as "le" */

    uint32_t stages, unrolling;    /* both 1 for a plain loop; the kernel holds `unrolling` iterations */
    uint32_t scheduled_interval;   /* of the pipeliner's schedule; 0 if the loop is plain */
    const char *why_not_pipelined; /* set if `stages` is 1 */
    VECTOR(const char *) warnings; /* each is a hint that could not be met, and why */

    /* Explained, for a loop of one block with no call; 0 and empty otherwise. Figures are for one iteration. */
    uint32_t resource_bound, recurrence_bound; /* of the selected instructions, before any spill or copy is added */
    float interval;                            /* of the final code, in the scheduler's terms: issue and stalls */
    float cycles;                              /* the same, less what the core gains by pairing short instructions */
    LimitKind limit, hindrance; /* the second is the pipeliner's own note of what held it above the bounds */
    const char *limit_text;     /* a phrase that names the unit, or says what else holds the loop up */
    VECTOR(UnitUse) units;
    VECTOR(RegisterUse) registers;
    uint32_t spills;         /* loads and stores of spill slots in the whole kernel */
    VECTOR(ChainLink) chain; /* the longest recurrence */
    VECTOR(const char *) unit_names;
    VECTOR(KernelEntry) kernel; /* in order */
    uint32_t kernel_cycles;
    VECTOR(Advice) advice;
    bool is_held_by_hint; /* an unrolled kernel would have a shorter interval */

    /* Explained, for any loop. */
    float weight;     /* a guess at its cycles in one call of its function, without those of inner loops */
    bool has_vectors; /* in the final code */
    uint32_t branch,
        branch_count; /* from 1: the last of its function's conditional jumps that is its own, and how many there are */

    uint32_t position; /* from 1: loops of one function lie in this order, going by their branches back */
} LoopRecord;

typedef VECTOR(LoopRecord *) LoopRecordVector;

#endif
