// A caller puts each vector where va_arg reads it, and clang's own callee agrees.
// RUN: %run %s --lane hexagon --lane thumb --lane mve --lane thumb-soft --levels 0:0,2:2
// RUN: %run -D CALLERS %s --clang %s --lane hexagon --lane thumb --lane mve --levels 0:0,2:2
#include "program.h"

#include <stdarg.h>

#define TYPES(each)                                                                                                    \
    each(Chars4, char, 4) each(Shorts2, short, 2) each(Chars8, char, 8) each(Shorts4, short, 4) each(Ints2, int, 2)    \
        each(Floats2, float, 2) each(Ints4, int, 4) each(Floats4, float, 4)

#define DECLARE(Name, Lane, count)                                                                                     \
    typedef Lane Name __attribute__((vector_size(count * sizeof(Lane))));                                              \
    int take_##Name(int unused, ...);
TYPES(DECLARE)

#if defined(BY_CLANG) || !defined(CALLERS)
#define TAKE(Name, Lane, count)                                                                                        \
    KERNEL int take_##Name(int unused, ...) {                                                                          \
        va_list list;                                                                                                  \
        va_start(list, unused);                                                                                        \
        Name first = va_arg(list, Name);                                                                               \
        int wrong = va_arg(list, int) != 77;                                                                           \
        Name second = va_arg(list, Name);                                                                              \
        va_end(list);                                                                                                  \
        for (int at = 0; at < count; at++) wrong |= first[at] != at + 1 || second[at] != at + 1;                       \
        return wrong;                                                                                                  \
    }
TYPES(TAKE)
#endif

#ifndef BY_CLANG
#define TRY(Name, Lane, count)                                                                                         \
    Name of_##Name;                                                                                                    \
    for (int at = 0; at < count; at++) of_##Name[at] = (Lane)(at + 1);                                                 \
    wrong = wrong << 1 | take_##Name(0, of_##Name, 77, of_##Name);

int main(void) {
    int wrong = 0;
    TYPES(TRY)
    return wrong;
}
#endif
