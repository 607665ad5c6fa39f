// Variadic calls, and va_lists handed from one compiler's code to the other's.
// RUN: %cases %s --clang %s %all_abis
// RUN: %cases %s --clang %s %all_abis -DCLANG_CALLS
#include "Inputs/abi.h"
#include <stdarg.h>

ARRAY(Bytes3, U8, 3)
ARRAY(Words3, Int, 3)
ARRAY(Words20, Int, 20)
STRUCT(Padded, , U8, Wide)
STRUCT(Floats2, , Float, Float)

#define NOTE_NEXT(T, name) note_##T(va_arg(list, T))
#define UNWRAP(...) __VA_ARGS__

// `fixed` declares the named parameters, of which `last` is the last, and `values` gives their arguments.
#define VARIADIC(name, Result, fixed, values, ...)                                                                     \
    Result name(UNWRAP fixed, ...);                                                                                    \
    CALLEE(Result name(UNWRAP fixed, ...) {                                                                            \
        va_list list;                                                                                                  \
        va_start(list, last);                                                                                          \
        record_real(last);                                                                                             \
        FOR_TYPES(NOTE_NEXT, SEMICOLON, __VA_ARGS__);                                                                  \
        va_end(list);                                                                                                  \
        return make_##Result();                                                                                        \
    })                                                                                                                 \
    CALLER(CASE(name) {                                                                                                \
        FOR_TYPES(MAKE, SEMICOLON, __VA_ARGS__);                                                                       \
        note_##Result(name(UNWRAP values, FOR_TYPES(NAME, COMMA, __VA_ARGS__)));                                       \
    })
#define UNUSED(T, name) __attribute__((unused)) T name

VARIADIC(words, Int, (int last), (1), Int, Int, Pointer, Int, Int, Int, Int, Int, Int)
VARIADIC(pairs, Wide, (int last), (2), Wide, Int, Wide, Wide, Int, Int, Wide)
VARIADIC(doubles, Double, (int last), (3), Double, Double, Int, Double, Double)
VARIADIC(after_two, Float, (UNUSED(int, a), int last), (0, 4), Int, Double, Int)
VARIADIC(after_three, Int, (UNUSED(int, a), UNUSED(int, b), int last), (0, 0, 5), Wide, Int)
VARIADIC(after_double, Double, (UNUSED(float, a), double last), (1.5f, 6.5), Int, Double)
VARIADIC(after_stack, Int, (UNUSED(Wide, a), UNUSED(Wide, b), UNUSED(Wide, c), int last), (0, 0, 0, 7), Double, Int,
         Wide)

// On Hexagon clang passes Floats2 as an i64 but has va_arg align it to 4, so it only works at a multiple of 8.
VARIADIC(structs, Words3, (int last), (8), Bytes3, Words3, Padded, Floats2, Int, Words20, Padded)
VARIADIC(aggregate_result, Floats2, (int last), (9), Floats2, Words20, Int)

void note_list(const char *format, va_list list);
void note_twice(const char *format, ...);

CALLER(void note_list(const char *format, va_list list) {
    for (; *format; format++) {
        if (*format == 'i') record(va_arg(list, int));
        else if (*format == 'w') record(va_arg(list, int64_t));
        else record_real(va_arg(list, double));
    }
})

CALLEE(void note_twice(const char *format, ...) {
    va_list list, copy;
    va_start(list, format);
    va_copy(copy, list);
    note_list(format, list);
    va_end(list);
    note_list(format, copy);
    va_end(copy);
    record(strlen(format));
})

CALLER(CASE(lists) {
    void (*volatile pointer)(const char *, ...) = note_twice;
    note_twice("");
    note_twice("idiwd", (int8_t)opaque(-3), (float)opaque(5), (uint16_t)opaque(-1), (int64_t)opaque(-9), 0.1);
    pointer("wiiiiiid", (int64_t)1 << 40, 1, 2, 3, 4, 5, 6, -2.5);
})
