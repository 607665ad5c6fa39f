/* Runs each case, and prints where the image first differs from what the meaning gave. */
#include "image.h"
#include "program.h"

extern const uint8_t cases[];
extern void (*const probes[])(void);
void prepare_image(void);
/* Loads the registers from the image, jumps to the probe, and stores them when that jumps to `resume`. */
void run_probe(void (*probe)(void));

static uint32_t expected[IMAGE_BYTES / 4], before[IMAGE_BYTES / 4];
static const uint8_t *next = cases;

static uint32_t take(void) {
    next += 2;
    return next[-2] | next[-1] << 8;
}

/* The bytes come from the case, unless there is a source. */
static void apply_runs(uint8_t *image, const volatile uint8_t *source) {
    for (uint32_t offset = take(), length = take(); length; offset = take(), length = take())
        for (; length; length--, offset++) image[offset] = source ? source[offset] : *next++;
}

static void print_word(const char *what, uint32_t value) {
    print_text(what);
    print_hex(value);
}

static void report(uint32_t probe, uint32_t at, uint32_t found) {
    print_word("probe ", probe);
    print_word("offset ", 4 * at);
    print_word("meaning ", expected[at]);
    print_word("machine ", found);
    for (uint32_t word = IMAGE_WORDS / 4; word < IMAGE_BYTES / 4; word++) print_word("before ", before[word]);
}

int main(void) {
    volatile uint32_t *image = (volatile uint32_t *)IMAGE_ADDRESS;
    uint32_t count = 0, failed = LAST_PROBE;
    prepare_image();
    for (uint32_t probe = take(); probe != LAST_PROBE; probe = take(), count++) {
        apply_runs((uint8_t *)expected, 0);
        for (uint32_t at = 0; at < COUNT(expected); at++) image[at] = before[at] = expected[at];
        run_probe(probes[probe]);
        apply_runs((uint8_t *)expected, 0);
        apply_runs((uint8_t *)expected, (const volatile uint8_t *)image);
        for (uint32_t at = 0; at < COUNT(expected) && failed != probe; at++)
            if (image[at] != expected[at]) report(failed = probe, at, image[at]);
    }
    print_word("cases ", count);
    return 0;
}
