// Double-precision PID servo loop with structs passed by value and 64-bit time stamps.
// expect: 0x38847e1c
#include "workload.h"

typedef struct {
    double x, y;
} Vec;

typedef struct {
    double kp, ki, kd, limit;
} Gains;

typedef struct {
    Vec integral, last;
} Pid;

typedef struct {
    uint32_t seconds;
    uint16_t millis, micros;
} Stamp;

static Vec goal[10];
static int32_t trace[2 * 200];
static Stamp stamps[20];

static double limit(double v, double m) { return v > m ? m : v < -m ? -m : v; }

/* Rounds to the encoder's grid, which also keeps every product exact. */
static double quantise(double v) { return (int32_t)(v * 256.0) * (1.0 / 256.0); }

KERNEL Vec vec_madd(Vec a, Vec b, double s) { return (Vec){quantise(a.x + b.x * s), quantise(a.y + b.y * s)}; }

KERNEL Vec pid_step(Pid *p, Gains g, Vec error) {
    Vec slope = vec_madd(error, p->last, -1.0);
    p->last = error;
    p->integral.x = limit(p->integral.x + error.x, g.limit);
    p->integral.y = limit(p->integral.y + error.y, g.limit);
    return (Vec){limit(g.kp * error.x + g.ki * p->integral.x + g.kd * slope.x, g.limit),
                 limit(g.kp * error.y + g.ki * p->integral.y + g.kd * slope.y, g.limit)};
}

KERNEL Stamp to_stamp(uint64_t ticks, uint32_t hz) {
    uint32_t us = (uint32_t)(ticks % hz * 1000000 / hz);
    return (Stamp){(uint32_t)(ticks / hz), us / 1000, us % 1000};
}

KERNEL void servo(Gains g, int steps, double dt, uint32_t hz) {
    Pid pid = {{0, 0}, {0, 0}};
    Vec pos = {0, 0}, vel = {0, 0};
    uint64_t ticks = 0x1234567890;
    for (int i = 0; i < steps; i++) {
        Vec force = pid_step(&pid, g, vec_madd(goal[i / 20], pos, -1.0));
        vel = vec_madd(vel, force, dt);
        pos = vec_madd(pos, vel, dt);
        trace[2 * i] = (int32_t)(pos.x * 256.0);
        trace[2 * i + 1] = (int32_t)(pos.y * 256.0);
        ticks += hz / 8 + i;
        if (i % 10 == 0) stamps[i / 10] = to_stamp(ticks, hz);
    }
}

void setup(void) {
    for (int i = 0; i < 10; i++) {
        goal[i].x = (int32_t)rnd() >> 24;
        goal[i].y = (int32_t)rnd() >> 24;
    }
}

void run(void) { servo((Gains){2.5, 0.0625, 18.0, opaque(300)}, opaque(200), opaque(1) * 0.125, opaque(48000000)); }

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, trace, sizeof trace);
    h = hash_bytes(h, stamps, sizeof stamps);
    return h;
}
