/* Zones of memory with an inaccessible page on each side, under QEMU and natively. */
#ifndef LOOP_ZONES_H
#define LOOP_ZONES_H

#include "table.h"

enum { ZONE_COUNT = MAX_POINTERS, ZONE_BYTES = 1 << 16 /* one of Hexagon's pages */ };

void guard_zones(void);
char *zone_start(int zone);

#endif
