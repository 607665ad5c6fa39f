// Each register-only intrinsic, on random and edge inputs, against clang's build of the same call.
// RUN: %python %S/Inputs/intrinsic_calls.py hexagon ours > %t.ours.ll
// RUN: %python %S/Inputs/intrinsic_calls.py hexagon theirs > %t.theirs.ll
// RUN: %run %t.ours.ll --clang %t.theirs.ll --clang %s --lane hexagon --levels 2:0,2:2 -DLEAST=800
// RUN: %python %S/Inputs/intrinsic_calls.py thumb ours > %t.ours.ll
// RUN: %python %S/Inputs/intrinsic_calls.py thumb theirs > %t.theirs.ll
// RUN: %run %t.ours.ll --clang %t.theirs.ll --clang %s --lane thumb --levels 2:0,2:2 -DLEAST=70
#include "program.h"

#ifndef LEAST
#define LEAST 1
#endif

typedef struct {
    const char *name;
    void (*call)(uint64_t *cells);
} Intrinsic;

extern const Intrinsic ours[], theirs[];

static uint32_t random_half(void) {
    static const uint32_t edges[] = {0, 1, 0xffffffff, 0x80000000, 0x7fffffff, 0x80008000, 0x7f807fff};
    uint32_t choice = rnd() % 16;
    return choice < COUNT(edges) ? edges[choice] : rnd() >> (choice == 15 ? 27 : 0);
}

static int agrees(int index) {
    for (int round = 0; round < 50; round++) {
        uint64_t mine[4], other[4];
        for (int at = 0; at < COUNT(mine); at++) other[at] = mine[at] = (uint64_t)random_half() << 32 | random_half();
        ours[index].call(mine);
        theirs[index].call(other);
        if (memcmp(mine, other, sizeof mine)) return 0;
    }
    return 1;
}

int main(void) {
    int count = 0, failures = 0;
    for (; ours[count].name; count++) {
        if (agrees(count)) continue;
        print_text(ours[count].name);
        print_text(" differs\n");
        failures++;
    }
    return failures || count < LEAST;
}
