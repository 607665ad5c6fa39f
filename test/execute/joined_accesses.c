// Neighbouring accesses become one, and near misses stay apart.
// RUN: %run --cases %s --levels 2:2,s:2,z:2
// RUN: %run --cases %s --levels z:2 --lane thumb --via-assembly
// RUN: %clang_thumb -O2 %s | %thumb | FileCheck %s --check-prefix=FAST
// RUN: %clang_thumb -Oz %s | %thumb -enable-machine-outliner=never | FileCheck %s --check-prefix=SMALL
#include "cases.h"

#define APART __attribute__((noinline))

// FAST-LABEL: put_big_endian:
// FAST: rev
// FAST-NOT: strb
// FAST: .size put_big_endian
APART void put_big_endian(uint8_t *to, uint32_t x) { to[0] = x >> 24, to[1] = x >> 16, to[2] = x >> 8, to[3] = x; }
APART void put_little_endian(uint8_t *to, uint32_t x) { to[0] = x, to[1] = x >> 8, to[2] = x >> 16, to[3] = x >> 24; }
APART void put_mixed(uint8_t *to, uint32_t x) { to[0] = x >> 8, to[1] = x, to[2] = x >> 16, to[3] = x >> 24; }
APART void put_constants(uint8_t *to) { to[1] = 2, to[0] = 1, to[3] = 200, to[2] = 3, to[5] = 9; }
APART int put_around(uint8_t *to, const uint8_t *seen) {
    to[0] = 1;
    int between = *seen;
    to[1] = 2;
    return between;
}

// FAST-LABEL: put_volatile:
// FAST-COUNT-2: strb
APART void put_volatile(volatile uint8_t *to) { to[0] = 1, to[1] = 2; }

CASE(narrow_stores) {
    uint8_t bytes[40];
    for (int at = 0; at < opaque(4); at++) {
        fill_random(bytes, sizeof bytes);
        put_big_endian(bytes + at, random_word()), put_little_endian(bytes + at + 5, random_word());
        put_mixed(bytes + at + 10, random_word()), put_constants(bytes + at + 15), put_volatile(bytes + at + 30);
        record(put_around(bytes + at + 24, bytes + at + 25));
        record_bytes(bytes, sizeof bytes);
    }
}

// FAST-LABEL: is_tag:
// FAST-NOT: cmp{{$}}
// FAST: .size is_tag
APART int is_tag(const uint8_t *bytes) { return !__builtin_memcmp(bytes, "RIFFWAV", 7); }
APART int are_equal(const uint8_t *one, const uint8_t *other) { return __builtin_memcmp(one, other, 3) == 0; }
APART int comes_first(const uint8_t *one, const uint8_t *other) { return __builtin_memcmp(one, other, 4) < 0; }

CASE(short_comparisons) {
    for (int wrong = 0; wrong < opaque(9); wrong++) {
        uint8_t bytes[] = "-RIFFWAVE", right[] = "RIFF";
        bytes[wrong] ^= 0x90;
        record(is_tag(bytes + 1)), record(are_equal(bytes + 1, right)), record(comes_first(right, bytes + 1));
    }
}

// SMALL-LABEL: set_three:
// SMALL: stm r0!, {r1, r2, r3}
APART void set_three(uint32_t *to, uint32_t a, uint32_t b, uint32_t c) { to[0] = a, to[1] = b, to[2] = c; }

// The base is read again, so it may not step.
// SMALL-LABEL: set_and_return:
// SMALL: stm.w r0, {r1, r2, r3}
APART uint32_t *set_and_return(uint32_t *to, uint32_t a, uint32_t b, uint32_t c) {
    return to[0] = a, to[1] = b, to[2] = c, to;
}

// SMALL-LABEL: set_backwards:
// SMALL-NOT: stm
// SMALL: .size set_backwards
APART void set_backwards(uint32_t *to, uint32_t a, uint32_t b, uint32_t c) { to[0] = c, to[1] = b, to[2] = a; }
APART void set_itself(uint32_t *to, uint32_t a) { to[0] = (uintptr_t)to, to[1] = a; }
APART uint32_t weigh(uint32_t a, uint32_t b, uint32_t c) { return a * 3 + b * 5 + c; }

// SMALL-LABEL: pass_three:
// SMALL: ldm r0, {r0, r1, r2}
APART uint32_t pass_three(const uint32_t *from) { return weigh(from[0], from[1], from[2]); }

CASE(lists) {
    uint32_t words[11];
    set_three(words, opaque(1), opaque(2), opaque(3));
    record(pass_three(set_and_return(words + 3, opaque(4), opaque(5), opaque(6))));
    set_backwards(words + 6, opaque(7), opaque(8), opaque(9));
    set_itself(words + 9, opaque(10));
    words[9] -= (uintptr_t)words;
    record_bytes(words, sizeof words);
}
