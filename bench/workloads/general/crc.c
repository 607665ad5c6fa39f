// Packet checksums: table-driven CRC-32, bitwise CRC-16 and Adler-32.
// expect: 0xb460cb19
#include "workload.h"

static uint8_t data[2048];
static uint32_t table[256], res[6];

KERNEL void crc32_init(uint32_t *t, uint32_t poly) {
    for (uint32_t i = 0; i < 256; i++) {
        uint32_t c = i;
        for (int k = 0; k < 8; k++) c = c & 1 ? poly ^ c >> 1 : c >> 1;
        t[i] = c;
    }
}

KERNEL uint32_t crc32(uint32_t crc, const uint8_t *p, size_t n) {
    crc = ~crc;
    while (n--) crc = table[(crc ^ *p++) & 255] ^ crc >> 8;
    return ~crc;
}

KERNEL uint16_t crc16(const uint8_t *p, int n) {
    uint16_t crc = 0xffff;
    for (int i = 0; i < n; i++) {
        crc ^= p[i] << 8;
        for (int b = 8; b; b--) {
            if (crc & 0x8000) crc = crc << 1 ^ 0x1021;
            else crc <<= 1;
        }
    }
    return crc;
}

KERNEL uint32_t adler32(const uint8_t *p, size_t n) {
    uint32_t a = 1, b = 0;
    while (n) {
        size_t chunk = n < 512 ? n : 512;
        n -= chunk;
        do {
            a += *p++;
            b += a;
        } while (--chunk);
        a %= 65521;
        b %= 65521;
    }
    return b << 16 | a;
}

void setup(void) {
    for (int i = 0; i < 2048; i++) data[i] = rnd();
}

void run(void) {
    crc32_init(table, 0xedb88320u);
    res[0] = crc32(0, data, opaque(1500));
    res[1] = crc32(res[0], data + 1501, opaque(13));
    res[2] = crc16(data, opaque(512));
    res[3] = crc16(data + 7, opaque(3));
    res[4] = adler32(data, opaque(2048));
    res[5] = adler32(data + 1, opaque(29));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, res, sizeof res);
    h = hash_bytes(h, table, sizeof table);
    return h;
}
