// Where a 16-bit Thumb form fits, it is used: every instruction here is one halfword.
// RUN: %clang_thumb -O1 %s | %thumb -filetype=obj | llvm-objdump -d - \
// RUN:   | FileCheck %s --implicit-check-not='{{: [0-9a-f]{4} [0-9a-f]{4} }}'

// CHECK-LABEL: <arithmetic>:
// CHECK: adds
// CHECK: eors
// CHECK: bx lr
int arithmetic(int a, int b, int c) { return (a + b) ^ c; }

// CHECK-LABEL: <accesses>:
// CHECK: ldr
// CHECK: lsls
// CHECK: strh
void accesses(short *to, const int *from) { to[3] = (short)(from[2] << 3); }

// CHECK-LABEL: <constant>:
// CHECK: movs
int constant(void) { return 200; }
