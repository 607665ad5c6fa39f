/* runtime/environment.h: the rounding mode and the sticky flags, where the hardware's own instructions keep them.
 *
 * That is USR on Hexagon, and FPSCR under Arm's hard-float ABI. The other Arm archive must run with no FPU, so it
 * rounds to nearest and drops the flags. Raising a flag never traps. */
#ifndef RUNTIME_ENVIRONMENT_H
#define RUNTIME_ENVIRONMENT_H

#include "runtime/abi.h"

enum { MODE_SHIFT = 22, MODE_MASK = 3 << MODE_SHIFT };

#ifdef __hexagon__
typedef enum { TO_NEAREST, TOWARDS_ZERO, DOWNWARDS, UPWARDS, TIES_AWAY } Rounding;
enum { INVALID = 2, DIVIDE_BY_ZERO = 4, OVERFLOW = 8, UNDERFLOW = 16, INEXACT = 32 };
#define READ_STATUS "%0 = usr"
#define WRITE_STATUS "usr = %0"
#else
typedef enum { TO_NEAREST, UPWARDS, DOWNWARDS, TOWARDS_ZERO, TIES_AWAY } Rounding;
enum { INVALID = 1, DIVIDE_BY_ZERO = 2, OVERFLOW = 4, UNDERFLOW = 8, INEXACT = 16 };
#define READ_STATUS "vmrs %0, fpscr"
#define WRITE_STATUS "vmsr fpscr, %0"
#endif

#if defined(__hexagon__) || defined(__ARM_PCS_VFP)
FOLDED uint32_t read_status(void) {
    uint32_t status;
    __asm__ volatile(READ_STATUS : "=r"(status));
    return status;
}

/* A write stalls the pipeline, and the flags are mostly set already. */
FOLDED void raise_flags(uint32_t flags) {
    uint32_t status = read_status();
    if (flags & ~status) __asm__ volatile(WRITE_STATUS : : "r"(status | flags));
}
#else
FOLDED uint32_t read_status(void) { return INEXACT; }
FOLDED void raise_flags(uint32_t flags) { (void)flags; }
#endif

/* Never TIES_AWAY, which the hardware lacks. */
FOLDED Rounding rounding_mode(void) { return (read_status() & MODE_MASK) >> MODE_SHIFT; }

/* The usual state, in which a result of normal size is rounded to nearest and has no flag left to raise. */
FOLDED bool is_environment_settled(void) { return (read_status() & (MODE_MASK | INEXACT)) == INEXACT; }

#endif
