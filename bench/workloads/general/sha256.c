// SHA-256 with a streaming interface.
// expect: 0x1c9a2d4f
#include "workload.h"

typedef struct {
    uint32_t h[8];
    uint64_t length;
    uint8_t block[64];
} Sha;

static uint32_t round_k[64], initial[8];
static uint8_t msg[1100], digest[2][32];

static inline uint32_t ror(uint32_t v, int n) { return v >> n | v << (32 - n); }

KERNEL void sha_block(uint32_t *st, const uint8_t *p) {
    uint32_t w[64];
    for (int i = 0; i < 16; i++, p += 4) w[i] = (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
    for (int i = 16; i < 64; i++) {
        uint32_t x = w[i - 15], y = w[i - 2];
        w[i] = w[i - 16] + (ror(x, 7) ^ ror(x, 18) ^ x >> 3) + w[i - 7] + (ror(y, 17) ^ ror(y, 19) ^ y >> 10);
    }
    uint32_t a = st[0], b = st[1], c = st[2], d = st[3], e = st[4], f = st[5], g = st[6], h = st[7];
    for (int i = 0; i < 64; i++) {
        uint32_t t = h + (ror(e, 6) ^ ror(e, 11) ^ ror(e, 25)) + ((e & f) ^ (~e & g)) + round_k[i] + w[i];
        uint32_t u = (ror(a, 2) ^ ror(a, 13) ^ ror(a, 22)) + ((a & b) | (c & (a | b)));
        h = g;
        g = f;
        f = e;
        e = d + t;
        d = c;
        c = b;
        b = a;
        a = t + u;
    }
    st[0] += a;
    st[1] += b;
    st[2] += c;
    st[3] += d;
    st[4] += e;
    st[5] += f;
    st[6] += g;
    st[7] += h;
}

KERNEL void sha_update(Sha *s, const uint8_t *p, size_t n) {
    while (n) {
        size_t at = s->length & 63, take = 64 - at < n ? 64 - at : n;
        if (take == 64) sha_block(s->h, p);
        else {
            for (size_t i = 0; i < take; i++) s->block[at + i] = p[i];
            if (at + take == 64) sha_block(s->h, s->block);
        }
        s->length += take;
        p += take;
        n -= take;
    }
}

KERNEL void sha_final(Sha *s, uint8_t *out) {
    static const uint8_t pad[64] = {0x80};
    uint8_t tail[8];
    for (int i = 0; i < 8; i++) tail[i] = (uint8_t)(s->length * 8 >> (56 - 8 * i));
    sha_update(s, pad, 1 + ((55 - s->length) & 63));
    sha_update(s, tail, 8);
    for (int i = 0; i < 32; i++) out[i] = (uint8_t)(s->h[i / 4] >> (24 - i % 4 * 8));
}

/* The constants are random: the work done does not depend on them. */
void setup(void) {
    for (int i = 0; i < 64; i++) round_k[i] = rnd();
    for (int i = 0; i < 8; i++) initial[i] = rnd();
    for (int i = 0; i < 1100; i++) msg[i] = rnd();
}

void run(void) {
    for (int m = 0; m < 2; m++) {
        Sha s = {0};
        memcpy(s.h, initial, sizeof initial);
        sha_update(&s, msg, opaque(13));
        sha_update(&s, msg + 13, opaque(m ? 7 : 1080));
        sha_final(&s, digest[m]);
    }
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, digest, sizeof digest);
    return h;
}
