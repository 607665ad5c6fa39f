// A pipelined loop starts its first load ahead of the kernel and ends its last store after it. A plain one does not.
// RUN: %clang_hexagon -O1 %s | %hexagon | FileCheck %s --check-prefix=HEXAGON
// RUN: %clang_thumb -O1 %s | %thumb -force-pipeliner | FileCheck %s --check-prefix=THUMB
// RUN: %clang_hexagon -O1 %s | %hexagon -enable-pipeliner=false \
// RUN:   | FileCheck %s --check-prefix=HEXAGON-PLAIN --implicit-check-not=memh --implicit-check-not=memw
// RUN: %clang_thumb -O1 %s | %thumb -enable-pipeliner=false \
// RUN:   | FileCheck %s --check-prefix=THUMB-PLAIN --implicit-check-not=ldrsh --implicit-check-not=str

// Hexagon needs no prologue here: the store waits for the predicate that the loop sets.
// HEXAGON: p3 = sp{{[123]}}loop0(
// HEXAGON: if (p3) memw(
// HEXAGON: :endloop0
// HEXAGON: memw(

// THUMB: ldrsh
// THUMB: ldrsh
// THUMB: le lr,
// THUMB: str

// HEXAGON-PLAIN: loop0(
// HEXAGON-PLAIN: memh(
// HEXAGON-PLAIN: memw(
// HEXAGON-PLAIN: :endloop0

// THUMB-PLAIN: dls lr,
// THUMB-PLAIN: ldrsh
// THUMB-PLAIN: str
// THUMB-PLAIN: le lr,
void cube(int *restrict to, const short *restrict from) {
    for (int at = 0; at < 100; at++) to[at] = from[at] * from[at] * from[at];
}
