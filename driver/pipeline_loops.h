/* driver/pipeline_loops.h: the one pass that takes turns between three folders: it pipelines, checks and selects. */
#ifndef LINDY_DRIVER_PIPELINE_LOOPS_H
#define LINDY_DRIVER_PIPELINE_LOOPS_H

#include "ir/ir.h"

void pipeline_loops(Function *function);

#endif
