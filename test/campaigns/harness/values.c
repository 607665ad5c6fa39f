/* Draws the values that a function is given, and records the ones that it gives. */
#include "driver.h"

/* Counts, indices and shifts must often all be small at once, so a trial has one temper throughout. */
typedef enum { TINY, WILD, MODEST, MIXED } Temper;

static uint32_t state;
static Temper temper;

void start_values(uint32_t seed, uint32_t trial) {
    state = seed * 0x632be5abu + trial * 0x2545f491u;
    temper = trial % 4;
}

uint32_t random_word(void) {
    uint32_t x = state += 0x9e3779b9u;
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
}

uint32_t random_below(uint32_t limit) { return (uint64_t)random_word() * limit >> 32; }

static uint64_t random_bits(int bits) {
    uint64_t high = random_word();
    return (high << 32 | random_word()) >> (64 - bits);
}

static uint64_t edge_integer(int bits) {
    int position = random_below(2) ? bits - 1 : (int)random_below(bits);
    uint64_t near_power = (1ull << position) + random_below(3) - 1;
    return random_below(3) ? near_power : -near_power;
}

static uint64_t random_integer(int bits) {
    if (temper == TINY) return random_below(9);
    if (temper == MODEST) return random_below(8) ? random_below(40) : -(uint64_t)random_below(9);
    switch (random_below(temper == WILD ? 4 : 8)) {
    case 0: return edge_integer(bits);
    case 1:
    case 2:
    case 3: return random_bits(bits);
    case 4: return random_bits(1 + random_below(bits));
    case 5: return (uint64_t)random_below(3) - 1;
    case 6: return heap_pointer(); /* it may be cast to one */
    default: return random_below(32);
    }
}

/* NaNs are quiet, since a move may quieten a signalling one. */
uint64_t random_float(int bits, int exponent_bits) {
    int fraction_bits = bits - 1 - exponent_bits;
    uint64_t unit = 1ull << fraction_bits, top = (1u << exponent_bits) - 1, bias = top / 2;
    uint64_t sign = temper == TINY ? 0 : random_bits(1) << (bits - 1), fraction = random_bits(fraction_bits);
    if (temper == TINY || temper == MODEST) return sign | (bias + random_below(5)) * unit | (fraction & 7 * (unit / 8));
    const uint64_t edges[] = {0, 0, 1, fraction, bias * unit, top * unit - 1, top * unit, top * unit + unit / 2};
    switch (random_below(4)) {
    case 0: return sign | edges[random_below(COUNT(edges))];
    case 1: return sign | random_below(top) * unit | fraction;
    default: return sign | (bias - 6 + random_below(bias < 40 ? 20 : 40)) * unit | fraction;
    }
}

static void put(uint8_t *bytes, uint32_t size, uint64_t value) {
    for (uint32_t i = 0; i < size && i < 8; i++, value >>= 8) bytes[i] = value;
}

static uint64_t get(const uint8_t *bytes, uint32_t size) {
    uint64_t value = 0;
    for (uint32_t i = size < 8 ? size : 8; i--;) value = value << 8 | bytes[i];
    return value;
}

static void fill_integer(uint8_t *bytes, uint32_t size, int bits) {
    for (uint32_t at = 0; at < size; at += 8, bits -= 64) {
        int here = bits < 64 ? bits : 64;
        int is_zero = here <= 0 || (at && temper == TINY);
        put(bytes + at, size - at, is_zero ? 0 : random_integer(here) & ~0ull >> (64 - here));
    }
}

static void fill_float(uint8_t *bytes, uint32_t size, int exponent_bits) {
    uint32_t low = size > 8 ? size - 8 : 0;
    uint64_t high = random_float(8 * (size - low), exponent_bits);
    put(bytes + low, size - low, high);
    if (low) put(bytes, low, high & 0xff ? random_bits(64) : 0);
}

static void fill_one(uint8_t *bytes, enum Kind kind, uint32_t detail, uint32_t size) {
    switch (kind) {
    case KIND_INTEGER: fill_integer(bytes, size, detail); break;
    case KIND_FLOAT: fill_float(bytes, size, detail); break;
    case KIND_POINTER: put(bytes, size, heap_pointer()); break;
    case KIND_BUFFER:
    case KIND_UNSHARED: put(bytes, size, buffer_pointer(detail, kind == KIND_BUFFER)); break;
    case KIND_MEMORY: fill_memory(bytes, size); return;
    }
    for (uint32_t at = 0; at < size; at += 4) trace("\tgiven ", at, get(bytes + at, size - at));
}

void differential_fill(uint8_t *bytes, enum Kind kind, uint32_t detail, uint32_t size, uint32_t count) {
    for (; count--; bytes += size) fill_one(bytes, kind, detail, size);
}

static int is_nan(const uint8_t *bytes, uint32_t size, int exponent_bits) {
    uint32_t low = size > 8 ? size - 8 : 0;
    uint64_t magnitude = get(bytes + low, size - low) << (65 - 8 * (size - low)) | (get(bytes, low) != 0);
    return magnitude > ~0ull << (64 - exponent_bits);
}

static uint32_t word_of(const uint8_t *bytes, enum Kind kind, uint32_t detail, uint32_t size, uint32_t at) {
    uint32_t word = get(bytes + at, size - at);
    if (kind != KIND_INTEGER || detail >= 8 * at + 32) return word;
    return detail > 8 * at ? word & ((1u << (detail - 8 * at)) - 1) : 0;
}

/* All NaNs count as one: the IR leaves their signs and payloads open. */
void differential_observe(const uint8_t *bytes, enum Kind kind, uint32_t detail, uint32_t size, uint32_t count) {
    for (uint32_t start = 0; start < size * count; start += size) {
        if (kind == KIND_FLOAT && is_nan(bytes + start, size, detail)) record("\tNaN ", start, 0x7fc00000);
        else
            for (uint32_t at = 0; at < size; at += 4)
                record("\tvalue ", start + at, word_of(bytes + start, kind, detail, size, at));
    }
}

void differential_called(uint32_t stub) { record("\tcall ", 0, stub); }
