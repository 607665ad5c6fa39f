/* inspect/meter/log.h: the memory that the meter counts in, which lindy-profile shares with it.
 *
 * So the counts can be watched as they grow, and are whole however the emulator ends. Little of it is ever touched. */
#ifndef LINDY_INSPECT_METER_LOG_H
#define LINDY_INSPECT_METER_LOG_H

#include "report/stalls.h"

#include <stdint.h>

enum { LOG_ROOM = 1 << 20 };

/* Addresses are those of the program's file. */
typedef struct {
    uint64_t count, cycles, stalls[STALL_KINDS];
    uint32_t address;
} LoggedSite;

/* Control has gone elsewhere than to the next instruction. */
typedef struct {
    uint32_t from, to;
    uint64_t count;
} LoggedEdge;

/* A function as one path of calls reaches it, after its parent. The first is the root. A path holds no function twice. */
typedef struct {
    uint32_t parent, function;
    uint64_t calls, cycles;
} LoggedCall;

typedef struct {
    uint32_t start, end;
    uint32_t is_chosen; /* if any is, only it and its callees are timed */
    uint32_t is_handler;
} LoggedFunction;

enum { METER_RUNS, METER_AT_LIMIT, METER_IS_FULL, METER_MISALIGNED, METER_CANNOT_DECODE };

typedef struct {
    /* From lindy-profile. Code outside the functions has the number after the last. */
    uint64_t limit;
    uint32_t function_count, has_chosen, code_start;
    int32_t launch_error;
    /* From the meter. */
    uint64_t executed; /* timed or not */
    uint64_t changes;  /* of the translated block that runs */
    uint32_t latest;   /* where that starts, or where the meter ended the run */
    uint32_t state, site_count, edge_count, call_count;
    LoggedFunction functions[LOG_ROOM]; /* by address */
    LoggedSite sites[LOG_ROOM];
    LoggedEdge edges[LOG_ROOM];
    LoggedCall calls[LOG_ROOM];
} MeterLog;

#endif
