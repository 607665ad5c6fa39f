#include "levels.h"

#include <stdio.h>

enum { SAMPLES = 256, BLOCKS = 200 };

int main(void) {
    static int16_t samples[SAMPLES];
    static struct meter meter;
    for (int at = 0; at < SAMPLES; at++) samples[at] = (int16_t)(at * at % 200 - 100);
    for (int block = 0; block < BLOCKS; block++) measure(&meter, samples, SAMPLES);
    printf("energy %u\n", (unsigned)meter.energy);
    return 0;
}
