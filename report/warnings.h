/* report/warnings.h: which warnings are shown, and which are errors, by clang's flags and clang's names. */
#ifndef LINDY_REPORT_WARNINGS_H
#define LINDY_REPORT_WARNINGS_H

#include "ir/module.h"

typedef enum { PROMOTED_WITH_ALL, PROMOTED_ALWAYS, PROMOTED_NEVER } Promotion;

/* A zeroed one shows every warning, as a warning. */
typedef struct {
    bool silences_all, promotes_all;
    bool is_off[WARNING_KIND_COUNT];
    Promotion promotions[WARNING_KIND_COUNT];
} WarningPolicy;

typedef enum { SEVERITY_NONE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

/* Takes what follows -W in a flag. Returns false if that is about no warning of Lindy's. */
bool warning_policy_apply(WarningPolicy *policy, const char *flag);
Severity warning_severity(const WarningPolicy *policy, WarningKind kind);
const char *warning_name(WarningKind kind);

#endif
