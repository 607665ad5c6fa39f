// A call in tail position is a jump, unless the callee may use the caller's frame.
// RUN: %clang_hexagon -O1 %s | %hexagon | FileCheck %s --check-prefixes=CHECK,HEXAGON
// RUN: %clang_thumb -O1 %s | %thumb | FileCheck %s --check-prefixes=CHECK,THUMB

int by_value(int value);
int by_address(int *value);

// CHECK-LABEL: direct:
// CHECK-NOT: {{allocframe|push}}
// HEXAGON: jump by_value
// THUMB: b{{(.w)?}} by_value
int direct(int value) { return by_value(value + 1); }

// CHECK-LABEL: through_pointer:
// CHECK-NOT: {{allocframe|push}}
// HEXAGON: jumpr r{{([0-9]|[12][0-9])$}}
// THUMB: bx r{{[0-9]+}}
int through_pointer(int value, int (*callee)(int)) { return callee(value); }

// CHECK-LABEL: lends_its_frame:
// HEXAGON: call by_address
// THUMB: bl by_address
int lends_its_frame(int value) { return by_address(&value); }
