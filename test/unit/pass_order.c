/* On each target, no two passes or phases share a name, and each stated order holds and has its reason. */
#include "driver/passes.h"
#include "targets/targets.h"

#include <stdio.h>

static bool comes_before(const Target *target, const char *name, const Pass *later) {
    EACH_STRETCH (stretch)
        EACH_PASS (pass, stretch, target) {
            if (pass == later) return false;
            if (!strcmp(pass->name, name)) return true;
        }
    return false;
}

static bool is_phase(const char *name) {
    EACH_STRETCH (stretch)
        if (!strcmp(stretch->phase, name)) return true;
    return false;
}

static const char *fault_of(const Target *target, const Pass *pass) {
    if (comes_before(target, pass->name, pass) || is_phase(pass->name)) return "its name is taken";
    if (pass->after && !comes_before(target, pass->after, pass))
        return "the pass that it follows does not come earlier";
    return pass->after && !*pass->because ? "its order has no reason" : NULL;
}

int main(void) {
    unsigned points = 0, faults = 0;
    EACH_STRETCH (stretch) {
        points += stretch->is_targets ? 1u << stretch->point : 0;
        for (const Target *const *target = all_targets; *target; target++)
            EACH_PASS (pass, stretch, *target)
                if (fault_of(*target, pass))
                    faults++, printf("%s on %s: %s\n", pass->name, (*target)->name, fault_of(*target, pass));
    }
    if (points != low_mask(POINT_COUNT)) faults++, puts("a point is missing or repeated");
    return faults != 0;
}
