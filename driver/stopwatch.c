#include "driver/stopwatch.h"

#include <time.h>

void stopwatch_lap(Stopwatch *stopwatch, const char *name) {
    if (!stopwatch->is_on) return;
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    double seconds = (double)now.tv_sec + (double)now.tv_nsec / 1e9, lap = seconds - stopwatch->last;
    stopwatch->last = seconds;
    EACH_POINTER (timing, stopwatch->timings)
        if (!strcmp(timing->name, name)) {
            timing->seconds += lap;
            return;
        }
    PUSH(stopwatch->arena, stopwatch->timings, (Timing){name, lap});
}

void stopwatch_print(const Stopwatch *stopwatch, FILE *out) {
    if (!stopwatch->is_on) return;
    fprintf(out, "%10s %7s  %s\n", "CPU ms", "share", "pass");
    EACH (timing, stopwatch->timings)
        fprintf(out, "%10.2f %6.1f%%  %s\n", 1000 * timing.seconds, 100 * timing.seconds / stopwatch->last,
                timing.name);
    fprintf(out, "%10.2f %6.1f%%  total\n", 1000 * stopwatch->last, 100.0);
}
