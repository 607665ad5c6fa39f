/* isel/lane_sources.h: follows a lane back through shuffles, insertions and extractions. */
#ifndef LINDY_ISEL_LANE_SOURCES_H
#define LINDY_ISEL_LANE_SOURCES_H

#include "ir/ir.h"

/* A lane of a vector that has a home; or a scalar; or, with no value, anything. */
typedef struct {
    Reg value;
    uint32_t lane;
} Source;

Source source_of_lane(const Function *function, Reg reg, uint32_t lane);

#endif
