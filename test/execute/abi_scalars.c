// Scalar arguments and results, and the registers and stack alignment that a call preserves.
// RUN: %cases %s --clang %s %all_abis
// RUN: %cases %s --clang %s %all_abis -DCLANG_CALLS
#include "Inputs/abi.h"

SIGNATURE(bools, Bool, Bool, Bool, Bool, Bool, Bool, Bool, Bool, Bool)
SIGNATURE(narrow_signed, S8, S8, S16, S8, S16, S8, S16, S8, S16, S8)
SIGNATURE(narrow_unsigned, U16, U8, U16, U8, U16, U8, U16, U8, U16, U8)
SIGNATURE(signed_half_result, S16, Pointer)
SIGNATURE(unsigned_byte_result, U8, Pointer)
SIGNATURE(many_words, Pointer, Int, Int, Int, Pointer, Int, Int, Int, Int, Pointer, Int, Int, Int, Int, Int, Int)
SIGNATURE(many_pairs, Wide, Wide, Wide, Wide, Wide, Wide)

// A pair starts at an even register, or at an aligned stack slot. The gap that it leaves is not filled.
SIGNATURE(pair_second, Wide, Int, Wide, Int)
SIGNATURE(pair_fourth, Int, Int, Int, Int, Wide, Int)
SIGNATURE(pair_sixth, Int, Int, Int, Int, Int, Int, Wide, Int)
SIGNATURE(pair_after_stack_word, Wide, Int, Int, Int, Int, Int, Int, Int, Wide, S8, Double, Int, Wide)
SIGNATURE(alternating, Double, Int, Double, Int, Wide, Float, Double, U8, Wide, Float)

// With hard float, a float does fill the gap before a double, until one argument has gone to the stack.
SIGNATURE(back_fill, Float, Float, Double, Float, Float, Double, Float)
SIGNATURE(many_floats, Float, Float, Float, Float, Float, Float, Float, Float, Float, Float, Float, Float, Float, Float,
          Float, Float, Float, Float, Float)
SIGNATURE(many_doubles, Double, Double, Double, Double, Double, Double, Double, Double, Double, Double, Double)
SIGNATURE(no_back_fill, Float, Float, Double, Double, Double, Double, Double, Double, Double, Double, Float, Int)
SIGNATURE(both_kinds_overflow, Wide, Double, Int, Double, Int, Double, Int, Double, Wide, Double, Int, Double, Int,
          Double, Int, Double, Float, S16, Double)

// Both sides keep more values live across a call than there are callee-saved registers.
#define LIVE_VALUES                                                                                                    \
    Int, Wide, Int, Double, Float, Int, Wide, Double, Int, Double, Float, Int, Double, Wide, Double, Int, Double,      \
        Double, Int, Double, Int
void use_every_register(void);
CALLEE(void use_every_register(void) {
    FOR_TYPES(MAKE, SEMICOLON, LIVE_VALUES);
    FOR_TYPES(NOTE, SEMICOLON, LIVE_VALUES);
})
CALLER(CASE(preserved_registers) {
    FOR_TYPES(MAKE, SEMICOLON, LIVE_VALUES);
    use_every_register();
    FOR_TYPES(NOTE, SEMICOLON, LIVE_VALUES);
})

// The callee trusts the stack to be aligned to 8, whatever the caller pushed.
uintptr_t stack_misalignment(int, int, int, int, int, int, int);
CALLEE(uintptr_t stack_misalignment(int a, int b, int c, int d, int e, int f, int g) {
    ALIGNED(8) char local = a + b + c + d + e + f + g;
    return (uintptr_t)opaque_pointer(&local) % 8;
})
CALLER(CASE(stack_alignment) {
    char odd[3];
    fill_random(odd, sizeof odd);
    record(stack_misalignment(1, 2, 3, 4, 5, 6, odd[0]));
})
