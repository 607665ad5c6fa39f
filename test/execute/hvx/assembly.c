// Inline assembly with vector and pair operands. The native build has a model of each statement.
// RUN: %run --cases --lane hvx --levels 0:0,2:0,2:2 %s
// RUN: %run --cases --lane hvx --via-assembly %s
#include "Inputs/hvx.h"

#ifdef __hexagon__
#define EITHER(statement, model) statement
#else
#define EITHER(statement, model) model
#endif

CASE(vectors) {
    Words a = RANDOM(Words), b = RANDOM(Words), sum;
    EITHER(__asm__("%0.w = vadd(%1.w, %2.w)" : "=v"(sum) : "v"(a), "v"(b)), sum = a + b);
    EITHER(__asm__("%0.w += vasl(%1.w, %2)" : "+v"(a) : "v"(sum), "r"(3)), a += sum << 3);
    EITHER(__asm__("%0 = vnot(%1)\n%0 = vxor(%0, %2)" : "=&v"(sum) : "v"(a), "v"(b)), sum = ~a ^ b);
    RECORD(sum);
}

CASE(pairs) {
    Pair a = RANDOM(Pair), b = RANDOM(Pair), difference;
    EITHER(__asm__("%0.w = vsub(%1.w, %2.w)" : "=v"(difference) : "v"(a), "v"(b)), difference = a - b);
    RECORD(difference);
}

#define TAKE(n) Words word##n = words[0##n] + 1;
#define GIVE(n) words[0##n] = word##n ^ word00;
#define FORTY(macro) EIGHT(macro, 0) EIGHT(macro, 1) EIGHT(macro, 2) EIGHT(macro, 3) EIGHT(macro, 4)

/* The statements use the register that reaches far slots, with reloads all around. */
CASE(scratch_register) {
    static Words words[40];
    fill_random(words, sizeof words);
    FORTY(TAKE)
    opaque(0);
    EITHER(register, ) int amount EITHER(__asm__("r28"), ) = 5;
    EITHER(__asm__ volatile("%0.w += vasl(%2.w, %1)\n%1 = #7" : "+v"(word47), "+r"(amount) : "v"(word31)),
           (word47 += word31 << amount, amount = 7));
    word20 += amount;
    EITHER(__asm__ volatile("r28 = #0\nv1:0 = vcombine(v2, v2)\nq0 = not(q0)" :: : "r28", "v0", "v1", "q0"), );
    FORTY(GIVE)
    record_bytes(words, sizeof words);
}
