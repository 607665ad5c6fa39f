// Vectors and pairs as arguments and results, between Lindy's code and clang's.
// RUN: %run --cases --lane hvx --levels 0:0,2:2 %s --clang %s
// RUN: %run --cases --lane hvx --levels 0:0,2:2 %s --clang %s -DCLANG_CALLS
#include "../Inputs/abi.h"
#include "Inputs/hvx.h"

#include <stdarg.h>

#define VECTOR(T, Type) SCALAR(T, Type, RANDOM(Type), RECORD(value))
VECTOR(V, Words)
VECTOR(W, Pair)
STRUCT(Boxed, , Int, V)

SIGNATURE(one, V, V)
SIGNATURE(among_scalars, W, Int, V, Wide, W, V, S8, W)
SIGNATURE(many, V, V, V, V, V, V, V, V, V, V, V, V, V, V, V, V, V, V, V, Int, V)
SIGNATURE(many_pairs, W, V, W, W, W, W, W, W, W, W, V, W)
SIGNATURE(words_on_stack, V, Wide, Wide, Wide, Int, W, W, W, W, W, W, W, W, V, Int, W, S16)
SIGNATURE(boxed, Boxed, Int, Boxed, V, Boxed)

#define NINE(w) w, w + 1, w + 2, w + 3, w + 4, w + 5, w + 6, w + 7, w + 8
W last_of_nine(W, W, W, W, W, W, W, W, W);
CALLEE(W last_of_nine(W a, W b, W c, W d, W e, W f, W g, W h, W i) { return (a ^ b ^ c ^ d ^ e ^ f ^ g ^ h) - i; })
CALLER(KERNEL W forward(W a, W b, W c, W d, W e, W f, W g, W h, W i) {
    return last_of_nine(i, b, c, d, e, f, g, h, a);
})
CALLER(CASE(stack_arguments_in_tail_position) {
    W w = make_W();
    note_W(forward(NINE(w)));
})

/* Unlike W, it has the alignment of its size, to which va_arg rounds. */
typedef uint32_t AlignedPair __attribute__((vector_size(256)));
void variadic(V first, int count, ...);
CALLEE(void variadic(V first, int count, ...) {
    va_list list;
    va_start(list, count);
    note_V(first);
    while (count--) record(va_arg(list, int)), note_V(va_arg(list, V)), note_W(va_arg(list, AlignedPair));
    va_end(list);
})

/* Only Lindy makes these calls. llc puts unnamed vectors in registers, where va_arg does not look, and it leaves
 * the stack misaligned for vector arguments after an allocation of odd size. */
#ifndef BY_CLANG
CASE(after_allocations) {
    V v = make_V();
    W w = make_W();
    for (int size = 1; size < 300; size += 67) {
        char *bytes = __builtin_alloca(opaque(size));
        fill_random(bytes, size);
        note_W(last_of_nine(NINE(w)));
#ifdef __hexagon__
        variadic(v, 2, 5, v + 1, w, 6, v + 2, w + 1);
#else
        note_V(v), record(5), note_V(v + 1), note_W(w), record(6), note_V(v + 2), note_W(w + 1);
#endif
        record_bytes(bytes, size);
    }
}
#endif
