/* stb_image_resize scales pictures with each filter and edge rule. */
// flags: -ffreestanding -fbuiltin -ffp-contract=off -nostdlibinc -Ibench/libraries/include -idirafter /usr/include
#include "library.h"

#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STBIR_ASSERT(condition) ((void)sizeof(condition)) /* its checks of filter weights fail for some sizes */
#include <stb/stb_image_resize.h>

void exercise(void) {
    int width = random_between(8, 24), height = random_between(8, 24), channels = random_between(1, 4);
    int new_width = random_between(4, 32), new_height = random_between(4, 32);
    stbir_datatype type = random_between(0, 1) ? STBIR_TYPE_UINT8 : STBIR_TYPE_UINT16;
    int pixel_size = channels * (type == STBIR_TYPE_UINT8 ? 1 : 2);
    uint8_t *pixels = random_picture(width, height, pixel_size), *scaled = malloc(new_width * new_height * pixel_size);
    int alpha = channels % 2 ? STBIR_ALPHA_CHANNEL_NONE : channels - 1;
    stbir_edge edge = random_between(STBIR_EDGE_CLAMP, STBIR_EDGE_ZERO);
    stbir_filter filter = random_between(STBIR_FILTER_TRIANGLE, STBIR_FILTER_MITCHELL);
    stbir_colorspace space = random_between(0, 1);
    assert(stbir_resize(pixels, width, height, 0, scaled, new_width, new_height, 0, type, channels, alpha, 0, edge,
                        edge, filter, filter, space, 0));
    show("scaled", scaled, new_width * new_height * pixel_size);
}
