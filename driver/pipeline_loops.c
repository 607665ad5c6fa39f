#include "driver/pipeline_loops.h"

#include "check/pipeline.h"
#include "isel/passes.h"
#include "sched/modulo/pipeliner.h"

void pipeline_loops(Function *function) {
    if (!function->loops.count) return;
    Pipeliner pipeliner = pipeliner_start(function);
    for (Expansion expansion; pipeliner_next(&pipeliner, &expansion);) {
        check_pipeline(function, &expansion);
        select_added(function, expansion.generic);
    }
}
