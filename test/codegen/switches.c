// Dense cases go through a table. Sparse ones go through a tree, which starts in the middle.
// RUN: %clang_hexagon -O1 %s | %hexagon | FileCheck %s --check-prefixes=CHECK,HEXAGON
// RUN: %clang_thumb -O1 %s | %thumb | FileCheck %s --check-prefixes=CHECK,THUMB
// RUN: %clang_hexagon -O1 -fno-jump-tables %s | %hexagon | FileCheck %s --check-prefix=FORBIDDEN
// RUN: %clang_thumb -O1 -fno-jump-tables %s | %thumb | FileCheck %s --check-prefix=FORBIDDEN

// FORBIDDEN-LABEL: dense:
// FORBIDDEN-NOT: {{\.(word|long|short|byte).*\.L}}

#define CASE(value)                                                                                                    \
    case value: {                                                                                                      \
        void on_##value(void);                                                                                         \
        on_##value();                                                                                                  \
        break;                                                                                                         \
    }

// CHECK-LABEL: dense:
// HEXAGON: jumpr r{{([0-9]|[12][0-9])$}}
// THUMB: {{tb[bh]|(mov|ldr|ldr.w)[[:space:]]+pc,|bx[[:space:]]+r[0-9]+}}
// CHECK-COUNT-8: {{\.(word|long|short|byte).*\.L}}
void dense(int value) {
    switch (value) { CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) }
}

// CHECK-LABEL: sparse:
// CHECK-NOT: {{cmp|\.word|\.long}}
// HEXAGON: cmp.gt{{u?}}(r0,#{{[0-9][0-9][0-9]}})
// THUMB: cmp{{(.w)?}} r0, #{{[0-9][0-9][0-9]$}}
// CHECK-NOT: {{\.word|\.long}}
void sparse(int value) {
    switch (value) { CASE(1) CASE(40) CASE(80) CASE(160) CASE(200) CASE(240) CASE(4000) CASE(8000) CASE(16000) }
}
