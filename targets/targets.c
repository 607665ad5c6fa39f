#include "targets/targets.h"

#define TARGET(name) extern const Target name##_target;
#include "targets/enabled.def"
#undef TARGET

const Target *const all_targets[] = {
#define TARGET(name) &name##_target,
#include "targets/enabled.def"
#undef TARGET
    NULL};

static bool architecture_matches(const char *pattern, const char *triple) {
    size_t length = strcspn(pattern, "*");
    return !strncmp(pattern, triple, length) && (pattern[length] || strcspn(triple, "-") == length);
}

const Target *target_find(const char *triple) {
    for (const Target *const *target = all_targets; *target; target++)
        for (const char *const *pattern = (*target)->architectures; *pattern; pattern++)
            if (architecture_matches(*pattern, triple)) return *target;
    return NULL;
}
