/* Runs a library's driver for each seed. clang compiles this file, whatever the back end under test. */
#include "library.h"

extern const uint32_t first_seed, seed_count;

static uint32_t state;
static uint64_t heap[1 << 19];
static size_t heap_used;

void *shim_reallocate(void *old, size_t size) {
    uint64_t *block = heap + heap_used + 1;
    heap_used += 1 + (size + 7) / 8;
    assert(heap_used <= COUNT(heap));
    block[-1] = size;
    size_t old_size = old ? ((uint64_t *)old)[-1] : 0;
    if (old) memcpy(block, old, old_size < size ? old_size : size);
    return block;
}

void shim_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    char *first = items, *held = malloc(size);
    for (size_t i = 1; i < count; i++) {
        char *place = first + i * size;
        memcpy(held, place, size);
        for (; place > first && compare(place - size, held) > 0; place -= size) memcpy(place, place - size, size);
        memcpy(place, held, size);
    }
}

int shim_compare(const char *a, const char *b, size_t limit) {
    for (; limit && *a && *a == *b; limit--) a++, b++;
    return limit ? (uint8_t)*a - (uint8_t)*b : 0;
}

uint32_t random_word(void) {
    uint32_t x = state += 0x9e3779b9u;
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
}

int random_between(int least, int most) { return least + (int)(random_word() % (most - least + 1)); }

uint8_t *random_bytes(size_t size) {
    uint8_t *bytes = malloc(size);
    for (size_t i = 0; i < size; i++) bytes[i] = random_word();
    return bytes;
}

uint8_t *random_picture(int width, int height, int channels) {
    uint8_t *pixels = malloc(width * height * channels), *next = pixels;
    int across = random_between(0, 9), down = random_between(0, 9), noise = random_between(0, 60);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int channel = 0; channel < channels; channel++)
                *next++ = y % 8 < 2 ? 40 * channel : x * across + y * down * channel + random_between(0, noise);
    return pixels;
}

static uint32_t seed;

void show(const char *name, const void *bytes, size_t size) {
    char digits[12] = {0}, *first = digits + 11;
    for (uint32_t rest = seed; rest || !*first; rest /= 10) *--first = '0' + rest % 10;
    const char *words[] = {"seed ", first, " ", name, " "};
    for (int i = 0; i < COUNT(words); i++) print_text(words[i]);
    print_hex(hash_bytes(HASH_SEED, bytes, size));
}

int main(int argc, char **argv) {
    (void)argc, (void)argv;
    for (seed = first_seed; seed - first_seed < seed_count; seed++) {
        state = seed * 0x632be5abu;
        memset(heap, 0, heap_used * sizeof *heap);
        heap_used = 0;
        exercise();
    }
    return 0;
}
