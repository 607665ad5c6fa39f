// What is done for size: shared bases, frame routines, literal pools, merged tails and small switches.
// RUN: %run --cases %s --levels 2:2,s:2,z:2
// RUN: %run --cases %s --levels s:2 --via-assembly
#include "cases.h"

#define APART static __attribute__((noinline))
#define REPEAT4(step, n) step(n) step(n + 1) step(n + 2) step(n + 3)
#define REPEAT16(step, n) REPEAT4(step, n) REPEAT4(step, n + 4) REPEAT4(step, n + 8) REPEAT4(step, n + 12)
#define REPEAT64(step, n) REPEAT16(step, n) REPEAT16(step, n + 16) REPEAT16(step, n + 32) REPEAT16(step, n + 48)

// Neighbours of every size and alignment, near and far, and one that the linker may replace.
uint8_t first_byte, odd_bytes[3], far_bytes[5001], farther_bytes[40000];
int16_t half, set_half = -3;
uint32_t word, set_word = 77;
uint64_t wide;
_Alignas(64) uint8_t aligned_byte;
__attribute__((weak)) uint32_t weak_word;
static const uint8_t primes[] = {2, 3, 5, 7, 11};
static const uint32_t powers[] = {1, 10, 100, 1000, 10000};

APART void stir(uint32_t n) {
    first_byte += n, odd_bytes[2] ^= n, half -= set_half, aligned_byte += 3;
    if (n & 1) word += set_word++, wide += (uint64_t)word << 20;
    else weak_word += powers[n % 5] * primes[n % 5];
    far_bytes[5000] += first_byte, farther_bytes[39999] += half, farther_bytes[n] = far_bytes[n]++;
}

CASE(neighbours) {
    for (int n = 0; n < opaque(7); n++) stir(n);
    void *const objects[] = {&first_byte, odd_bytes + 2, &half, &word, &wide, &aligned_byte, &weak_word, &set_word};
    for (int at = 0; at < 8; at++) record(*(uint8_t *)objects[opaque(at)]);
    record(wide >> 20), record(far_bytes[5000]), record(farther_bytes[39999]), record(farther_bytes[3]);
    record(opaque((uintptr_t)&aligned_byte) % 64);
}

// Each keeps more values across a call than the last, and leaves by a return or by a tail call.
#define KEEPER(name, count)                                                                                            \
    APART int name(int seed) {                                                                                         \
        int kept[count], sum = 0;                                                                                      \
        _Pragma("unroll") for (int at = 0; at < count; at++) kept[at] = opaque(seed + at);                             \
        _Pragma("unroll") for (int at = 0; at < count; at++) sum = opaque(sum) * 3 + kept[at];                         \
        return seed & 1 ? sum : opaque(sum + 1);                                                                       \
    }
KEEPER(keep_1, 1)
KEEPER(keep_3, 3)
KEEPER(keep_5, 5)
KEEPER(keep_7, 7)
KEEPER(keep_9, 9)
KEEPER(keep_14, 14)

APART int keep_with_array(int count) {
    int values[count], first = opaque(5), second = opaque(6);
    for (int at = 0; at < count; at++) values[at] = opaque(at);
    return values[opaque(count - 1)] * first + second;
}

CASE(saved_registers) {
    for (int seed = 1; seed < opaque(3); seed++)
        record(keep_1(seed) ^ keep_3(seed) * keep_5(seed) ^ keep_7(seed) * keep_9(seed) ^ keep_14(seed) ^
               keep_with_array(seed));
}

// More constants than one pool reaches, with and without places for a pool between them.
#define MIX(n) x = opaque(x ^ 0x12345679u * (n + 1));
#define MAYBE_MIX(n)                                                                                                   \
    if (x >> (n) % 29 & 1) x = opaque(x + 0x9e3779b9u * (n + 1));                                                      \
    else record(x ^ 0x7f4a7c15u * ((n) % 5 + 1));
APART uint32_t mix(uint32_t x) { REPEAT64(MIX, 0) REPEAT64(MIX, 32) REPEAT64(MAYBE_MIX, 0) return x; }
CASE(literals) { record(mix(opaque(1))); }

APART int classify(int c) {
    switch (c) {
    case -3:
    case 9:
    case 10:
    case 13:
    case 27: return opaque(1);
    case '0':
    case '2':
    case '4':
    case '7':
    case '9':
    case 'O': return opaque(c) + 2;
    case '1':
    case '5':
    case 'A': return opaque(c) * 3;
    case '[':
    case ']': return opaque(4) - c;
    case '{':
    case '}':
    case 1000: return opaque(5) ^ c;
    default: return 0;
    }
}
CASE(sparse_switch) {
    for (int c = -40; c < opaque(1002); c += c == 170 ? 828 : 1) record(classify(c));
}

// Cases that end alike, in values that differ.
APART int interpret(const uint8_t *code, int *top) {
    for (int steps = 0;; steps++) switch (*code++) {
        case 0: return top[-1] + steps;
        case 1: *top++ = *code++; break;
        case 2: top[-2] += top[-1], top--; break;
        case 3: top[-2] -= top[-1], top--; break;
        case 4: top[-2] *= top[-1], top--; break;
        case 5: top[-2] ^= top[-1], top--; break;
        case 6: top[-1] = opaque(top[-1] + 1) * 5; break;
        case 7: top[-1] = opaque(top[-1] - 9) * 5; break;
        case 8: return -1;
        default: return -1 - opaque(0);
        }
}
CASE(tails) {
    static const uint8_t code[] = {1, 9, 1, 4, 2, 1, 7, 4, 6, 1, 3, 3, 7, 1, 85, 5, 0, 8, 9};
    int stack[4];
    record(interpret(code + opaque(0), stack));
    record(interpret(code + opaque(17), stack)), record(interpret(code + opaque(18), stack));
}

// Counters that only end their loops, by any step and across the wrap.
APART int count_calls(uint32_t first, uint32_t limit) {
    int sum = 0;
    for (uint32_t at = first; at != limit; at += 3) sum = opaque(sum) + 1;
    for (uint32_t at = limit; at != first; at--) sum = opaque(sum) + 2;
    for (int at = 0; at < 40; at++) sum = opaque(sum) * 3;
    return sum;
}
CASE(counters) {
    for (uint32_t first = -9; first != (uint32_t)opaque(3); first++)
        record(count_calls(first, first + 3 * (first & 3)));
}

// A product and its sum are one instruction under minsize, which still rounds twice.
#pragma STDC FP_CONTRACT OFF
REAL_CASES(add_product, 3, a + b * c)
REAL_CASES(subtract_product, 3, a - b * c)
