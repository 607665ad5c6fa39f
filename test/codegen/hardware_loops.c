// Counted loops get the loop hardware, and other loops do not.
// RUN: %clang_hexagon -O1 %s | %hexagon | FileCheck %s --check-prefixes=CHECK,HEXAGON
// RUN: %clang_thumb -O1 %s | %thumb -enable-pipeliner=false | FileCheck %s --check-prefixes=CHECK,THUMB
// RUN: %clang_thumb -O1 %s | %thumb -force-loop-fallback \
// RUN:   | FileCheck %s --check-prefix=FALLBACK --implicit-check-not='{{[[:space:]](dls|wls|le)[[:space:]]}}'

// CHECK-LABEL: fixed_count:
// HEXAGON: loop0([[BODY:[.A-Za-z0-9_]+]],#{{[0-9]+}})
// HEXAGON: [[BODY]]:
// HEXAGON: :endloop0
// THUMB: dls lr,
// THUMB: le lr,
// FALLBACK-LABEL: fixed_count:
// FALLBACK: subs{{(.w)?}} lr, {{(lr, )?}}#1
// FALLBACK-NEXT: bne
void fixed_count(int *values) {
    for (int at = 0; at < 100; at++) values[at] += 3;
}

// CHECK-LABEL: count_may_be_zero:
// HEXAGON: loop0({{.*}},r{{[0-9]+}})
// HEXAGON: :endloop0
// THUMB: wls lr, {{[a-z0-9]+}}, [[EXIT:[.A-Za-z0-9_]+]]
// THUMB: le lr,
// THUMB: [[EXIT]]:
// FALLBACK-LABEL: count_may_be_zero:
// FALLBACK: subs{{(.w)?}} lr, {{(lr, )?}}#1
// FALLBACK-NEXT: bne
void count_may_be_zero(int *values, unsigned count) {
    while (count--) *values++ += 3;
}

// CHECK-LABEL: nest:
// HEXAGON: loop1(
// HEXAGON: loop0(
// HEXAGON: :endloop0
// HEXAGON: :endloop1
// THUMB: dls lr,
// THUMB: le lr,
// THUMB-NOT: le lr,
void nest(int rows[][50]) {
    for (int row = 0; row < 40; row++)
        for (int column = 0; column < 30; column++) rows[row][column] += row;
}

void visit(int value);

// A callee may use the loop registers.
// CHECK-LABEL: with_call:
// CHECK-NOT: {{loop[01]|le lr}}
void with_call(void) {
    for (int at = 0; at < 100; at++) visit(at);
}

struct Node {
    struct Node *next;
};

// CHECK-LABEL: pointer_chase:
// CHECK-NOT: {{loop[01]|le lr}}
struct Node *pointer_chase(struct Node *node) {
    while (node->next) node = node->next;
    return node;
}
