// A printf-like formatter with variable arguments.
// expect: 0x5894faf3
#include "workload.h"

#include <stdarg.h>

typedef struct {
    char *at, *end;
} Sink;

static char log_text[4096];
static int32_t values[96], lengths[33];

static void put(Sink *s, char c) {
    if (s->at < s->end) *s->at++ = c;
}

KERNEL void put_field(Sink *s, const char *p, int n, int width, char fill, int left) {
    if (!left)
        for (; width > n; width--) put(s, fill);
    for (int i = 0; i < n; i++) put(s, p[i]);
    for (; width > n; width--) put(s, ' ');
}

KERNEL int vformat(Sink *s, const char *f, va_list ap) {
    char *start = s->at;
    for (; *f; f++) {
        if (*f != '%') {
            put(s, *f);
            continue;
        }
        char digits[24], *end = digits + sizeof digits, *p = end, fill = ' ';
        int left = 0, width = 0;
        for (f++; *f == '-' || *f == '0'; f++) {
            if (*f == '-') left = 1;
            else fill = '0';
        }
        while (*f >= '0' && *f <= '9') width = width * 10 + *f++ - '0';
        switch (*f) {
        case 'd':
        case 'u': {
            int v = va_arg(ap, int), minus = *f == 'd' && v < 0;
            unsigned m = minus ? -(unsigned)v : (unsigned)v;
            do *--p = '0' + m % 10;
            while (m /= 10);
            if (minus) *--p = '-';
            break;
        }
        case 'x':
        case 'X': {
            uint64_t v = *f == 'X' ? va_arg(ap, uint64_t) : va_arg(ap, unsigned);
            do *--p = "0123456789abcdef"[v & 15];
            while (v >>= 4);
            break;
        }
        case 's': {
            const char *str = va_arg(ap, const char *);
            put_field(s, str, (int)strlen(str), width, ' ', left);
            continue;
        }
        case 'c': *--p = (char)va_arg(ap, int); break;
        default: *--p = *f;
        }
        put_field(s, p, (int)(end - p), width, fill, left);
    }
    return (int)(s->at - start);
}

KERNEL int format(Sink *s, const char *f, ...) {
    va_list ap;
    va_start(ap, f);
    int n = vformat(s, f, ap);
    va_end(ap);
    return n;
}

void setup(void) {
    for (int i = 0; i < 96; i++) values[i] = (int32_t)rnd() >> (i * 5 % 28);
}

void run(void) {
    static const char *const units[] = {"adc", "modem", "pwr", "scheduler"};
    Sink s = {log_text, log_text + opaque(4000)}, tight = {log_text + 4000, log_text + 4000 + opaque(9)};
    for (int i = 0; i < 32; i++) {
        const int32_t *v = values + 3 * i;
        lengths[i] = format(&s, "[%6u] %-10s %c v=%d ", i * 1237, units[i & 3], 'A' + i % 26, (int)v[0]);
        lengths[i] += format(&s, "reg=%08x t=%X %3d%%\n", (unsigned)v[1], (uint64_t)(uint32_t)v[2] * 1000003, i * 3);
    }
    lengths[32] = format(&tight, "%s:%d", units[3], -17);
}

uint32_t check(void) {
    uint32_t h = HASH_SEED;
    h = hash_bytes(h, log_text, sizeof log_text);
    h = hash_bytes(h, lengths, sizeof lengths);
    return h;
}
