// Switches whose cases lie behind the jump, or further ahead than one or two bytes can say.
// RUN: %cases %s
// RUN: %run --cases --via-assembly --lane thumb --levels 2:2 %s
// RUN: %clang_thumb -O2 %s | %thumb -O2 -o - | FileCheck %s
#include "cases.h"

#ifdef __thumb__
#define PAD(bytes) __asm__ volatile("b.w 1f\n.space " #bytes "\n1:")
#else
#define PAD(bytes) __asm__ volatile("")
#endif

#define MACHINE(name, padding)                                                                                         \
    KERNEL uint32_t name(const uint8_t *code) {                                                                        \
        for (uint32_t value = 1;;) switch (*code++) {                                                                  \
            case 0:                                                                                                    \
            case 6: continue;                                                                                          \
            case 1: value += opaque(3); break;                                                                         \
            case 2:                                                                                                    \
                PAD(padding);                                                                                          \
                value *= 7;                                                                                            \
                break;                                                                                                 \
            case 3:                                                                                                    \
                value ^= opaque(9);                                                                                    \
                PAD(padding);                                                                                          \
                break;                                                                                                 \
            case 4: record(value); break;                                                                              \
            case 5: value -= *code++; break;                                                                           \
            default: return value;                                                                                     \
            }                                                                                                          \
    }                                                                                                                  \
    CASE(name) { record(name(opaque_pointer((uint8_t[]){1, 0, 2, 6, 6, 3, 4, 5, 9, 2, 0, 1, 4, 3, 7}))); }

// CHECK-LABEL: near:
// CHECK: tbb
MACHINE(near, 2)
// CHECK-LABEL: far:
// CHECK: tbh
MACHINE(far, 600)
MACHINE(very_far, 140000)

/* Only the low byte of each is loaded. */
KERNEL int find_low_byte(const uint16_t *items, int count, int wanted) {
    for (int i = 0; i < count; i++)
        if (!((items[i] ^ wanted) & 255)) return i;
    return -1;
}
CASE(low_bytes) {
    static uint16_t items[] = {0x1234, 0x3412, 0xff80, 0x0001, 0x7700};
    for (int i = 0; i < COUNT(items); i++) record(find_low_byte(items, opaque(5), items[i] + 0x4500));
}
