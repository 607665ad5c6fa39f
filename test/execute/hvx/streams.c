// Loops of unaligned and short accesses, right up to guard pages, and with stores that the loads must see.
// RUN: %run --cases --lane hvx --levels 1:2,2:2 %switches %s --clang %root/test/campaigns/loop_driver/zones.c
// RUN: %run --cases --lane hvx --via-assembly %s --clang %root/test/campaigns/loop_driver/zones.c
#include "../../campaigns/loop_driver/zones.h"
#include "Inputs/hvx.h"

typedef uint8_t Loose __attribute__((vector_size(128), aligned(1)));
typedef uint8_t Short __attribute__((vector_size(64), aligned(1)));
#define FROM(offset) (*(const Loose *)(from + (offset)))
#define TO(offset) (*(Loose *)(to + (offset)))
#define SHORT(base, offset) (*(Short *)((base) + (offset)))

typedef void Stream(uint8_t *to, uint8_t *from, int trips);
enum { MOST_TRIPS = 6, SPAN = 2560 };

static uint8_t *fresh(int zone, int offset) {
    static uint8_t noise[SPAN];
    if (!noise[0]) fill_random(noise, SPAN), noise[0] = 1, guard_zones();
    return memcpy(zone_start(zone) + offset, noise, SPAN);
}

/* A trip reads `reach` bytes. The slack decides the alignment at the far end, and at 0 the guard page is next. */
static void run_at_edges(Stream *stream, int step, int reach) {
    static const int slacks[] = {0, 1, 127, 128};
    uint8_t *low = fresh(0, 0), *high = fresh(0, ZONE_BYTES - SPAN) + SPAN, *to = fresh(1, 0);
    for (int trips = 0; trips <= MOST_TRIPS; trips++)
        for (int at = 0; at < COUNT(slacks); at++) {
            stream(to, trips ? low + slacks[at] : low - 512, trips);
            stream(to + 128 * trips, high - slacks[at] - (trips ? (trips - 1) * step + reach : 0), trips);
            record_bytes(to, 256 * trips);
        }
}

#define AT_EDGES(name, step, reach, ...)                                                                               \
    KERNEL void name(uint8_t *restrict to, uint8_t *restrict from, int trips) {                                        \
        ROLLED for (; trips > 0; trips--, to += 128, from += step) TO(0) = __VA_ARGS__;                                \
    }                                                                                                                  \
    CASE(name) { run_at_edges(name, step, reach); }

AT_EDGES(single, 128, 128, ~FROM(0))
AT_EDGES(three_taps, 128, 130, FROM(0) + (FROM(1) ^ FROM(2)))
AT_EDGES(highest_first, 128, 255, FROM(127) - FROM(9) + FROM(0))
AT_EDGES(whole_vector_apart, 128, 256, FROM(0) - FROM(128))
AT_EDGES(two_a_trip, 256, 259, (FROM(0) ^ FROM(3)) + (FROM(128) ^ FROM(131)))
AT_EDGES(with_gaps, 384, 129, FROM(0) - FROM(1))
AT_EDGES(overlapping_trips, 64, 129, FROM(0) - FROM(1))

static void run_overlapped(Stream *stream) {
    static const int distances[] = {-129, -64, -1, 0, 1, 63, 64, 65, 127, 128, 130, 256, 300};
    for (int at = 0; at < COUNT(distances); at++) {
        uint8_t *memory = fresh(0, 0), *from = memory + 256 + at % 3 * 37;
        stream(from + distances[at], from, MOST_TRIPS);
        record_bytes(memory, 1536);
    }
}

#define OVERLAPPED(name, step, ...)                                                                                    \
    KERNEL void name(uint8_t *to, uint8_t *from, int trips) {                                                          \
        ROLLED for (; trips > 0; trips--, to += step, from += step) __VA_ARGS__;                                       \
    }                                                                                                                  \
    CASE(name) { run_overlapped(name); }

OVERLAPPED(unknown_distance, 128, TO(0) = FROM(0) + FROM(1))
OVERLAPPED(feeds_next_trip, 128, *(Loose *)(from + 129) = FROM(0) + FROM(2))
OVERLAPPED(byte_feeds_next_trip, 128, TO(0) = FROM(0) + FROM(2), from[131] += trips)
OVERLAPPED(short_unknown_distance, 64, SHORT(to, 0) += SHORT(from, 0) >> 1)
OVERLAPPED(short_feeds_next_trip, 64, SHORT(from, 65) += SHORT(from, 0) >> 1)
OVERLAPPED(short_beside_bytes, 66, SHORT(from, 1) += SHORT(from, 1) >> 1, from[0] += from[64], from[67] ^= from[65])

/* The blocks of these accesses overlap, though their bytes do not. */
KERNEL void neighbours(void) {
    static ALIGNED(128) struct {
        uint8_t first[65], between, second[64], after;
    } object;
    fill_random(&object, sizeof object);
    SHORT(object.first, 1) += SHORT(object.second, 0) >> 1;
    object.between += object.first[64];
    SHORT(object.second, 0) -= SHORT(object.first, 2) >> 2;
    object.after += object.second[63];
    record_bytes(&object, 131);
}
CASE(neighbours) { neighbours(); }
