/* A level meter for blocks of sound. */
#include <stdint.h>

struct meter {
    volatile uint32_t energy; /* an interrupt shows it on a display */
};

void measure(struct meter *meter, const int16_t *samples, int count);
