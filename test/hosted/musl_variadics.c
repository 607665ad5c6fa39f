// Under hexagon-linux-musl variable arguments use registers too. Each side is compiled by Lindy and by clang.
// DEFINE: %{side} = CALLER
// DEFINE: %{check} = %clang_hexagon --target=hexagon-linux-musl -fno-pic -O2 -D%{side} %s | %lindy -filetype=obj -o %t.o && \
// DEFINE:     %link_hexagon -DOTHER -D%{side} -I%root/bench/runtime %s %t.o -o %t && %qemu_hexagon %t
// RUN: %{check}
// REDEFINE: %{side} = CALLEE
// RUN: %{check}
// No named argument skips r5 here: llc's own callers and callees disagree on that.
#include "program.h"
#include <stdarg.h>

typedef struct {
    int values[5];
} Large;

int64_t after_one(const char *kinds, ...), after_two(int unused, const char *kinds, ...);
int64_t after_many(int64_t a, int64_t b, int64_t c, int d, const char *kinds, ...);

#if defined(CALLEE) != defined(OTHER)
KERNEL static int64_t digits(const char *kinds, va_list given) {
    va_list list;
    va_copy(list, given);
    int64_t sum = 0;
    for (; *kinds; kinds++)
        sum = 10 * sum + (*kinds == 'i'   ? va_arg(list, int)
                          : *kinds == 'l' ? va_arg(list, int64_t)
                          : *kinds == 'd' ? (int)va_arg(list, double)
                                          : va_arg(list, Large).values[4]);
    return sum;
}

#define BODY(extra)                                                                                                    \
    {                                                                                                                  \
        va_list list;                                                                                                  \
        va_start(list, kinds);                                                                                         \
        return digits(kinds, list) + (extra);                                                                          \
    }
int64_t after_one(const char *kinds, ...) BODY(0) int64_t after_two(int unused, const char *kinds, ...)
    BODY(unused) int64_t after_many(int64_t a, int64_t b, int64_t c, int d, const char *kinds, ...) BODY(a + b + c + d)
#else
int main(void) {
    Large large = {{0, 0, 0, 0, 9}};
    if (after_one("iiiiiii", 1, 2, 3, 4, 5, 6, 7) != 1234567) return 1;
    if (after_one("lildis", 1LL, 2, 3LL, 4.0, 5, large) != 123459) return 2;
    if (after_two(0, "isliid", 1, large, 2LL, 3, 4, 5.0) != 192345) return 3;
    return after_many(1, 2, 3, 4, "ild", 5, 6LL, 7.0) == 577 ? 0 : 4;
}
#endif
