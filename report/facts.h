/* report/facts.h: what follows from a loop's record, and the words for it that all the printers share.
 *
 * Texts live in the arena, and are not yet escaped. */
#ifndef LINDY_REPORT_FACTS_H
#define LINDY_REPORT_FACTS_H

#include "ir/loop_record.h"
#include "support/bits.h"

static inline bool is_explained(const LoopRecord *loop) { return loop->interval > 0; }
static inline uint32_t lower_bound(const LoopRecord *loop) { return MAX(loop->resource_bound, loop->recurrence_bound); }
static inline bool is_at_lower_bound(const LoopRecord *loop) { return loop->interval <= (float)lower_bound(loop); }
static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

/* The loops that are not removed. */
LoopRecordVector reported_loops(Arena *arena, LoopRecordVector loops);

/* With up to three decimals, and a point in every locale. */
const char *figure_text(Arena *arena, float figure);

/* "file:line:column", or LLVM's "<unknown>:0:0". */
const char *location_text(Arena *arena, SourceLocation location);

/* Where an instruction of the loop comes from: a line, with the file if that is not the loop's; or "". */
const char *line_text(Arena *arena, const LoopRecord *loop, SourceLocation location);

const char *loop_counts_text(Arena *arena, uint32_t final_loops, uint32_t source_loops);

/* A line of source up to its newline, with spaces for its tabs. */
const char *untabbed_line(Arena *arena, const char *text);

/* Binds `name` to each such line of a text, which may be NULL. */
#define EACH_SOURCE_LINE(name, arena, text)                                                                            \
    for (const char *name##_rest = (text), *name; name##_rest && (name = untabbed_line(arena, name##_rest));           \
         name##_rest = strchr(name##_rest, '\n'), name##_rest = name##_rest ? name##_rest + 1 : NULL)

const char *kernel_title(Arena *arena, const LoopRecord *loop);

/* One word, or NULL for LIMIT_UNKNOWN. */
const char *limit_name(LimitKind limit);

/* An instruction on one line, with single spaces. */
const char *instruction_text(Arena *arena, const char *assembly);

typedef struct {
    const char *label, *text;
} Fact;

typedef VECTOR(Fact) FactVector;

/* All that a reader is told of a loop but its tables, its warnings and the advice. */
FactVector loop_facts(Arena *arena, const LoopRecord *loop);

#endif
