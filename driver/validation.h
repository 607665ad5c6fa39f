/* driver/validation.h: -validate: keeps each function as it was imported, names the pass at fault, and sums up. */
#ifndef LINDY_DRIVER_VALIDATION_H
#define LINDY_DRIVER_VALIDATION_H

#include "check/validate/validate.h"

typedef struct ValidationRecord {
    const Atlas *atlas;
    const Function *source;
    Verdict verdict;
} ValidationRecord;

typedef struct {
    const Atlas *atlas;
    uint32_t functions, validated;
    uint64_t blocks, blocks_run;
    Text details;
} ValidationSummary;

/* Just after import. */
void validation_begin(const ValidationSummary *summary, Function *function);
/* The pass. A difference is an internal error. */
void validate_function(Function *function);
void validation_add(ValidationSummary *summary, Arena *arena, const Function *function);
/* Lines for standard error. */
const char *validation_text(const ValidationSummary *summary, Arena *arena);

#endif
