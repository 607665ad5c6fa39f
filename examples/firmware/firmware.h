#ifndef FIRMWARE_H
#define FIRMWARE_H

#include <stdint.h>

/* What the core pushes when it takes an exception. */
typedef struct {
    uint32_t r0, r1, r2, r3, r12, lr, pc, xpsr;
} ExceptionFrame;

void on_tick(const ExceptionFrame *interrupted);

/* out = (a * gain + b) saturated, in Q15. */
void scale_and_add(int16_t *restrict out, const int16_t *a, const int16_t *b, int16_t gain, int count);

#endif
