// One instruction does the work of several.
// RUN: %clang_hexagon -O1 %s | %hexagon | FileCheck %s --check-prefixes=CHECK,HEXAGON
// RUN: %clang_thumb -O1 %s | %thumb | FileCheck %s --check-prefixes=CHECK,THUMB

// CHECK-LABEL: post_increment:
// HEXAGON: = memh(r{{[0-9]+}}++#2)
// HEXAGON: memw(r{{[0-9]+}}++#4) =
// THUMB: ldrsh {{[a-z0-9]+}}, [{{[a-z0-9]+}}], #2
// THUMB: str {{[a-z0-9]+}}, [{{[a-z0-9]+}}], #4
void post_increment(int *to, const short *from, int count) {
    for (int at = 0; at < count; at++) to[at] = from[at];
}

// CHECK-LABEL: multiply_accumulate:
// HEXAGON: {{\+= mpyi\(|add\(r[0-9]+,mpyi\(}}
// THUMB: mla
int multiply_accumulate(int sum, int a, int b) { return sum + a * b; }

// CHECK-LABEL: wide_multiply_accumulate:
// HEXAGON: r1:0 += mpy(
// THUMB: smlal r0, r1,
long long wide_multiply_accumulate(long long sum, int a, int b) { return sum + (long long)a * b; }

// CHECK-LABEL: predicated_store:
// HEXAGON: [[PREDICATE:p[0-3]]] = cmp.gt(
// HEXAGON-NOT: }
// HEXAGON: if ({{!?}}[[PREDICATE]].new) memw(
// THUMB: cmp
// THUMB-NEXT: it [[CONDITION:gt|lt]]
// THUMB-NEXT: str[[CONDITION]]
void predicated_store(int *to, int a, int b) {
    if (a > b) *to = a;
}

// CHECK-LABEL: new_value_store:
// HEXAGON: [[SUM:r[0-9]+]] = add(
// HEXAGON-NOT: }
// HEXAGON: memw({{.*}}) = [[SUM]].new
void new_value_store(int *to, int a, int b) { *to = a + b; }
