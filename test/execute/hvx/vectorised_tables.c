// Tables of bytes are looked up in registers, whole or in part, at any alignment and count.
// RUN: %run --cases %s --lane hvx --levels 1:2 --variant=-vectorize --variant='-vectorize -force-vector-shape=1'
// RUN: %clang_hvx -O1 %s | %hvx -vectorize -o - | grep vlut32
#include "cases.h"

#define FOUR(at) (uint8_t)((at) * 7), (uint8_t)((at) * 7 + 9), (uint8_t)((at) * 7 + 14), (uint8_t)((at) * 7 + 23)
#define SIXTEEN(at) FOUR(at), FOUR(at + 4), FOUR(at + 8), FOUR(at + 12)
#define QUARTER(at) SIXTEEN(at), SIXTEEN(at + 16), SIXTEEN(at + 32), SIXTEEN(at + 48)

enum { LENGTH = 420 };
static const uint8_t whole[256] = {QUARTER(0), QUARTER(64), QUARTER(128), QUARTER(192)}, digits[16] = {SIXTEEN(5)};
static uint8_t input[LENGTH], output[LENGTH];

KERNEL void translate(uint8_t *restrict to, const uint8_t *from, int count) {
    for (int at = 0; at < count; at++) to[at] = whole[from[at]];
}

KERNEL void spell(uint8_t *restrict to, const uint8_t *from, int count) {
    for (int at = 0; at < count; at++) to[at] = digits[from[at] >> 4] ^ whole[from[at] & 63];
}

CASE(tables) {
    for (int at = 0; at < LENGTH; at++) input[at] = (uint8_t)opaque(at * 37 + 3);
    for (int count = 2; count < LENGTH - 20; count += 43) {
        (count % 2 ? translate : spell)(output + count % 11, input + count % 3, opaque(count));
        for (int at = 0; at < LENGTH; at++) record(output[at]);
    }
}
