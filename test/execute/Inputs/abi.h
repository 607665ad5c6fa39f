/* Calls across compilers. A test file is built twice, by the back end and by clang: one build holds the callers and
 * the other the callees. -DCLANG_CALLS gives the callers to clang. Types are named by single words. */
#ifndef ABI_H
#define ABI_H

#include "cases.h"

#if defined(BY_CLANG) == defined(CLANG_CALLS)
#define CALLER(...) __VA_ARGS__
#define CALLEE(...)
#else
#define CALLER(...)
#define CALLEE(...) __VA_ARGS__
#endif

/* FOR_TYPES(macro, separator, types...) gives macro(type, name) for each type, with the names x, xx, xxx and so on. */
#define FOR_TYPES(macro, separator, ...) RESCAN_32(FOR_TYPES_FROM(macro, separator, x, __VA_ARGS__))
#define FOR_TYPES_FROM(macro, separator, name, T, ...)                                                                 \
    macro(T, name) __VA_OPT__(separator() FOR_TYPES_AGAIN PARENTHESES(macro, separator, name##x, __VA_ARGS__))
#define FOR_TYPES_AGAIN() FOR_TYPES_FROM
#define PARENTHESES ()
#define RESCAN_32(...) RESCAN_8(RESCAN_8(RESCAN_8(RESCAN_8(__VA_ARGS__))))
#define RESCAN_8(...) RESCAN_2(RESCAN_2(RESCAN_2(RESCAN_2(__VA_ARGS__))))
#define RESCAN_2(...) RESCAN(RESCAN(__VA_ARGS__))
#define RESCAN(...) __VA_ARGS__
#define COMMA() ,
#define SEMICOLON() ;

#define DECLARE(T, name) T name
#define NAME(T, name) name
#define MAKE(T, name) T name = make_##T()
#define NOTE(T, name) note_##T(name)
#define MAKE_FIELD(T, name) value.name = make_##T()
#define NOTE_FIELD(T, name) note_##T(value.name)

/* Each type has a make_ function for a random value, and a note_ function that records one. */
#define HELPER __attribute__((unused)) static inline
#define SCALAR(T, Type, random, note)                                                                                  \
    typedef Type T;                                                                                                    \
    HELPER T make_##T(void) { return (T)(random); }                                                                    \
    HELPER void note_##T(T value) { note; }
#define STRUCT(T, attributes, ...)                                                                                     \
    typedef struct attributes {                                                                                        \
        FOR_TYPES(DECLARE, SEMICOLON, __VA_ARGS__);                                                                    \
    } T;                                                                                                               \
    HELPER T make_##T(void) {                                                                                          \
        T value;                                                                                                       \
        FOR_TYPES(MAKE_FIELD, SEMICOLON, __VA_ARGS__);                                                                 \
        return value;                                                                                                  \
    }                                                                                                                  \
    HELPER void note_##T(T value) { FOR_TYPES(NOTE_FIELD, SEMICOLON, __VA_ARGS__); }
#define ARRAY(T, Element, count)                                                                                       \
    typedef struct {                                                                                                   \
        Element elements[count];                                                                                       \
    } T;                                                                                                               \
    HELPER T make_##T(void) {                                                                                          \
        T value;                                                                                                       \
        for (int i = 0; i < count; i++) value.elements[i] = make_##Element();                                          \
        return value;                                                                                                  \
    }                                                                                                                  \
    HELPER void note_##T(T value) {                                                                                    \
        for (int i = 0; i < count; i++) note_##Element(value.elements[i]);                                             \
    }

SCALAR(Bool, _Bool, random_word() & 1, record(value))
SCALAR(S8, int8_t, random_word(), record(value))
SCALAR(U8, uint8_t, random_word(), record(value))
SCALAR(S16, int16_t, random_word(), record(value))
SCALAR(U16, uint16_t, random_word(), record(value))
SCALAR(Int, int32_t, random_word(), record(value))
SCALAR(Wide, int64_t, random_word() * 0x9e3779b97f4a7c15u, record(value))
SCALAR(Pointer, char *, (uintptr_t)random_word(), record((uintptr_t)value))
SCALAR(Float, float, (int32_t)random_word() * 0.25, record_real(value))
SCALAR(Double, double, (int32_t)random_word() * 0.1, record_real(value))

/* Calls a function of these types, directly and through a pointer. Each side records what it is given. */
#define SIGNATURE(name, Result, ...)                                                                                   \
    Result name(__VA_ARGS__);                                                                                          \
    CALLEE(Result name(FOR_TYPES(DECLARE, COMMA, __VA_ARGS__)) {                                                       \
        FOR_TYPES(NOTE, SEMICOLON, __VA_ARGS__);                                                                       \
        return make_##Result();                                                                                        \
    })                                                                                                                 \
    CALLER(CASE(name) {                                                                                                \
        Result (*volatile pointer)(__VA_ARGS__) = name;                                                                \
        FOR_TYPES(MAKE, SEMICOLON, __VA_ARGS__);                                                                       \
        note_##Result(name(FOR_TYPES(NAME, COMMA, __VA_ARGS__)));                                                      \
        note_##Result(pointer(FOR_TYPES(NAME, COMMA, __VA_ARGS__)));                                                   \
    })

#endif
