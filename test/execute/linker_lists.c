// Empty variables mark the ends of a list that the linker gathers, so they must take no room in it.
// RUN: %run %s --levels 0:0,2:2
// RUN: %run %s --via-assembly
#include "program.h"

#define LISTED __attribute__((section("commands")))

LISTED int first[0] = {};
LISTED int one = 11;
LISTED int two = 22;
LISTED int end[0] = {};
extern int __stop_commands[];

// Elsewhere each still has an address of its own.
int empty[0] = {}, also_empty[0] = {};

static int *hidden(int *volatile pointer) { return pointer; }

int main(void) {
    int *list = hidden(first);
    return hidden(end) - list != 2 || list[0] != 11 || list[1] != 22 || hidden(end) != hidden(__stop_commands) ||
           hidden(empty) == hidden(also_empty);
}
