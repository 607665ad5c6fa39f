/* stb_rect_pack, stb_perlin and stb_dxt. */
// flags: -ffreestanding -fbuiltin -ffp-contract=off -nostdlibinc -Ibench/libraries/include -idirafter /usr/include
#include "library.h"

#define STB_RECT_PACK_IMPLEMENTATION
#include <stb/stb_rect_pack.h>
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>
#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>

static void pack_rectangles(void) {
    stbrp_context context;
    stbrp_node nodes[128];
    stbrp_rect rectangles[60];
    for (int i = 0; i < COUNT(rectangles); i++) {
        int width = random_between(1, 30);
        rectangles[i] = (stbrp_rect){.id = i, .w = width, .h = random_between(1, 30)};
    }
    stbrp_init_target(&context, random_between(64, 128), 128, nodes, COUNT(nodes));
    stbrp_setup_heuristic(&context, random_between(0, 1));
    stbrp_pack_rects(&context, rectangles, COUNT(rectangles));
    show("rectangles", rectangles, sizeof rectangles);
}

static float random_coordinate(void) { return random_between(-50000, 50000) / 997.0f; }

static void make_noise(void) {
    float samples[20][5];
    for (int i = 0; i < COUNT(samples); i++) {
        float x = random_coordinate(), y = random_coordinate(), z = random_coordinate();
        samples[i][0] = stb_perlin_noise3_seed(x, y, z, 0, 16, 0, i);
        samples[i][1] = stb_perlin_ridge_noise3(x, y, z, 2, 0.5f, 1, 4);
        samples[i][2] = stb_perlin_fbm_noise3(x, y, z, 2.1f, 0.6f, 5);
        samples[i][3] = stb_perlin_turbulence_noise3(x, y, z, 1.9f, 0.4f, 3);
        samples[i][4] = stb_perlin_noise3_wrap_nonpow2(x, y, z, 7, 11, 13, i);
    }
    show("noise", samples, sizeof samples);
}

static void compress_blocks(void) {
    ALIGNED(4) uint8_t blocks[12][32] = {0};
    const uint8_t *pixels = random_picture(16, COUNT(blocks), 4);
    for (int i = 0; i < COUNT(blocks); i++) {
        stb_compress_dxt_block(blocks[i], pixels + 64 * i, i % 2, i % 3 ? STB_DXT_HIGHQUAL : STB_DXT_NORMAL);
        stb_compress_bc5_block(blocks[i] + 16, pixels + 64 * i);
    }
    show("blocks", blocks, sizeof blocks);
}

void exercise(void) {
    pack_rectangles();
    make_noise();
    compress_blocks();
}
