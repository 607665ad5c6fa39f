// The prologues and epilogues that llc calls to save space keep a caller's registers, arguments and result.
// RUN: %run --backend llc-22 --lane hexagon-v5 --levels s:2,z:2 %s

// -Oz calls every epilogue. -Os calls every prologue but the shortest, which two others fall into.
// RUN: %clang_hexagon -Oz %s | llc-22 -filetype=obj | llvm-nm-22 -u - | FileCheck %s --check-prefix=RESTORE
// RUN: %clang_hexagon -Os %s | llc-22 -filetype=obj | llvm-nm-22 -u - | FileCheck %s --check-prefix=SAVE
// RESTORE-COUNT-12: __restore_r16_through_r
// SAVE-COUNT-5: __save_r16_through_r
#include "program.h"

#define THROUGH_17 "r16", "r17"
#define THROUGH_19 THROUGH_17, "r18", "r19"
#define THROUGH_21 THROUGH_19, "r20", "r21"
#define THROUGH_23 THROUGH_21, "r22", "r23"
#define THROUGH_25 THROUGH_23, "r24", "r25"
#define THROUGH_27 THROUGH_25, "r26", "r27"
#define EACH_LAST(action) action(17) action(19) action(21) action(23) action(25) action(27)

#define SPOIL(last)                                                                                                    \
    __asm__ volatile(".irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27\n .if \\n <= " #last "\n r\\n = #-1\n"    \
                     ".endif\n .endr"                                                                                  \
                     :                                                                                                 \
                     :                                                                                                 \
                     : THROUGH_##last)

#define CALLEES(last)                                                                                                  \
    KERNEL int returns_##last(int a) {                                                                                 \
        SPOIL(last);                                                                                                   \
        return opaque(a) + 1;                                                                                          \
    }                                                                                                                  \
    KERNEL int jumps_##last(int a) {                                                                                   \
        SPOIL(last);                                                                                                   \
        return opaque(opaque(a) + 1);                                                                                  \
    }
EACH_LAST(CALLEES)

// Each register holds its own number during the call.
KERNEL int keeps_registers(int callee(int)) {
    int result, changed;
    __asm__ volatile(".irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27\n r\\n = #\\n\n .endr\n"
                     "r0 = #41\n callr %2\n r1 = #0\n"
                     ".irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27\n"
                     "r2 = add(r\\n, #-\\n)\n r1 = or(r1, r2)\n .endr\n"
                     "%0 = r0\n %1 = r1"
                     : "=r"(result), "=r"(changed)
                     : "r"(callee)
                     : "r0", "r1", "r2", "r31", "p0", "p1", "p2", "p3", THROUGH_27, "memory");
    return result == 42 && !changed;
}

#define CHECK_BOTH(last) failures += !keeps_registers(returns_##last) + !keeps_registers(jumps_##last);

int main(void) {
    int failures = 0;
    EACH_LAST(CHECK_BOTH)
    return failures;
}
