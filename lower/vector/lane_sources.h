/* lower/vector/lane_sources.h: follows a lane back through shuffles, insertions and extractions. */
#ifndef LINDY_LOWER_VECTOR_LANE_SOURCES_H
#define LINDY_LOWER_VECTOR_LANE_SOURCES_H

#include "ir/ir.h"

/* A lane of a vector that is computed, not put together; or a scalar; or, with no value, anything. */
typedef struct {
    Reg value;
    uint32_t lane;
} Source;

/* The lane of a constant vector is a scalar constant, which this may add to the function. */
Source source_of_lane(const Function *function, Reg reg, uint32_t lane);

#endif
