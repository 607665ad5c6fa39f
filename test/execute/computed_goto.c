// Labels as values: in a table, as differences, and merged by phis.
// RUN: %cases %s
#include "cases.h"

KERNEL static uint32_t interpret(const uint8_t *code) {
    static const void *const handlers[] = {&&stop, &&add, &&twice, &&swap, &&mix};
    uint32_t first = 1, second = 2;
    goto *handlers[*code++];
add:
    first += second;
    goto *handlers[*code++];
twice:
    second *= 2;
    goto *handlers[*code++];
swap:
    first ^= second, second ^= first, first ^= second;
    goto *handlers[*code++];
mix:
    first = first * 31 + 7;
    goto *handlers[*code++];
stop:
    return first - second;
}

CASE(table) {
    uint8_t code[40] = {0};
    for (int at = 0; at < COUNT(code) - 1; at++) code[at] = 1 + random_word() % 4;
    for (int at = 0; at < COUNT(code); at++) record(interpret(code + at));
}

KERNEL static int by_difference(int which) {
    static const int offsets[] = {&&one - &&one, &&two - &&one, &&three - &&one};
    goto *(&&one + offsets[which]);
one:
    which += 10;
two:
    which *= 3;
three:
    return which;
}

CASE(differences) {
    for (int which = 0; which < 3; which++) record(by_difference(opaque(which)));
}
