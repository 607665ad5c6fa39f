// Byte-oriented AES-128 in CBC mode.
// expect: 0x32fd23e6
#include "workload.h"

static uint8_t sbox[256], key[16], schedule[176], iv[16], buf[400];

static inline uint8_t xtime(uint8_t v) { return (uint8_t)(v << 1 ^ (v >> 7) * 0x1b); }

KERNEL void expand_key(uint8_t *w, const uint8_t *k) {
    uint8_t rcon = 1;
    memcpy(w, k, 16);
    for (int i = 16; i < 176; i += 4) {
        uint8_t t[4] = {w[i - 4], w[i - 3], w[i - 2], w[i - 1]};
        if (i % 16 == 0) {
            uint8_t first = t[0];
            t[0] = sbox[t[1]] ^ rcon;
            t[1] = sbox[t[2]];
            t[2] = sbox[t[3]];
            t[3] = sbox[first];
            rcon = xtime(rcon);
        }
        for (int j = 0; j < 4; j++) w[i + j] = w[i + j - 16] ^ t[j];
    }
}

KERNEL void encrypt_block(uint8_t *s, const uint8_t *w, int rounds) {
    uint8_t t[16];
    for (int i = 0; i < 16; i++) s[i] ^= w[i];
    for (int r = 1;; r++) {
        w += 16;
        for (int i = 0; i < 16; i++) t[i] = sbox[s[(i * 5) & 15]];
        if (r == rounds) break;
        for (int c = 0; c < 16; c += 4) {
            uint8_t all = t[c] ^ t[c + 1] ^ t[c + 2] ^ t[c + 3];
            for (int j = 0; j < 4; j++) s[c + j] = t[c + j] ^ all ^ xtime(t[c + j] ^ t[c + (j + 1) % 4]) ^ w[c + j];
        }
    }
    for (int i = 0; i < 16; i++) s[i] = t[i] ^ w[i];
}

KERNEL void cbc_encrypt(uint8_t *p, int blocks, const uint8_t *chain, const uint8_t *w, int rounds) {
    for (; blocks > 0; blocks--, chain = p, p += 16) {
        for (int i = 0; i < 16; i++) p[i] ^= chain[i];
        encrypt_block(p, w, rounds);
    }
}

void setup(void) {
    uint8_t power[255], g = 1;
    for (int i = 0; i < 255; i++) {
        power[i] = g;
        g ^= xtime(g);
    }
    sbox[0] = 0x63;
    for (int i = 0; i < 255; i++) {
        unsigned v = power[(255 - i) % 255];
        v ^= v << 1 ^ v << 2 ^ v << 3 ^ v << 4;
        sbox[power[i]] = (uint8_t)(v ^ v >> 8 ^ 0x63);
    }
    for (int i = 0; i < 16; i++) {
        key[i] = rnd();
        iv[i] = rnd();
    }
    for (int i = 0; i < 400; i++) buf[i] = rnd();
}

void run(void) {
    expand_key(schedule, key);
    cbc_encrypt(buf, opaque(24), iv, schedule, opaque(10));
    cbc_encrypt(buf + 384, opaque(1), iv, schedule, opaque(10));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, buf, sizeof buf);
    h = hash_bytes(h, schedule, sizeof schedule);
    return h;
}
