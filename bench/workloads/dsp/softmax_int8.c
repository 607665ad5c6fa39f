// Row-wise int8 softmax with a fixed-point base-2 exponential.
// expect: 0xd39caeae
#include "workload.h"

static int8_t logits[24 * 100];
static uint8_t prob[24 * 100 + 21];
static uint16_t scratch[100];

static inline uint32_t exp2_neg(uint32_t x) {
    uint32_t f = x & 255, whole = x >> 8;
    uint32_t p = 32768 - ((f * (22016 - ((f * 5632) >> 8))) >> 8);
    return whole > 15 ? 0 : p >> whole;
}

KERNEL void softmax(const int8_t *in, uint8_t *out, uint16_t *restrict e, int rows, int n, int scale) {
    for (; rows > 0; rows--, in += n, out += n) {
        int8_t top = -128;
        for (int i = 0; i < n; i++)
            if (in[i] > top) top = in[i];
        uint32_t sum = 0;
        for (int i = 0; i < n; i++) {
            uint32_t v = exp2_neg((uint32_t)((top - in[i]) * scale));
            e[i] = (uint16_t)v;
            sum += v;
        }
        uint32_t inv = 0x80000000u / sum;
        for (int i = 0; i < n; i++) {
            uint32_t v = (e[i] * inv + (1u << 22)) >> 23;
            out[i] = v > 255 ? 255 : v;
        }
    }
}

void setup(void) {
    for (int i = 0; i < 2400; i++) logits[i] = (int32_t)rnd() >> 24;
}

void run(void) {
    softmax(logits, prob, scratch, opaque(24), opaque(100), opaque(23));
    softmax(logits, prob + 2400, scratch, opaque(3), opaque(7), opaque(9));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, prob, sizeof prob);
    h = hash_bytes(h, scratch, sizeof scratch);
    return h;
}
