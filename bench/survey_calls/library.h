/* More of a C library, for whole programs. It is the same on all three machines. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define ROUTINE __attribute__((weak))
ROUTINE char *strchr(const char *text, int wanted) {
    while (*text && *text != (char)wanted) text++;
    return *text == (char)wanted ? (char *)text : NULL;
}
ROUTINE void *memchr(const void *bytes, int wanted, size_t count) {
    for (const unsigned char *at = (const unsigned char *)bytes; count; count--, at++)
        if (*at == (unsigned char)wanted) return (void *)at;
    return NULL;
}
ROUTINE char *strpbrk(const char *text, const char *set) {
    while (*text && !strchr(set, *text)) text++;
    return *text ? (char *)text : NULL;
}
ROUTINE int strncmp(const char *first, const char *second, size_t count) {
    while (count && *first && *first == *second) first++, second++, count--;
    return count ? *first - *second : 0;
}
ROUTINE int strcmp(const char *first, const char *second) {
    while (*first && *first == *second) first++, second++;
    return *first - *second;
}
ROUTINE char *strncpy(char *to, const char *from, size_t count) {
    for (size_t at = 0; at < count; at++) to[at] = *from ? *from++ : 0;
    return to;
}
ROUTINE char *strcpy(char *to, const char *from) { return (char *)memcpy(to, from, strlen(from) + 1); }
ROUTINE char *strdup(const char *text) { return strcpy((char *)malloc(strlen(text) + 1), text); }
#ifdef __hexagon__
ROUTINE float ceilf(float value) { return (int)value + ((int)value < value); }
#endif

/* The programs name these on paths that the survey does not take. */
#ifndef NATIVE
__asm__(
    ".weak strtod, strtol, snprintf, sprintf, vsnprintf, strcoll, strspn, pow, floor, frexp, ldexp, localeconv, abort");
__asm__(".weak strtoul, sscanf, vfprintf, fputc, fwrite");
#endif
__asm__(".weak bz_internal_error");

#ifdef __cplusplus
#include <bits/functexcept.h>
#include <exception>
#include <new>

int isspace(int code) { return code == ' ' || code - 9u < 5; }
int isalpha(int code) { return (code | 32) - 97u < 26; }
int isdigit(int code) { return code - 48u < 10; }
void *operator new(size_t bytes) { return malloc(bytes); }
void *operator new[](size_t bytes) { return malloc(bytes); }
void *operator new(size_t bytes, const std::nothrow_t &) noexcept { return malloc(bytes); }
void operator delete(void *) noexcept {}
void operator delete[](void *) noexcept {}
void operator delete(void *, size_t) noexcept {}
void operator delete[](void *, size_t) noexcept {}
extern "C" void __cxa_pure_virtual() { __builtin_trap(); }
const std::nothrow_t std::nothrow{};
ROUTINE void std::terminate() noexcept { __builtin_trap(); }
ROUTINE void std::__throw_length_error(const char *) { __builtin_trap(); }
ROUTINE void std::__throw_bad_alloc() { __builtin_trap(); }
ROUTINE void std::__throw_bad_array_new_length() { __builtin_trap(); }
#endif
