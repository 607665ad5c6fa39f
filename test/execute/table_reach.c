// Jump tables whose cases lie beyond the reach of a byte and of a halfword, or before the table.
// RUN: %run --cases %s --lane thumb --levels 2:0,2:2,s:2
#include "cases.h"

#ifdef __thumb__
#define GAP(bytes) __asm__ volatile("b.w 1f\n.space " #bytes "\n1:")
#else
#define GAP(bytes)
#endif

#define DISPATCH(bytes)                                                                                                \
    static __attribute__((noinline)) int dispatch_##bytes(int state) {                                                 \
        for (int sum = 0;; state++) switch (opaque(state)) {                                                           \
            case 0:                                                                                                    \
                GAP(bytes);                                                                                            \
                sum += opaque(3);                                                                                      \
                break;                                                                                                 \
            case 1: continue;                                                                                          \
            case 2:                                                                                                    \
                GAP(bytes);                                                                                            \
                sum = opaque(sum) * 5;                                                                                 \
                break;                                                                                                 \
            case 3:                                                                                                    \
                GAP(bytes);                                                                                            \
                sum ^= opaque(0x12345678);                                                                             \
                break;                                                                                                 \
            case 4: continue;                                                                                          \
            case 6:                                                                                                    \
                GAP(bytes);                                                                                            \
                sum -= opaque(state);                                                                                  \
                break;                                                                                                 \
            default: return sum;                                                                                       \
            }                                                                                                          \
    }                                                                                                                  \
    CASE(gaps_of_##bytes) {                                                                                            \
        for (int state = -1; state < 8; state++) record(dispatch_##bytes(state));                                      \
    }
DISPATCH(2) DISPATCH(150) DISPATCH(400) DISPATCH(50000)
