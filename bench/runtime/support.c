/* The functions of workload.h and program.h. Weak, so that a program may bring its own. */
#include "program.h"

WEAK uint32_t rnd(void) {
    static uint32_t x = 2463534242u;
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
    return x;
}

WEAK int opaque(int n) { return n; }

WEAK uint32_t hash_bytes(uint32_t h, const void *p, size_t n) {
    for (const uint8_t *b = p; n; n--) h = (h ^ *b++) * 16777619u;
    return h;
}

WEAK void print_hex(uint32_t value) {
    char text[] = "0x00000000\n";
    for (int i = 9; i >= 2; i--, value >>= 4) text[i] = "0123456789abcdef"[value & 15];
    print_text(text);
}

/* A Hexagon program gets these from Lindy's run-time library. */
#if !defined(__hexagon__) || !defined(PROGRAM)
typedef uint32_t __attribute__((may_alias)) Word;

static void *copy_forward(void *dst, const void *src, size_t n) {
    uint8_t *d = dst;
    const uint8_t *s = src;
    if ((((uintptr_t)d | (uintptr_t)s) & 3) == 0)
        for (; n >= 4; n -= 4, d += 4, s += 4) *(Word *)d = *(const Word *)s;
    while (n--) *d++ = *s++;
    return dst;
}

WEAK void *memcpy(void *restrict dst, const void *restrict src, size_t n) { return copy_forward(dst, src, n); }

WEAK void *memmove(void *dst, const void *src, size_t n) {
    if ((uintptr_t)dst - (uintptr_t)src >= n) return copy_forward(dst, src, n);
    while (n--) ((uint8_t *)dst)[n] = ((const uint8_t *)src)[n];
    return dst;
}

WEAK void *memset(void *dst, int c, size_t n) {
    uint8_t *d = dst;
    if (((uintptr_t)d & 3) == 0)
        for (; n >= 4; n -= 4, d += 4) *(Word *)d = (uint8_t)c * 0x01010101u;
    while (n--) *d++ = (uint8_t)c;
    return dst;
}

WEAK int memcmp(const void *a, const void *b, size_t n) {
    for (const uint8_t *x = a, *y = b; n; n--, x++, y++)
        if (*x != *y) return *x - *y;
    return 0;
}

WEAK int bcmp(const void *a, const void *b, size_t n) { return memcmp(a, b, n); }
#endif

WEAK size_t strlen(const char *s) {
    size_t n = 0;
    while (s[n]) n++;
    return n;
}

/* clang turns a search for a zero word into this. */
WEAK size_t wcslen(const __WCHAR_TYPE__ *s) {
    size_t n = 0;
    while (s[n]) n++;
    return n;
}

#ifdef __arm__
#define AEABI_MEMORY(align)                                                                                            \
    WEAK void __aeabi_memcpy##align(void *d, const void *s, size_t n) { memcpy(d, s, n); }                             \
    WEAK void __aeabi_memmove##align(void *d, const void *s, size_t n) { memmove(d, s, n); }                           \
    WEAK void __aeabi_memset##align(void *d, size_t n, int c) { memset(d, c, n); }                                     \
    WEAK void __aeabi_memclr##align(void *d, size_t n) { memset(d, 0, n); }
AEABI_MEMORY()
AEABI_MEMORY(4)
AEABI_MEMORY(8)
WEAK void __aeabi_unwind_cpp_pr0(void) {}
WEAK void __aeabi_unwind_cpp_pr1(void) {}
#endif
