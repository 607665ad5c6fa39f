// Block-matching motion search by sum of absolute differences.
// expect: 0x83d4871c
#include "workload.h"

static uint8_t cur[48 * 48], ref[48 * 48];
static int32_t best[3][3];

static inline int iabs(int v) { return v < 0 ? -v : v; }

KERNEL uint32_t sad_block(const uint8_t *a, const uint8_t *b, int stride, int w, int h) {
    uint32_t sum = 0;
    for (; h > 0; h--, a += stride, b += stride)
        for (int x = 0; x < w; x++) sum += iabs(a[x] - b[x]);
    return sum;
}

KERNEL void motion_search(const uint8_t *blk, const uint8_t *centre, int stride, int size, int range, int32_t *res) {
    uint32_t low = UINT32_MAX;
    for (int dy = -range; dy <= range; dy++)
        for (int dx = -range; dx <= range; dx++) {
            uint32_t cost = sad_block(blk, centre + dy * stride + dx, stride, size, size) + 4 * (iabs(dx) + iabs(dy));
            if (cost < low) {
                low = cost;
                res[0] = dx;
                res[1] = dy;
            }
        }
    res[2] = (int32_t)low;
}

void setup(void) {
    for (int i = 0; i < 2304; i++) ref[i] = rnd();
    for (int i = 0; i < 2304; i++) cur[i] = ref[(i + 50) % 2304] ^ (rnd() & 7);
}

void run(void) {
    int at = 16 * 48 + 16;
    motion_search(cur + at, ref + at, opaque(48), opaque(16), opaque(3), best[0]);
    motion_search(cur + at, ref + at, opaque(48), opaque(8), opaque(2), best[1]);
    motion_search(cur + at, ref + at, opaque(48), opaque(5), opaque(1), best[2]);
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, best, sizeof best);
    return h;
}
