// Repeated code is kept once: as a leaf that is called, as a thunk that ends in a call, as a shared end, and as a twin.
// RUN: %run --cases %s --levels z:2 --variant= --variant=-function-sections
// RUN: %run --cases %s --levels 2:2 --variant=-enable-machine-outliner=always --via-assembly
// RUN: %clang_thumb -Oz %s -o %t.thumb.ll && %thumb %t.thumb.ll -o - | FileCheck %s
// RUN: %clang_hexagon -Oz %s -o %t.hexagon.ll && %hexagon %t.hexagon.ll -o - | FileCheck %s
// RUN: %thumb -enable-machine-outliner=never %t.thumb.ll -o - | FileCheck %s --check-prefix=NONE
// RUN: %clang_thumb -Os %s | %thumb | FileCheck %s --check-prefix=NONE
// NONE-NOT: OUTLINED_FUNCTION
// RUN: %thumb %t.thumb.ll -o - | FileCheck %s --check-prefix=ONCE
// ONCE: {{^}}OUTLINED_FUNCTION_0:
// ONCE: {{^[[:space:]]+(bx|b|b.w|pop|pop.w)[[:space:]]}}
// ONCE-NOT: {{^[[:space:]]+[a-z]}}
// ONCE: .size OUTLINED_FUNCTION_0
// RUN: %thumb %t.thumb.ll -o /dev/null -stack-usage-file=- | FileCheck %s --check-prefix=STACK
// STACK: :third [[BYTES:[1-9][0-9]*]] static
// STACK-NEXT: :twin_of_third [[BYTES]] static
#include "cases.h"

#define APART __attribute__((noinline))

volatile uint32_t ports[8];

#define STIR()                                                                                                         \
    (ports[0] = ports[1] * 5 + 3, ports[2] = ports[3] ^ 77, ports[4] = ports[0] >> 3, ports[1] = ports[2] + ports[4])

APART static uint32_t mix(uint32_t a, uint32_t b, uint32_t c, uint32_t d) { return ports[5] += a * b + c * d; }

#define USER(name, n)                                                                                                  \
    APART uint32_t name(uint32_t x) {                                                                                  \
        record(x + n);                                                                                                 \
        STIR();                                                                                                        \
        record(mix(ports[0] + 1, ports[1] + 2, ports[2] + 3, ports[3] + 4) + n);                                       \
        ports[3] = x * n;                                                                                              \
        return (ports[6] += ports[1] * ports[2] + ports[3] * ports[4]) ^ x;                                            \
    }

// CHECK-LABEL: first:
// CHECK: OUTLINED_FUNCTION_
USER(first, 3)
USER(second, 19)
USER(third, 101)

// CHECK-LABEL: twin_of_third:
// CHECK-NOT: OUTLINED_FUNCTION_
// CHECK: {{(b|b.w|jump)[[:space:]]+}}.Lthird$local
USER(twin_of_third, 101)

// Its section may lie out of reach of the others.
// CHECK-LABEL: placed:
// CHECK-NOT: OUTLINED_FUNCTION_
// CHECK: .size placed
__attribute__((section(".text.placed"))) USER(placed, 7)

    // A leaf has its return address in a register.
    APART void leaf(void) {
    STIR(), ports[7]++;
}

CASE(shared_code) {
    uint32_t (*const users[])(uint32_t) = {first, second, third, twin_of_third, placed};
    for (int at = 0; at < opaque(10); at++) record(users[at % 5](random_word())), leaf();
    record_bytes(ports, sizeof ports);
}

CASE(twins_keep_their_addresses) { record(opaque_pointer(third) == opaque_pointer(twin_of_third)); }
