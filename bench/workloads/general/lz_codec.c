// LZ77 block compression with a hash of recent positions, and decompression.
// expect: 0x2e975424
#include "workload.h"

static uint8_t text[3000], packed[3400], unpacked[3100];
static uint16_t recent[512];
static int32_t sizes[3];

static uint8_t *put_literals(uint8_t *o, const uint8_t *p, int n) {
    while (n > 0) {
        int take = n > 128 ? 128 : n;
        *o++ = take - 1;
        n -= take;
        while (take--) *o++ = *p++;
    }
    return o;
}

KERNEL int lz_compress(const uint8_t *in, int n, uint8_t *out, uint16_t *table) {
    uint8_t *o = out;
    int pending = 0, i = 0;
    while (i + 3 <= n) {
        uint32_t h = (uint32_t)(in[i] | in[i + 1] << 8 | in[i + 2] << 16) * 2654435761u >> 23;
        int from = table[h], len = 0;
        table[h] = i;
        if (from < i && i - from < 2048)
            while (len < 18 && i + len < n && in[from + len] == in[i + len]) len++;
        if (len < 3) {
            i++;
            continue;
        }
        o = put_literals(o, in + pending, i - pending);
        *o++ = 0x80 | (len - 3) << 3 | (i - from) >> 8;
        *o++ = (uint8_t)(i - from);
        pending = i += len;
    }
    return (int)(put_literals(o, in + pending, n - pending) - out);
}

KERNEL int lz_decompress(const uint8_t *in, int n, uint8_t *out, int room) {
    const uint8_t *end = in + n;
    uint8_t *o = out, *limit = out + room;
    while (in < end) {
        unsigned tag = *in++;
        if (tag < 0x80) {
            int len = tag + 1;
            if (len > end - in || len > limit - o) return -1;
            do *o++ = *in++;
            while (--len);
        } else {
            if (in == end) return -2;
            int len = (tag >> 3 & 15) + 3, dist = (tag & 7) << 8 | *in++;
            if (dist > o - out || len > limit - o) return -3;
            const uint8_t *from = o - dist;
            while (len--) *o++ = *from++;
        }
    }
    return (int)(o - out);
}

void setup(void) {
    for (int i = 0; i < 3000;) {
        int len = 2 + rnd() % 14, back = i > 300 && rnd() % 3 ? 1 + rnd() % 300 : 0;
        for (; len && i < 3000; len--, i++) text[i] = back ? text[i - back] : 'a' + rnd() % 26;
    }
}

void run(void) {
    sizes[0] = lz_compress(text, opaque(3000), packed, recent);
    sizes[1] = lz_decompress(packed, sizes[0], unpacked, opaque(3000));
    sizes[2] = lz_decompress(packed, opaque(200), unpacked + 3000, opaque(100));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, packed, sizeof packed);
    h = hash_bytes(h, unpacked, sizeof unpacked);
    h = hash_bytes(h, sizes, sizeof sizes);
    return h;
}
