// At every instruction, prologues and epilogues included, gdb unwinds to main and shows no wrong value.
// flags: -g
// RUN: rm -rf %t
// RUN: %run %s --lane mve --levels 2:2 --keep %t/fast
// RUN: %debugger %t/fast -ex 'set $values = 1' -x %S/Inputs/walk.py | FileCheck %s --check-prefixes=CHECK,VALUES --implicit-check-not=WRONG
// RUN: %run %s --lane thumb-soft --levels 1:0 --variant=-frame-pointer=all --keep %t/plain
// RUN: %debugger %t/plain -ex 'set $values = 1' -x %S/Inputs/walk.py | FileCheck %s --check-prefixes=CHECK,VALUES --implicit-check-not=WRONG
// RUN: %run %s --lane thumb --levels z:2 --keep %t/small
// RUN: %debugger %t/small -ex 'set $values = 1' -x %S/Inputs/walk.py | FileCheck %s --implicit-check-not=WRONG
// CHECK: {{[0-9][0-9][0-9]+}} steps; seen:
// VALUES-SAME: tag1 tag2 tag3 tag4 tag5 tag6 tag7 tag8 tag9 tag10 tag11 tag12 tag13 tag14 tag20
#include "program.h"

#include <stdarg.h>

#define APART __attribute__((noinline))

typedef struct {
    int tag8, tag9;
} Pair;

static volatile int thousand = 1000, sink;

APART void finished(void) { sink = 0; }

APART int leaf(int tag1, long long tag2, float tag3, double tag4) {
    sink = (int)tag3;
    sink = (int)(tag2 >> 33) + (int)tag4;
    return tag1 + thousand;
}

static inline int inlined(int tag5) {
    int tag6 = tag5 + 1001;
    sink = tag5;
    sink = leaf(tag6 - 5, 8589934592002, 2003, 7004);
    return tag6 + tag5;
}

APART void variadic(int tag7, ...) {
    va_list list;
    va_start(list, tag7);
    Pair pair = {va_arg(list, int), va_arg(list, int)};
    va_end(list);
    sink = tag7;
    sink = inlined(pair.tag8 - 3);
    sink = pair.tag9;
}

APART void dynamic(int length, short tag10) {
    volatile char buffer[length];
    buffer[0] = 1;
    for (int tag11 = 11; tag11 < 3 * thousand; tag11 += thousand) variadic(tag11 - 4, tag10 - 2, 5009);
    sink = buffer[0];
}

#define FEW(each) each(a) each(b) each(c) each(d) each(e) each(f) each(g) each(h) each(i) each(j)
#define LOAD(name)                                                                                                     \
    struct {                                                                                                           \
        int tag20;                                                                                                     \
    } name = {thousand * __COUNTER__ + 20};
#define STORE(name) sink = name.tag20;

APART void crowded(int first, int second, int third, int tag12, int tag13) {
    FEW(LOAD)
    int tag14 = first > second ? tag12 + 2 : tag13 + 1;
    dynamic(third, (short)(tag14 - 4));
    FEW(STORE)
    sink = tag13 + tag14;
}

int main(void) {
    crowded(thousand, 2, thousand, thousand + 12, 4013);
    finished();
    return 0;
}
