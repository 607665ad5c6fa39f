// Sobel gradient magnitude of an 8-bit image, then a threshold with a count.
// expect: 0xa75142c7
#include "workload.h"

static uint8_t img[66 * 50], edge[66 * 50], tiny[9 * 5];
static uint32_t count;

static inline int iabs(int v) { return v < 0 ? -v : v; }

KERNEL void sobel(const uint8_t *restrict src, uint8_t *restrict dst, int w, int h) {
    for (int y = 1; y < h - 1; y++) {
        const uint8_t *t = src + (y - 1) * w, *m = t + w, *b = m + w;
        for (int x = 1; x < w - 1; x++) {
            int gx = t[x + 1] - t[x - 1] + 2 * (m[x + 1] - m[x - 1]) + b[x + 1] - b[x - 1];
            int gy = b[x - 1] + 2 * b[x] + b[x + 1] - t[x - 1] - 2 * t[x] - t[x + 1];
            int g = iabs(gx) + iabs(gy);
            dst[y * w + x] = g > 255 ? 255 : g;
        }
    }
}

KERNEL uint32_t suppress(uint8_t *p, int n, int level) {
    uint32_t kept = 0;
    for (int i = 0; i < n; i++) {
        if (p[i] < level) p[i] = 0;
        else kept++;
    }
    return kept;
}

void setup(void) {
    for (int i = 0; i < 3300; i++) img[i] = i % 66 * 2 + (rnd() & 63);
}

void run(void) {
    sobel(img, edge, opaque(66), opaque(50));
    sobel(img, tiny, opaque(9), opaque(5));
    count = suppress(edge, opaque(3300), opaque(60));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, edge, sizeof edge);
    h = hash_bytes(h, tiny, sizeof tiny);
    h = hash_bytes(h, &count, sizeof count);
    return h;
}
