/* Runs an MVE loop while SysTick interrupts it, with a handler that runs the same loop. Both check their results. */
#include "firmware.h"

#include <stdbool.h>
#include <stdio.h>

#define SYSTICK_CONTROL (*(volatile uint32_t *)0xe000e010)
#define SYSTICK_RELOAD (*(volatile uint32_t *)0xe000e014)
#define SYSTICK_VALUE (*(volatile uint32_t *)0xe000e018)

enum { SAMPLES = 4003, TICK_SAMPLES = 13, ROUNDS = 20, TICK_CYCLES = 2000, GUARD = 0x5a5a };

static int16_t a[SAMPLES], b[SAMPLES];
static volatile unsigned ticks_in_loop, wrong_ticks;
static volatile int16_t tick_gain = -12345;

__attribute__((constructor)) static void make_signals(void) {
    uint32_t state = 1;
    for (int at = 0; at < SAMPLES; at++) {
        state = state * 1664525 + 1013904223;
        a[at] = (int16_t)(state >> 16);
        b[at] = (int16_t)(state >> 8);
    }
}

/* The element after the last must be untouched. */
static bool runs_right(int16_t *out, int16_t gain, int count) {
    out[count] = GUARD;
    scale_and_add(out, a, b, gain, count);
#pragma clang loop vectorize(disable)
    for (int at = 0; at < count; at++) {
        int32_t sum = (a[at] * gain >> 15) + b[at];
        if (out[at] != (sum > INT16_MAX ? INT16_MAX : sum < INT16_MIN ? INT16_MIN : sum)) return false;
    }
    return out[count] == GUARD;
}

/* The core saves FPSCR above the frame. Its LTPSIZE field is 4 except inside a tail-predicated loop. */
static bool was_in_vector_loop(const ExceptionFrame *frame) {
    __asm__ volatile("vmov s0, s0" ::: "memory"); /* the saving is put off until the unit is used */
    const uint32_t *saved = (const uint32_t *)(frame + 1);
    return (saved[16] >> 16 & 7) != 4;
}

void on_tick(const ExceptionFrame *interrupted) {
    int16_t out[TICK_SAMPLES + 1];
    ticks_in_loop += was_in_vector_loop(interrupted);
    wrong_ticks += !runs_right(out, tick_gain, TICK_SAMPLES);
}

int main(void) {
    static int16_t out[SAMPLES + 1];
    /* Once the unit has been used, every exception frame has room for its state. */
    unsigned wrong_rounds = !runs_right(out, 1, SAMPLES);
    SYSTICK_RELOAD = TICK_CYCLES;
    SYSTICK_VALUE = 0;
    SYSTICK_CONTROL = 7; /* on, with interrupts, from the core's clock */
    for (int round = 0; round < ROUNDS; round++) wrong_rounds += !runs_right(out, (int16_t)(1500 * round), SAMPLES);
    SYSTICK_CONTROL = 0;

    bool passed = ticks_in_loop && !wrong_rounds && !wrong_ticks;
    printf("%u interrupts inside the MVE loop, %u wrong results: %s\n", ticks_in_loop, wrong_rounds + wrong_ticks,
           passed ? "PASS" : "FAIL");
    return !passed;
}
