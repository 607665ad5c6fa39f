/* stb_image decodes what stb_image_write made. */
// flags: -ffreestanding -fbuiltin -ffp-contract=off -nostdlibinc -Ibench/libraries/include -idirafter /usr/include
#include "library.h"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_NO_STDIO
#define STBI_NO_SIMD
#define STBI_NO_HDR
#define STBI_NO_LINEAR
#define STBI_NO_THREAD_LOCALS
#include <stb/stb_image.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

typedef struct {
    uint8_t *pixels;
    int width, height, channels;
    uint8_t file[1 << 16];
    int file_size;
} Picture;

static void append(void *context, void *bytes, int size) {
    Picture *picture = context;
    assert(picture->file_size + size <= COUNT(picture->file));
    memcpy(picture->file + picture->file_size, bytes, size);
    picture->file_size += size;
}

static void decode(const char *format, Picture *picture, int is_lossless) {
    show(format, picture->file, picture->file_size);
    int width, height, channels, wanted = is_lossless ? picture->channels : random_between(1, 4);
    uint8_t *pixels = stbi_load_from_memory(picture->file, picture->file_size, &width, &height, &channels, wanted);
    assert(pixels && width == picture->width && height == picture->height);
    show("decoded", pixels, width * height * wanted);
    assert(!is_lossless || !memcmp(pixels, picture->pixels, width * height * wanted));
    picture->file_size = 0;
}

void exercise(void) {
    static Picture picture;
    int width = picture.width = random_between(1, 48), height = picture.height = random_between(1, 48);
    int channels = picture.channels = random_between(1, 4);
    uint8_t *pixels = picture.pixels = random_picture(width, height, channels);
    stbi_write_force_png_filter = random_between(-1, 4);
    stbi_write_tga_with_rle = random_between(0, 1);

    assert(stbi_write_png_to_func(append, &picture, width, height, channels, pixels, 0));
    decode("png", &picture, 1);
    assert(stbi_write_tga_to_func(append, &picture, width, height, channels, pixels));
    decode("tga", &picture, 1);
    assert(stbi_write_bmp_to_func(append, &picture, width, height, channels, pixels));
    decode("bmp", &picture, channels == 3);
    assert(stbi_write_jpg_to_func(append, &picture, width, height, channels, pixels, random_between(10, 100)));
    decode("jpeg", &picture, 0);
}
