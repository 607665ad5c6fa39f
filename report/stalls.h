/* report/stalls.h: why a modelled cycle issues nothing new. The meter, which is C++, includes this too. */
#ifndef LINDY_REPORT_STALLS_H
#define LINDY_REPORT_STALLS_H

typedef enum {
    STALL_INPUT,  /* an operand is not ready */
    STALL_UNIT,   /* the unit that it needs is busy */
    STALL_LONG,   /* the instruction takes several cycles */
    STALL_BRANCH, /* it was taken, or wrongly predicted */
    STALL_MEMORY, /* accesses are in each other's way */
    STALL_KINDS
} Stall;

#endif
