// Loops whose iterations depend on each other, through memory or through registers.
// RUN: %loop_cases %s
// flags: -fno-strict-aliasing -ffp-contract=off
#include "Inputs/loops.h"

#define DISTANCE(d)                                                                                                    \
    LOOP(store_then_load_##d, uint32_t) {                                                                              \
        for (int i = 0; i < count; i++) out[i + d] = out[i] * 5 + in[i];                                               \
    }                                                                                                                  \
    LOOP(load_then_store_##d, uint32_t) {                                                                              \
        for (int i = 0; i < count; i++) out[i] = out[i + d] * 5 + in[i];                                               \
    }                                                                                                                  \
    LOOP(store_then_store_##d, uint16_t) {                                                                             \
        for (int i = 0; i < count; i++) out[i + d] = in[i], out[i] = in[i] * 77u * other[i];                           \
    }                                                                                                                  \
    LOOP(downwards_##d, uint8_t) {                                                                                     \
        for (int i = count; i > 0; i--) out[i] = out[i + d] * 5 + out[i - 1];                                          \
    }
DISTANCE(1)
DISTANCE(2)
DISTANCE(3)
DISTANCE(4)
DISTANCE(5)
DISTANCE(6)
DISTANCE(7)
DISTANCE(8)

// Windows, whose values can stay in registers unless a store comes between.
LOOP(window, int8_t) {
    for (int i = 0; i < count; i++) out[i] = in[i] - in[i + 2] * in[i + 5];
}

LOOP(window_downwards, uint16_t) {
    for (int i = count; i > 0; i--) out[i] = in[i + 3] - 3 * in[i];
}

LOOP(window_in_place, int16_t) {
    for (int i = 0; i < count; i++) out[i + 1] = out[i] - out[i + 3] / 4;
}

LOOP(window_partly_overwritten, uint32_t) {
    for (int i = 0; i < count; i++) out[i] = in[i] ^ in[i + 3], ((uint8_t *)in)[4 * i + 9] = other[i];
}

// Nothing says how the pointers lie, so every distance in both directions must work.
#define OVERLAPPING(name, T)                                                                                           \
    LOOP_FUNCTION(name, T, );                                                                                          \
    EACH_TRIP_COUNT(name, T, for (int d = -8; d <= 8; d++) name(out + 8 + d, out + 8, in, count), record(result))      \
    LOOP_FUNCTION(name, T, )

OVERLAPPING(overlap_bytes, uint8_t) {
    for (int i = 0; i < count; i++) out[i] = in[i] * 3 + other[i];
}

OVERLAPPING(overlap_words, uint32_t) {
    for (int i = 0; i < count; i++) out[i] = in[i] * in[i + 1] + other[i];
}

OVERLAPPING(overlap_pairs, uint64_t) {
    for (int i = 0; i < count; i++) out[i] = (in[i] >> 3) + other[i];
}

OVERLAPPING(overlap_reversed, uint16_t) {
    for (int i = 0; i < count; i++) out[count - i] = in[i] + other[i];
}

OVERLAPPING(overlap_invariant, uint32_t) {
    for (int i = 0; i < count; i++) out[i] = in[4] * 3 + other[i];
}

OVERLAPPING(overlap_accumulator, uint32_t) {
    for (int i = 0; i < count; i++) out[5] += in[i] * other[i];
}

OVERLAPPING(overlap_reload, uint32_t) {
    uint32_t sum = 0;
    for (int i = 0; i < count; i++) out[i] = other[i] * other[i], sum = sum * 3 + in[i];
    result = sum;
}

LOOP(different_strides, uint32_t) {
    for (int i = 0; i < count; i++) out[2 * i] = out[i + 3] * 7 + in[i];
}

LOOP(interleaved, uint32_t) {
    for (int i = 0; i < count; i++) out[2 * i + 3] = out[2 * i] * out[2 * i + 1] + in[i];
}

LOOP(meeting, uint32_t) {
    for (int i = 0; i < count; i++) out[i] += out[count - i] * 3;
}

LOOP(wider_load, uint8_t) {
    for (int i = 0; i < count; i++) {
        uint32_t word;
        __builtin_memcpy(&word, out + i, 4);
        out[i + 5] = word * 0x01030507 >> 24;
    }
}

LOOP(narrower_store, uint32_t) {
    for (int i = 0; i < count; i++) ((uint8_t *)out)[4 * i + 7] = out[i] * in[i] >> 24;
}

LOOP(histogram, uint32_t) {
    for (int i = 0; i < count; i++) out[in[i] >> 30] += other[i];
}

LOOP(pointer_chase, uint32_t) {
    uint32_t at = 0;
    for (int i = 0; i < count; i++) at = out[at] % 8, out[at] += in[i];
    result = at;
}

LOOP(volatile_order, uint32_t) {
    volatile uint32_t *cell = out;
    for (int i = 0; i < count; i++) *cell = in[i], out[i + 1] = *cell * 3;
}

// A hash's message schedule and a multi-word shift, both of which load what an earlier iteration stored.
LOOP(message_schedule, uint32_t) {
    for (int i = 0; i < count; i++)
        out[i + 16] = out[i] + __builtin_rotateright32(out[i + 1], 7) + out[i + 9] +
                      (__builtin_rotateright32(out[i + 14], 17) ^ out[i + 14] >> 10);
}

LOOP(shift_words, uint32_t) {
    for (int i = count; i > 0; i--) out[i] = out[i] << 5 | out[i - 1] >> 27;
}

LOOP(add_with_carry, uint32_t) {
    uint64_t carry = 0;
    for (int i = 0; i < count; i++)
        carry += (uint64_t)in[i] * other[0] + out[i], out[i] = (uint32_t)carry, carry >>= 32;
    result = carry;
}

// Values handed down a chain of registers, with each link live afterwards.
LOOP(delay_line, uint32_t) {
    uint32_t x0 = 1, x1 = 2, x2 = 3, x3 = 4;
    for (int i = 0; i < count; i++) x3 = x2, x2 = x1, x1 = x0, x0 = in[i], out[i] = x0 * x3 + x1 * 5 - x2;
    result = x0 + 3 * x1 + 5 * x2 + 7 * x3;
}

LOOP(unread_delay_line, uint32_t) {
    uint32_t x0 = 1, x1 = 2, x2 = 3;
    for (int i = 0; i < count; i++) x2 = x1, x1 = x0, x0 = in[i] * other[i];
    result = x2;
}

LOOP(feedback, uint32_t) {
    uint32_t y1 = 5, y2 = 6;
    for (int i = 0; i < count; i++) {
        uint32_t y = in[i] * 3 + y1 * other[0] + y2 * other[1];
        y2 = y1, y1 = out[i] = y;
    }
    result = y1 ^ y2;
}

LOOP(feedback_floats, float) {
    float y1 = 5, y2 = 6;
    for (int i = 0; i < count; i++) {
        float y = in[i] + y1 * 0.3f - y2 * 0.7f;
        y2 = y1, y1 = out[i] = y;
    }
    result = real_bits(y2);
}

LOOP(swapping, uint32_t) {
    uint32_t x = other[0], y = other[1];
    for (int i = 0; i < count; i++) {
        uint32_t old = x;
        out[i] = in[i] * x, x = y, y = old;
    }
    result = x - 2 * y;
}

LOOP(invariant_after_first, uint32_t) {
    uint32_t gain = 9, later = other[0];
    for (int i = 0; i < count; i++) out[i] = in[i] * gain, gain = later;
    result = gain;
}

LOOP(fibonacci, uint64_t) {
    uint64_t x = in[0], y = in[1];
    for (int i = 0; i < count; i++) y += x, x = y - x, out[i] = x;
    result = y;
}

// Values from early and late in the body are wanted after the loop.
LOOP(live_after, uint32_t) {
    uint32_t loaded = 1, product = 2, last = 3;
    for (int i = 0; i < count; i++) loaded = in[i], product = loaded * other[i], out[i] = last = product * product >> 3;
    result = loaded + 3 * product + ((uint64_t)last << 32);
}

LOOP(pointers_after, uint16_t) {
    uint16_t *from = in, *to = out;
    while (count--) *to++ = *from * 3, from += 2;
    record((uint16_t *)opaque_pointer(from) - in);
    result = (uint16_t *)opaque_pointer(to) - out;
}

LOOP(index_of_maximum, int32_t) {
    int best = -1;
    int32_t most = 0;
    for (int i = 0; i < count; i++)
        if (in[i] > most) most = in[i], best = i;
    result = (uint64_t)most << 32 | (uint32_t)best;
}

LOOP(condition_after, uint32_t) {
    _Bool above = 0;
    for (int i = 0; i < count; i++) out[i] = above ? in[i] : 7, above = in[i] * 3 > other[i];
    result = above;
}

LOOP(conditional_store, int16_t) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (in[i] > other[i]) out[kept++] = in[i];
    result = kept;
}
