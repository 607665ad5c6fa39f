// A path that needs no frame builds none, and values that live on keep their registers across a local callee.
// RUN: %run --cases %s --levels 1:2,2:2,s:2 --variant= --variant=-enable-ipra=false
// RUN: %clang_thumb -O2 %s -o %t.ll && %thumb %t.ll -o - | FileCheck %s --check-prefixes=CHECK,THUMB
// RUN: %clang_hexagon -O2 %s | %hexagon | FileCheck %s --check-prefixes=CHECK,HEXAGON
// RUN: %thumb -enable-ipra=false %t.ll -o - | FileCheck %s --check-prefix=UNKNOWN
#include "cases.h"

#define APART __attribute__((noinline))

typedef struct {
    uint32_t used, room, items[64];
} Buffer;

// CHECK-LABEL: append:
// CHECK-NOT: {{push|allocframe}}
// THUMB: {{bx[a-z]*[[:space:]]+lr}}
// HEXAGON: jumpr{{.*}} r31
// CHECK: {{push|allocframe}}
APART uint32_t append(Buffer *buffer, uint32_t item) {
    if (__builtin_expect(buffer->used == buffer->room, 0)) {
        record(item);
        record_bytes(buffer->items, buffer->used * sizeof item);
        buffer->room += 3;
        record(buffer->room ^ item);
    }
    buffer->items[buffer->used] = item;
    return buffer->used++;
}

CASE(rare_growth) {
    Buffer buffer = {0};
    for (int at = 0; at < opaque(20); at++) record(append(&buffer, random_word()));
}

// The early way out must not touch the locals, nor the arguments that lie on the stack.
APART int walk(int depth, int a, int b, int c, int d, int e, int f) {
    if (depth <= 0) return f - e;
    volatile int locals[4] = {a, b, c, d};
    return walk(depth - 1, f, a, b, c, d, e) * 3 + locals[depth & 3];
}

CASE(early_way_out) {
    for (int depth = -1; depth < opaque(6); depth++) record(walk(depth, 1, 2, 3, 4, 5, opaque(9)));
}

APART static uint32_t scramble(uint32_t x) { return x * 8 + (x >> 3); }

// THUMB-LABEL: around_local:
// THUMB-NOT: r{{[5-9]}}
// THUMB: .size around_local
// UNKNOWN-LABEL: around_local:
// UNKNOWN: push {r4, r5
APART uint32_t around_local(uint32_t x, uint32_t y, uint32_t z) { return (scramble(x) ^ y) - z; }

// The linker may replace this one, so nothing is known of it.
APART __attribute__((weak)) uint32_t replaceable(uint32_t x) { return x + 1; }

// THUMB-LABEL: around_weak:
// THUMB: push {r4, r5
APART uint32_t around_weak(uint32_t x, uint32_t y, uint32_t z) { return (replaceable(x) ^ y) - z; }

APART static uint32_t divide(uint64_t x, uint32_t y) { return x / (y | 1) + scramble(y); }
APART static float scale(float x) { return x * 3; }

CASE(local_callees) {
    uint32_t a = random_word(), b = random_word(), c = random_word();
    float x = (float)(a & 255), y = (float)(b & 255);
    record(around_local(a, b, c) + around_weak(a, b, c));
    record(divide((uint64_t)a << 20, b) * c + a - b);
    record_real(scale(x) + y + scale(y) * x);
}
