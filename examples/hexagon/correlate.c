/* Finds the delay of an echo by cross-correlation. The divisions come from Lindy's run-time library. */
#include <stddef.h>
#include <stdint.h>

long write(int descriptor, const void *bytes, size_t size);

enum { SAMPLES = 512, LAGS = 64, DELAY = 37 };

static int16_t sent[SAMPLES], heard[SAMPLES + LAGS];

static void print(const char *text) {
    for (; *text; text++) write(1, text, 1);
}

static void print_number(uint64_t number) {
    if (number >= 10) print_number(number / 10);
    write(1, &"0123456789"[number % 10], 1);
}

/* Lindy pipelines this loop; -Xlindy -loop-report says how. */
__attribute__((noinline)) static int64_t dot_product(const int16_t *a, const int16_t *b, int count) {
    int64_t sum = 0;
    for (int at = 0; at < count; at++) sum += a[at] * b[at];
    return sum;
}

int main(void) {
    uint32_t state = 1;
    for (int at = 0; at < SAMPLES; at++) {
        state = state * 1664525 + 1013904223;
        sent[at] = (int16_t)((int32_t)state >> 18 << 2);
        heard[at + DELAY] = (int16_t)(sent[at] / 4);
    }
    int delay = 0;
    int64_t peak = 0;
    for (int lag = 0; lag < LAGS; lag++) {
        int64_t match = dot_product(sent, heard + lag, SAMPLES);
        if (match > peak) peak = match, delay = lag;
    }
    int64_t percent = 100 * peak / dot_product(sent, sent, SAMPLES);
    int passed = delay == DELAY && percent == 25;
    print("echo after "), print_number(delay), print(" samples at "), print_number(percent);
    print(passed ? "%: PASS\n" : "%: FAIL\n");
    return !passed;
}
