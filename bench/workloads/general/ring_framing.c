// Serial link: byte ring buffer, byte-stuffed framing and a receiver state machine.
// expect: 0x5cf882de
#include "workload.h"

enum { FLAG = 0x7e, ESCAPE = 0x7d };

typedef struct {
    volatile uint16_t head, tail;
    uint16_t dropped;
    uint8_t data[128];
} Ring;

typedef struct {
    enum { HUNT, BODY, ESCAPED } state;

    uint8_t sum;
    uint16_t length;
    uint8_t frame[64];
} Receiver;

static Ring ring;
static Receiver rx;
static uint8_t payload[1600], sink[1600];
static uint32_t stats[3];

static inline int ring_put(Ring *r, uint8_t v) {
    uint16_t h = r->head;
    if ((uint16_t)(h - r->tail) == sizeof r->data) {
        r->dropped++;
        return 0;
    }
    r->data[h % sizeof r->data] = v;
    r->head = h + 1;
    return 1;
}

KERNEL int ring_get(Ring *r) {
    uint16_t t = r->tail;
    if (t == r->head) return -1;
    int v = r->data[t % sizeof r->data];
    r->tail = t + 1;
    return v;
}

KERNEL void send_frame(Ring *r, const uint8_t *p, int n) {
    uint8_t sum = 0;
    ring_put(r, FLAG);
    for (int i = 0; i <= n; i++) {
        uint8_t v = i < n ? p[i] : (uint8_t)-sum;
        sum += v;
        if (v == FLAG || v == ESCAPE) {
            ring_put(r, ESCAPE);
            v ^= 0x20;
        }
        ring_put(r, v);
    }
    ring_put(r, FLAG);
}

KERNEL void receive(Receiver *s, Ring *r, int budget) {
    int c;
    while (budget-- && (c = ring_get(r)) >= 0) {
        if (c == FLAG) {
            if (s->length > 1 && s->sum == 0) {
                for (int i = 0; i < s->length - 1; i++) sink[stats[0]++] = s->frame[i];
                stats[1]++;
            } else if (s->length) stats[2]++;
            s->state = BODY;
            s->length = s->sum = 0;
            continue;
        }
        switch (s->state) {
        case HUNT: continue;
        case BODY:
            if (c == ESCAPE) {
                s->state = ESCAPED;
                continue;
            }
            break;
        case ESCAPED:
            c ^= 0x20;
            s->state = BODY;
            break;
        }
        if (s->length == sizeof s->frame) {
            s->state = HUNT;
            continue;
        }
        s->frame[s->length++] = c;
        s->sum += c;
    }
}

void setup(void) {
    for (int i = 0; i < 1600; i++) payload[i] = rnd() % 12 ? rnd() : ESCAPE + (i & 1);
}

void run(void) {
    for (int f = 0; f < 40; f++) {
        send_frame(&ring, payload + 40 * f, opaque(3 + f * 7 % 38));
        receive(&rx, &ring, opaque(22));
    }
    receive(&rx, &ring, opaque(200));
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, sink, sizeof sink);
    h = hash_bytes(h, stats, sizeof stats);
    h = hash_bytes(h, &ring.dropped, sizeof ring.dropped);
    return h;
}
