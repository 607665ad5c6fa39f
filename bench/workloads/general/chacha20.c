// ChaCha20 stream cipher.
// expect: 0x7081c4ea
#include "workload.h"

static uint32_t state[16];
static uint8_t plain[2048], cipher[2048 + 37];

static inline uint32_t rol(uint32_t v, int n) { return v << n | v >> (32 - n); }

static inline void quarter(uint32_t *x, int a, int b, int c, int d) {
    x[a] += x[b];
    x[d] = rol(x[d] ^ x[a], 16);
    x[c] += x[d];
    x[b] = rol(x[b] ^ x[c], 12);
    x[a] += x[b];
    x[d] = rol(x[d] ^ x[a], 8);
    x[c] += x[d];
    x[b] = rol(x[b] ^ x[c], 7);
}

KERNEL void chacha_block(const uint32_t *in, uint8_t *out, int rounds) {
    uint32_t x[16];
    for (int i = 0; i < 16; i++) x[i] = in[i];
    for (; rounds > 0; rounds -= 2) {
        quarter(x, 0, 4, 8, 12);
        quarter(x, 1, 5, 9, 13);
        quarter(x, 2, 6, 10, 14);
        quarter(x, 3, 7, 11, 15);
        quarter(x, 0, 5, 10, 15);
        quarter(x, 1, 6, 11, 12);
        quarter(x, 2, 7, 8, 13);
        quarter(x, 3, 4, 9, 14);
    }
    for (int i = 0; i < 16; i++) {
        uint32_t v = x[i] + in[i];
        *out++ = v;
        *out++ = v >> 8;
        *out++ = v >> 16;
        *out++ = v >> 24;
    }
}

KERNEL void chacha_xor(uint32_t *st, const uint8_t *src, uint8_t *dst, size_t n, int rounds) {
    uint8_t key[64];
    while (n) {
        size_t take = n < 64 ? n : 64;
        chacha_block(st, key, rounds);
        if (++st[12] == 0) st[13]++;
        for (size_t i = 0; i < take; i++) dst[i] = src[i] ^ key[i];
        src += take;
        dst += take;
        n -= take;
    }
}

void setup(void) {
    memcpy(state, "expand 32-byte k", 16);
    for (int i = 4; i < 16; i++) state[i] = rnd();
    for (int i = 0; i < 2048; i++) plain[i] = rnd();
}

void run(void) {
    chacha_xor(state, plain, cipher, opaque(2048), opaque(20));
    chacha_xor(state, plain + 3, cipher + 2048, opaque(37), opaque(8));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, cipher, sizeof cipher);
    h = hash_bytes(h, state, sizeof state);
    return h;
}
