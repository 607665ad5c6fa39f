/* report/remarks.h: the loop records as LLVM's optimisation remarks, and their warnings, printed in memory.
 *
 * Requires: CodeOptions.explains_loops for the pipeliner's analysis, or else most of it is left out.
 * Ensures:  the result is valid UTF-8 with no control but the ends of lines. Removed loops are left out. */
#ifndef LINDY_REPORT_REMARKS_H
#define LINDY_REPORT_REMARKS_H

#include "report/llvm_bridge.h"
#include "report/warnings.h"

typedef enum { REMARKS_OF_VECTORISER, REMARKS_OF_HARDWARE_LOOPS, REMARKS_OF_PIPELINER, REMARK_PASS_COUNT } RemarkPass;

typedef struct {
    bool has[REMARK_PASS_COUNT];
} RemarkPassSet;

/* The passes in whose names a POSIX extended expression finds a match. Returns NULL, or what is wrong with it. */
const char *remark_passes_matching(Arena *arena, const char *pattern, RemarkPassSet *passes);
const char *remark_pass_name(RemarkPass pass);

typedef struct {
    const LoopRecord *loop;
    RemarkPass pass;
    RemarkKind kind;
    const char *name;
    bool is_also_missed; /* an analysis to LLVM, but users look for it among the missed */
    VECTOR(RemarkArgument) arguments;
} Remark;

typedef VECTOR(Remark) RemarkVector;

/* Each result lives in the arena. */
RemarkVector remarks_of_loop(Arena *arena, const LoopRecord *loop);

typedef struct {
    Text text;
    bool has_errors;
} Messages;

/* The warnings that the policy lets through, and the remarks of the passes that are `shown` for their kind, a line each. */
Messages remarks_as_messages(Arena *arena, const Module *module, const WarningPolicy *policy,
                             const RemarkPassSet shown[REMARK_KIND_COUNT]);

Text remarks_as_yaml(Arena *arena, LoopRecordVector loops, RemarkPassSet passes);

#endif
