// RGBA to grey with de-interleaving loads and narrowing, and RGB565 blending.
// expect: 0x45f10087
#include "workload.h"
#include <arm_mve.h>

static uint8_t rgba[4 * 8192], grey[8192 + 21];
static uint16_t fg[4096], bg[4096];

KERNEL void to_grey(const uint8_t *s, uint8_t *d, int n) {
    const uint8x16_t kr = vdupq_n_u8(77), kg = vdupq_n_u8(150), kb = vdupq_n_u8(29);
    for (; n >= 16; n -= 16, s += 64, d += 16) {
        uint8x16x4_t px = vld4q(s);
        uint16x8_t even = vmullbq_int(px.val[0], kr), odd = vmulltq_int(px.val[0], kr);
        even = vaddq(even, vaddq(vmullbq_int(px.val[1], kg), vmullbq_int(px.val[2], kb)));
        odd = vaddq(odd, vaddq(vmulltq_int(px.val[1], kg), vmulltq_int(px.val[2], kb)));
        vst1q(d, vrshrntq(vrshrnbq(vuninitializedq_u8(), even, 8), odd, 8));
    }
    for (; n > 0; n--, s += 4) *d++ = (77 * s[0] + 150 * s[1] + 29 * s[2] + 128) >> 8;
}

KERNEL void blend565(const uint16_t *s, uint16_t *d, int w, int h, int stride, uint16_t alpha) {
    const uint16_t rest = 256 - alpha;
    const uint16x8_t five = vdupq_n_u16(31), six = vdupq_n_u16(63);
    for (; h > 0; h--, s += stride, d += stride)
        for (int x = 0; x < w; x += 8) {
            mve_pred16_t p = vctp16q(w - x);
            uint16x8_t a = vld1q_z(s + x, p), b = vld1q_z(d + x, p);
            uint16x8_t red = vmlaq(vmulq(vshrq(a, 11), alpha), vshrq(b, 11), rest);
            uint16x8_t green = vmlaq(vmulq(vandq(vshrq(a, 5), six), alpha), vandq(vshrq(b, 5), six), rest);
            uint16x8_t blue = vmlaq(vmulq(vandq(a, five), alpha), vandq(b, five), rest);
            vst1q_p(d + x, vsliq(vsliq(vshrq(blue, 8), vshrq(green, 8), 5), vshrq(red, 8), 11), p);
        }
}

void setup(void) {
    for (int i = 0; i < 32768; i++) rgba[i] = rnd();
    for (int i = 0; i < 4096; i++) {
        fg[i] = rnd();
        bg[i] = rnd();
    }
}

void run(void) {
    to_grey(rgba, grey, opaque(8192));
    to_grey(rgba + 4, grey + 8192, opaque(21));
    blend565(fg, bg, opaque(123), opaque(32), opaque(128), opaque(90));
    blend565(fg + 9, bg + 1, opaque(5), opaque(3), opaque(128), opaque(200));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, grey, sizeof grey);
    h = hash_bytes(h, bg, sizeof bg);
    return h;
}
