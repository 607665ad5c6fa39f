// Spilled values whose lives do not meet share stack slots.
// RUN: %cases --lane hexagon --lane thumb --lane mve %s
#include "cases.h"

#define SOME(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15) f(16) f(17)
#define TAKE(i) __auto_type value##i = in[i] + seed;
#define STIR(i) value##i = value##i * 3 + in[i];
#define FOLD(i) seed = seed * 5 + value##i;

// More values than there are registers live across a call, round a loop, and then die.
#define PHASE(trips)                                                                                                   \
    {                                                                                                                  \
        SOME(TAKE)                                                                                                     \
        _Pragma("clang loop unroll(disable)") for (int left = opaque(trips); left > 0;                                 \
                                                   left = opaque(left - 1)){SOME(STIR)} SOME(FOLD)                     \
    }

// `kept` lives through every phase, and the last comes round again.
#define PHASES_CASE(name, Type)                                                                                        \
    KERNEL void name(Type *out, const volatile Type *in, int choice) {                                                 \
        Type seed = in[0], kept = in[1];                                                                               \
        PHASE(choice)                                                                                                  \
        if (choice & 1) PHASE(1) else PHASE(2);                                                                        \
        for (int rounds = opaque(2); rounds > 0; rounds--) PHASE(rounds - 1);                                          \
        *out = seed ^ kept;                                                                                            \
    }                                                                                                                  \
    CASE(name) {                                                                                                       \
        for (int choice = 0; choice < 4; choice++) {                                                                   \
            Type in[18], out;                                                                                          \
            fill_random(in, sizeof in);                                                                                \
            name(&out, in, choice);                                                                                    \
            record_bytes(&out, sizeof out);                                                                            \
        }                                                                                                              \
    }

typedef uint32_t Words __attribute__((vector_size(16)));

PHASES_CASE(words, uint32_t)
PHASES_CASE(pairs, uint64_t)
PHASES_CASE(vectors, Words)
