/* The helpers that Hexagon v67 workloads call. clang compiles them, so they cost every back end the same. */
#include "workload.h"

#define DIVISION(S, U, mode, clz)                                                                                      \
    static inline U divide_##mode(U n, U d, U *rest) {                                                                 \
        U q = 0;                                                                                                       \
        if (d && n >= d) {                                                                                             \
            int steps = clz(d) - clz(n);                                                                               \
            for (d <<= steps; steps >= 0; steps--, d >>= 1) {                                                          \
                q = q << 1 | (n >= d);                                                                                 \
                n -= n >= d ? d : 0;                                                                                   \
            }                                                                                                          \
        }                                                                                                              \
        *rest = n;                                                                                                     \
        return q;                                                                                                      \
    }                                                                                                                  \
    U __hexagon_udiv##mode(U n, U d) {                                                                                 \
        U r;                                                                                                           \
        return divide_##mode(n, d, &r);                                                                                \
    }                                                                                                                  \
    U __hexagon_umod##mode(U n, U d) {                                                                                 \
        U r;                                                                                                           \
        divide_##mode(n, d, &r);                                                                                       \
        return r;                                                                                                      \
    }                                                                                                                  \
    S __hexagon_div##mode(S n, S d) {                                                                                  \
        U r, q = divide_##mode(n < 0 ? -(U)n : n, d < 0 ? -(U)d : d, &r);                                              \
        return (n ^ d) < 0 ? -q : q;                                                                                   \
    }                                                                                                                  \
    S __hexagon_mod##mode(S n, S d) {                                                                                  \
        U r;                                                                                                           \
        divide_##mode(n < 0 ? -(U)n : n, d < 0 ? -(U)d : d, &r);                                                       \
        return n < 0 ? -r : r;                                                                                         \
    }
DIVISION(int32_t, uint32_t, si3, __builtin_clz)
DIVISION(int64_t, uint64_t, di3, __builtin_clzll)

void *__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes(void *d, const void *s, size_t n) {
    if (((uintptr_t)d | (uintptr_t)s) & 7) return memcpy(d, s, n);
    typedef uint64_t __attribute__((may_alias)) Pair;
    for (size_t i = 0; i < n / 8; i++) ((Pair *)d)[i] = ((const Pair *)s)[i];
    return d;
}

typedef union {
    double value;
    uint64_t bits;
} Double;
#define HIDDEN_BIT (1ull << 52)

static uint64_t significand(Double x, int *exponent) {
    uint64_t m = x.bits & (HIDDEN_BIT - 1);
    *exponent = x.bits >> 52 & 0x7ff;
    if (*exponent) return m | HIDDEN_BIT;
    int shift = __builtin_clzll(m) - 11;
    *exponent = 1 - shift;
    return m << shift;
}

/* Rounds to nearest, ties to even. */
double __hexagon_divdf3(double a, double b) {
    const uint64_t sign_bit = 1ull << 63, infinity = 0x7ffull << 52;
    Double x = {a}, y = {b};
    uint64_t sign = (x.bits ^ y.bits) & sign_bit, ax = x.bits & ~sign_bit, ay = y.bits & ~sign_bit;
    if (ax > infinity || ay > infinity || (ax == ay && (ax == 0 || ax == infinity))) return __builtin_nan("");
    if (ax == infinity || ay == 0) return (Double){.bits = sign | infinity}.value;
    if (ax == 0 || ay == infinity) return (Double){.bits = sign}.value;
    int ex, ey;
    uint64_t n = significand(x, &ex), d = significand(y, &ey), q = 0;
    int e = ex - ey + 1023;
    if (n < d) n <<= 1, e--;
    for (int i = 0; i < 55; i++, n <<= 1) { /* 53 bits and two more */
        q = q << 1 | (n >= d);
        n -= n >= d ? d : 0;
    }
    q |= n != 0;
    if (e >= 0x7ff) return (Double){.bits = sign | infinity}.value;
    for (; e < 1; e++) q = q >> 1 | (q & 1);
    q = (q + 1 + (q >> 2 & 1)) >> 2;
    return (Double){.bits = sign | (((uint64_t)(e - 1) << 52) + q)}.value;
}

double __hexagon_fast_divdf3(double a, double b) { return __hexagon_divdf3(a, b); }
double __hexagon_adddf3(double a, double b) { return a + b; }
double __hexagon_subdf3(double a, double b) { return a - b; }
double __hexagon_muldf3(double a, double b) { return a * b; }
float __hexagon_divsf3(float a, float b) { return a / b; }

/* Register save and restore routines: r17:16 lies at fp-8, r19:18 at fp-16, and so on. */
__asm__(".text\n"
        ".macro pairs op, last\n"
        "  .if \\last >= 27\n \\op r27:26, -48\n .endif\n"
        "  .if \\last >= 25\n \\op r25:24, -40\n .endif\n"
        "  .if \\last >= 23\n \\op r23:22, -32\n .endif\n"
        "  .if \\last >= 21\n \\op r21:20, -24\n .endif\n"
        "  .if \\last >= 19\n \\op r19:18, -16\n .endif\n"
        ".endm\n"
        ".macro save pair, offset\n memd(fp+#\\offset) = \\pair\n.endm\n"
        ".macro load pair, offset\n \\pair = memd(fp+#\\offset)\n.endm\n"
        ".macro entry name\n .globl \\name\n .type \\name, @function\n\\name:\n.endm\n"
        ".irp last, 17, 19, 21, 23, 25, 27\n"
        "  entry __save_r16_through_r\\last\n"
        "  pairs save, \\last\n { memd(fp+#-8) = r17:16; jumpr lr }\n"
        "  entry __restore_r16_through_r\\last\\()_and_deallocframe\n"
        "  pairs load, \\last\n { r17:16 = memd(fp+#-8); dealloc_return }\n"
        "  entry __restore_r16_through_r\\last\\()_and_deallocframe_before_tailcall\n"
        "  pairs load, \\last\n { r17:16 = memd(fp+#-8); deallocframe; jumpr lr }\n"
        ".endr\n");
