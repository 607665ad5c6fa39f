// MVE's vectors as arguments and results, between Lindy's code and clang's.
// RUN: %run --cases --levels 0:0,2:2 --lane mve --lane mve-integer %s --clang %s
// RUN: %run --cases --levels 0:0,2:2 --lane mve --lane mve-integer %s --clang %s -DCLANG_CALLS
// flags: -fwrapv
#include "../Inputs/abi.h"

#include <stdarg.h>

#define VECTOR(T, Element, bytes, random)                                                                              \
    typedef Element T __attribute__((vector_size(bytes)));                                                             \
    HELPER T make_##T(void) {                                                                                          \
        T value;                                                                                                       \
        for (unsigned at = 0; at < bytes / sizeof(Element); at++) value[at] = random;                                  \
        return value;                                                                                                  \
    }                                                                                                                  \
    HELPER void note_##T(T value) { record_bytes(&value, sizeof value); }

VECTOR(Bytes, int8_t, 16, random_word())
VECTOR(Words, int32_t, 16, random_word())
VECTOR(Pairs, int64_t, 16, make_Wide())
VECTOR(Floats, float, 16, make_Float())
VECTOR(Short, int16_t, 8, random_word())
VECTOR(Long, int32_t, 32, random_word())
ARRAY(Two, Words, 2)
ARRAY(Four, Floats, 4)
ARRAY(Five, Bytes, 5)
STRUCT(Unlike, , Bytes, Floats, Pairs)
STRUCT(Mixed, , Int, Words)

SIGNATURE(in_registers, Floats, Bytes, Int, Words, Pairs, Floats)
SIGNATURE(on_stack, Words, Words, Words, Words, Words, Float, Bytes, Int, Double, Floats)
SIGNATURE(gaps_are_filled, Pairs, Float, Words, Double, Float, Bytes, Float)
SIGNATURE(other_sizes, Long, Short, Long, Short, Int, Long)
SIGNATURE(tuples, Four, Two, Float, Two, Words)
SIGNATURE(tuple_on_stack, Two, Float, Four, Float, Words)
SIGNATURE(structs, Unlike, Unlike, Mixed, Five, Words)
SIGNATURE(result_in_memory, Five, Int, Mixed)

Words variadic(Words first, int count, ...);
CALLEE(Words variadic(Words first, int count, ...) {
    va_list rest;
    va_start(rest, count);
    while (count--) {
        first += va_arg(rest, Words) * va_arg(rest, int);
        note_Two(va_arg(rest, Two));
    }
    va_end(rest);
    return first;
})
CALLER(CASE(variadic) {
    Words a = make_Words(), b = make_Words();
    Two two = make_Two();
    note_Words(variadic(a, 2, b, 3, two, a, 5, two));
})

// The arguments change places, in registers and on the stack.
Words weigh(Words a, Words b, Words c, Words d, Words e, Words f);
Words rotate(Words a, Words b, Words c, Words d, Words e, Words f);
CALLER(KERNEL Words weigh(Words a, Words b, Words c, Words d, Words e, Words f) {
    return a + 3 * b + 5 * c + 7 * d + 11 * e + 13 * f;
})
CALLEE(Words rotate(Words a, Words b, Words c, Words d, Words e, Words f) { return weigh(f, a, b, c, d, e); })

// More vectors live across the call than Q4 to Q7 hold, in a frame that is large and has no fixed size.
Words keep_across_call(const Words *in, int size);
CALLEE(Words keep_across_call(const Words *in, int size) {
    Words far[200], sized[size];
    Words a = in[0] * in[1], b = a * in[2], c = b * in[3], d = c * in[4], e = d * in[5], f = e * in[0];
    far[199] = a, sized[size - 1] = b;
    opaque_pointer(far), opaque_pointer(sized);
    Words weighed = weigh(a, b, c, d, e, f);
    return weigh(weighed, a ^ b, c ^ d, e ^ f, far[199], sized[size - 1]);
})

CALLER(CASE(saved_registers) {
    Words in[6];
    fill_random(in, sizeof in);
    Words a = in[0] * 3, b = in[1] * 5, c = in[2] * 7, d = in[3] * 9;
    Words kept = keep_across_call(in, 3);
    note_Words(rotate(a, b, c, d, kept, in[5]));
})
