// Operations that HVX has no instruction for at their lane width.
// RUN: %run --cases --lane hvx --lane hvx-v60 --levels 0:0,2:2 %s
#include "Inputs/hvx.h"

#define SHIFTS(name, Type, operator)                                                                                   \
    KERNEL void name(Type *results, Type a, Type amounts, int amount) {                                                \
        results[0] = a operator(amounts & 7), results[1] = a operator(uint8_t) amount;                                 \
        results[2] = a operator 1, results[3] = a operator 3, results[4] = a operator 7;                               \
    }                                                                                                                  \
    CASE(name) {                                                                                                       \
        for (int amount = 0; amount < 8; amount++) {                                                                   \
            Type results[5], a = RANDOM(Type), amounts = RANDOM(Type);                                                 \
            name(results, a, amounts, amount);                                                                         \
            record_bytes(results, sizeof results);                                                                     \
        }                                                                                                              \
    }

SHIFTS(bytes_left, Bytes, <<)
SHIFTS(bytes_right, Bytes, >>)
SHIFTS(signed_bytes_right, SignedBytes, >>)

#define QUOTIENTS(name, Type)                                                                                          \
    KERNEL void name(Type *results, Type a, Type b) {                                                                  \
        results[0] = a / 7, results[1] = a % 7, results[2] = b % 100, results[3] = b % 16, results[4] = a * b;         \
    }                                                                                                                  \
    CASE(name) {                                                                                                       \
        Type results[5], a = RANDOM(Type), b = RANDOM(Type);                                                           \
        name(results, a, b);                                                                                           \
        record_bytes(results, sizeof results);                                                                         \
    }

typedef VECTOR_OF(int32_t, 128) SignedWords;
QUOTIENTS(byte_quotients, Bytes)
QUOTIENTS(signed_byte_quotients, SignedBytes)
QUOTIENTS(word_quotients, Words)
QUOTIENTS(signed_word_quotients, SignedWords)
