#include "report/warnings.h"

static const char *const names[WARNING_KIND_COUNT] = {[WARNING_FRAME_SIZE] = "frame-larger-than",
                                                      [WARNING_CALL] = "attribute-warning",
                                                      [WARNING_HINT] = "pass-failed",
                                                      [WARNING_ASSEMBLY] = "inline-asm",
                                                      [WARNING_IGNORED] = "ignored-attributes",
                                                      [WARNING_STALE_PROFILE] = "profile-instr-out-of-date"};

const char *warning_name(WarningKind kind) { return names[kind]; }

static bool take_prefix(const char **text, const char *prefix) {
    bool has_it = !strncmp(*text, prefix, strlen(prefix));
    if (has_it) *text += strlen(prefix);
    return has_it;
}

/* GCC ends the name of a warning that takes a number with '='. */
static bool is_named(WarningKind kind, const char *name) {
    return !strcmp(name, "everything") || (take_prefix(&name, names[kind]) && (!*name || !strcmp(name, "=")));
}

bool warning_policy_apply(WarningPolicy *policy, const char *flag) {
    bool is_negated = take_prefix(&flag, "no-"), is_known = !strcmp(flag, "error");
    if (is_known) policy->promotes_all = !is_negated;
    bool is_about_errors = take_prefix(&flag, "error=");
    for (WarningKind kind = 0; kind < WARNING_KIND_COUNT; kind++) {
        if (!is_named(kind, flag)) continue;
        is_known = true;
        if (is_about_errors) policy->promotions[kind] = is_negated ? PROMOTED_NEVER : PROMOTED_ALWAYS;
        if (!is_about_errors || !is_negated) policy->is_off[kind] = is_negated;
    }
    return is_known;
}

Severity warning_severity(const WarningPolicy *policy, WarningKind kind) {
    if (policy->silences_all || policy->is_off[kind]) return SEVERITY_NONE;
    Promotion promotion = policy->promotions[kind];
    return promotion == PROMOTED_ALWAYS || (promotion == PROMOTED_WITH_ALL && policy->promotes_all) ? SEVERITY_ERROR
                                                                                                    : SEVERITY_WARNING;
}
