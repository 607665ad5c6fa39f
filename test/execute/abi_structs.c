// Structs passed and returned by value.
// RUN: %cases %s --clang %s %all_abis
// RUN: %cases %s --clang %s %all_abis -DCLANG_CALLS
#include "Inputs/abi.h"

ARRAY(Bytes1, U8, 1)
ARRAY(Bytes3, S8, 3)
ARRAY(Bytes5, U8, 5)
ARRAY(Bytes7, U8, 7)
ARRAY(Bytes9, U8, 9)
ARRAY(Bytes67, U8, 67)
ARRAY(Halves3, S16, 3)
ARRAY(Words2, Int, 2)
ARRAY(Words3, Int, 3)
ARRAY(Words5, Int, 5)
ARRAY(Words40, Int, 40)
ARRAY(Pairs1, Wide, 1)
ARRAY(Pairs9, Wide, 9)
STRUCT(Padded, , U8, Wide, S16)
STRUCT(Packed, __attribute__((packed)), U8, Int, Wide, S16)
STRUCT(OverAligned, ALIGNED(16), Int, Int, Int)
STRUCT(Mixed, , Float, Int)
STRUCT(MixedReals, , Float, Double)

// Homogeneous aggregates of up to four members go in floating-point registers.
STRUCT(Floats1, , Float)
STRUCT(Floats2, , Float, Float)
ARRAY(Floats3, Float, 3)
typedef struct {
    _Alignas(8) float first;
    float second;
} AlignedFloats;
HELPER AlignedFloats make_AlignedFloats(void) {
    float first = make_Float();
    return (AlignedFloats){first, make_Float()};
}
HELPER void note_AlignedFloats(AlignedFloats value) { note_Float(value.first), note_Float(value.second); }
STRUCT(Floats4, , Floats2, Float, Floats1)
ARRAY(Floats5, Float, 5)
STRUCT(Doubles2, , Double, Double)
ARRAY(Doubles4, Double, 4)

// First; split between registers and the stack; and wholly on the stack.
#define SHAPE(T)                                                                                                       \
    SIGNATURE(first_##T, T, T, Int)                                                                                    \
    SIGNATURE(later_##T, Int, Int, Float, T, U8, T, T, Double, T, Int)
SHAPE(Bytes1)
SHAPE(Bytes3)
SHAPE(Bytes5)
SHAPE(Bytes7)
SHAPE(Bytes9)
SHAPE(Bytes67)
SHAPE(Halves3)
SHAPE(Words2)
SHAPE(Words3)
SHAPE(Words5)
SHAPE(Words40)
SHAPE(Pairs1)
SHAPE(Pairs9)
SHAPE(Padded)
SHAPE(Packed)
SHAPE(OverAligned)
SHAPE(Mixed)
SHAPE(MixedReals)
SHAPE(Floats1)
SHAPE(Floats2)
SHAPE(Floats3)
SHAPE(Floats4)
SHAPE(Floats5)
SHAPE(Doubles2)
SHAPE(Doubles4)

// An aggregate that does not fit the floating-point registers goes to the stack whole, and so does what follows.
SIGNATURE(aggregate_overflows, Floats3, Doubles4, Doubles2, Floats2, Floats3, Float, Int)
SIGNATURE(aggregate_skips_gap, Doubles2, Float, Double, Floats2, Float)
SIGNATURE(aligned_aggregate_on_stack, Int, Doubles4, Doubles4, Float, AlignedFloats, Float)
SIGNATURE(no_split_after_stack, Int, Doubles4, Doubles4, Double, Int, Words5, Int)
SIGNATURE(large_after_stack, Int, Doubles4, Doubles4, Float, Int, Words40, Int)
SIGNATURE(large_at_last_register, Words3, Int, Int, Pairs9, Int)

// The callee owns its copy.
void scribble(int, Words40, Words3);
CALLEE(void scribble(int first, Words40 large, Words3 small) {
    fill_random(&large.elements[first], 80);
    fill_random(&small, sizeof small);
    note_Words40(large);
})
CALLER(CASE(copies) {
    Words40 large = make_Words40();
    Words3 small = make_Words3();
    scribble(1, large, small);
    record_bytes(&large, sizeof large);
    record_bytes(&small, sizeof small);
})
