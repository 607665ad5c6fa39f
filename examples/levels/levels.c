#include "levels.h"

void measure(struct meter *meter, const int16_t *samples, int count) {
    for (int at = 0; at < count; at++) meter->energy += (uint32_t)(samples[at] * samples[at]);
}
