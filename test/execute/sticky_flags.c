// An intrinsic sets its sticky flag just where the source runs it.
// RUN: %run %s --lane hexagon --lane mve --levels 1:2,2:2 --variant= --variant=-force-pipeliner
#include "program.h"

#include "Inputs/pick.h"

#ifdef __arm__
#include <arm_mve.h>
#define SATURATED_SUM __builtin_arm_qadd
#else
#define SATURATED_SUM __builtin_HEXAGON_A2_addsat
#endif

static inline void clear(void) {
    unsigned word;
    __asm__ volatile(PICK("movs %0, #0\nmsr apsr_nzcvq, %0", "%0 = usr\n%0 = clrbit(%0, #0)\nusr = %0", "")
                     : "=&r"(word));
}

static inline int is_set(void) {
    unsigned word;
    __asm__ volatile(PICK("mrs %0, apsr", "%0 = usr", "") : "=r"(word));
    return word >> PICK(27, 0, 0) & 1;
}

static volatile int big = INT32_MAX, off, sink;

KERNEL int skipped(int first, int second, int is_on) { return is_on ? SATURATED_SUM(first, second) : first; }

KERNEL int skipped_in_loop(const int *terms, int count, int first, int is_on) {
    int sum = 0;
    for (int at = 0; at < count; at++) sum ^= terms[at] + (is_on & terms[at] ? SATURATED_SUM(first, first) : 0);
    return sum;
}

// The sum waits for nothing, but stays between the two reads of the flag.
KERNEL int sets_in_place(int value) {
    clear();
    int before = is_set();
    sink = SATURATED_SUM(value, value);
    return !before && is_set();
}

// The old sum is read last, so the new one would save a register by coming after the flag is read.
KERNEL int sets_on_its_trip(const int *terms, int *seen, int count, int sum) {
    for (int at = 0; at < count; at++) {
        int old = sum;
        sum = SATURATED_SUM(sum, terms[at]);
        seen[at] = (int)((unsigned)is_set() + (unsigned)old);
    }
    return sum;
}

#ifdef __arm__
enum { VECTOR_FLAG = 1 << 27 };

// Only the first lane is on, and it does not saturate.
KERNEL int saturates_under(mve_pred16_t mask, int32x4_t lanes) {
    __builtin_arm_set_fpscr(__builtin_arm_get_fpscr() & ~VECTOR_FLAG);
    sink = vaddvq(vqaddq_m(lanes, lanes, lanes, mask));
    return !!(__builtin_arm_get_fpscr() & VECTOR_FLAG);
}

// clang turns this branch into a select.
KERNEL int32x4_t skipped_lanes(int32x4_t lanes, int is_on) { return is_on ? vqaddq(lanes, lanes) : lanes; }
#endif

int main(void) {
    static const int terms[9] = {1, 2, 3};
    clear();
    sink = skipped(big, big, off);
    sink = skipped_in_loop(terms, opaque(9), big, off);
    if (is_set()) return 1;
#ifdef __arm__
    int32x4_t lanes = {1, big, big, big};
    sink = vaddvq(skipped_lanes(lanes, off));
    if (__builtin_arm_get_fpscr() & VECTOR_FLAG) return 4;
    if (saturates_under(opaque(0xf), lanes) || !saturates_under(opaque(0xf0), lanes)) return 2;
#endif
    int seen[2];
    clear();
    sink = sets_on_its_trip(terms, seen, opaque(2), big - 1);
    if (seen[0] != big - 1 || (unsigned)seen[1] != (unsigned)big + 1) return 5;
    return sets_in_place(big) ? 0 : 3;
}
