// A loop's variables are stepped after their last readers, so that no copy is needed.
// RUN: %run --cases %s --levels 1:2,2:2,s:2
// RUN: %clang_m4 -O2 %s | %m4 | FileCheck %s
#include "cases.h"

#define APART __attribute__((noinline))

// CHECK-LABEL: calculate:
// CHECK: tbb
// CHECK-NOT: mov {{r[0-9]+}}, r{{[0-9]+}}
// CHECK: .size calculate
APART void calculate(const uint8_t *code, uint32_t *top, int fuel) {
    while (fuel-- > 0) switch (*code++) {
        case 0: *top++ = *code++; break;
        case 1: top[-2] += top[-1], top--; break;
        case 2: *top = top[-1], top++; break;
        case 3: top[-1] ^= *code++ << 9; break;
        case 4: top[-2] *= top[-1] | 1, top--; break;
        case 5: top[-1] = ~top[-1]; break;
        default: return;
        }
}

CASE(interpreter) {
    uint8_t code[100];
    uint32_t stack[128];
    fill_random(stack, sizeof stack);
    for (int at = 0; at < 100; at++) code[at] = at == 70 ? 9 : random_word() % 6;
    for (int fuel = -1; fuel < 50; fuel += 7) calculate(code, stack + 64, fuel), record_bytes(stack, sizeof stack);
}

// The old and the new value both leave the loop.
APART int last_before(const int8_t *bytes, int count, int *after) {
    int at = 0;
    for (; at < count; at++) {
        *after = at + 1;
        if (bytes[at] < -100) break;
        if (bytes[at] > 100) record(at);
    }
    return at;
}

CASE(early_exit) {
    int8_t bytes[64];
    fill_random(bytes, sizeof bytes);
    for (int start = 0, after = 0; start < 64; start += 3)
        record(last_before(bytes + start, 64 - start, &after)), record(after);
}
