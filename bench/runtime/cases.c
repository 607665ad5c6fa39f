/* main() for tests that follow cases.h. With TRACED_CASE set, it runs only that case and prints every value. */
#include "cases.h"
#include <float.h>

#ifndef TRACED_CASE
#define TRACED_CASE ""
#endif
#define TRACING (sizeof TRACED_CASE > 1)

enum { MOST_INPUTS = 320 };

typedef struct {
    uint64_t values[MOST_INPUTS];
    int count;
} Inputs;

extern const Case __start_cases[], __stop_cases[];

static uint32_t hash, record_count, random_state;

static void print_wide(const char *label, uint64_t value) {
    char text[] = "0x0000000000000000";
    for (int i = 17; i >= 2; i--, value >>= 4) text[i] = "0123456789abcdef"[value & 15];
    print_text(label);
    print_text(text);
}

/* The shift lets a wrong top bit reach the others, so that two of them cannot cancel. */
static void mix(uint32_t word) {
    hash = (hash ^ word) * 0x9e3779b1u;
    hash ^= hash >> 15;
}

void record(uint64_t value) {
    if (TRACING) {
        print_wide("record ", record_count);
        print_wide(" = ", value);
        print_text("\n");
    }
    record_count++;
    mix((uint32_t)value);
    mix((uint32_t)(value >> 32));
}

void record_bytes(const volatile void *bytes, size_t size) {
    const volatile uint8_t *next = bytes;
    uint32_t word = 0;
    for (size_t i = 0; i < size; i++) {
        word |= (uint32_t)next[i] << i % 4 * 8;
        if (i % 4 == 3 || i + 1 == size) record(word), word = 0;
    }
}

uint64_t real_bits(double value) { return __builtin_bit_cast(uint64_t, value == value ? value : __builtin_nan("")); }
void record_real(double value) { record(real_bits(value)); }
uint64_t opaque_wide(uint64_t value) { return value; }
void *opaque_pointer(const volatile void *pointer) { return (void *)pointer; }

uint32_t random_word(void) {
    random_state = random_state * 747796405u + 2891336453u;
    uint32_t word = (random_state ^ random_state >> 16) * 277803737u;
    return word ^ word >> 15;
}

void fill_random(volatile void *bytes, size_t size) {
    for (volatile uint8_t *next = bytes; size; size--) *next++ = (uint8_t)random_word();
}

static uint64_t random_wide(void) {
    uint64_t high = random_word();
    return high << 32 | random_word();
}

static void add_integer(Inputs *inputs, int width, uint64_t value) {
    uint64_t mask = ~0ull >> (64 - width);
    inputs->values[inputs->count++] = (value & mask) | (random_wide() & ~mask);
}

/* One operand can afford many more values than two can. */
static void add_integers(Inputs *inputs, int width, int operand_count) {
    uint64_t sign = 1ull << (width - 1), half = 1ull << width / 2;
    const uint64_t edges[] = {0,        1,    2,        7,     -1,        -2,        sign,       sign + 1,
                              sign - 1, half, half - 1, -half, width - 1, width / 2, 0x80000000, 33};
    for (int i = 0; i < COUNT(edges); i++) add_integer(inputs, width, edges[i]);
    for (int i = 0; i < (operand_count == 1 ? 40 : 3); i++) add_integer(inputs, width, random_wide());
    for (int bit = 1; operand_count == 1 && bit < width; bit++) {
        add_integer(inputs, width, 1ull << bit);
        add_integer(inputs, width, (1ull << bit) - 1);
        add_integer(inputs, width, -(1ull << bit) - 1);
        add_integer(inputs, width, random_wide() >> (64 - bit));
    }
}

static void add_real(Inputs *inputs, int kind, double value) {
    inputs->values[inputs->count++] =
        kind == FLOAT_INPUTS ? __builtin_bit_cast(uint32_t, (float)value) : __builtin_bit_cast(uint64_t, value);
}

static void add_reals(Inputs *inputs, int kind, int operand_count) {
    static const double float_limits[] = {FLT_TRUE_MIN, FLT_MIN, FLT_MAX, 1 + FLT_EPSILON};
    static const double double_limits[] = {DBL_TRUE_MIN, DBL_MIN, DBL_MAX, 1 + DBL_EPSILON};
    static const double edges[] = {0, 1, 2.5, 0.1, 1e10 / 3, __builtin_inf()};
    static const double conversion_edges[] = {
        0.5,        0.999,         1.5,          127.9,           128,      255.5,        32767.5,      32768,
        65535.9,    0x1p24 + 1,    0x1p31 - 128, 0x1p31 - 0.5,    0x1p31,   0x1p32 - 256, 0x1p32 - 0.5, 0x1p32,
        0x1p53 - 1, 0x1p63 - 1024, 0x1p63,       0x1p64 - 0x1p40, 0x1p-140, 0x1p-150};
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (int i = 0; i < COUNT(edges); i++) add_real(inputs, kind, sign * edges[i]);
        for (int i = 0; i < COUNT(float_limits); i++)
            add_real(inputs, kind, sign * (kind == FLOAT_INPUTS ? float_limits : double_limits)[i]);
        for (int i = 0; operand_count == 1 && i < COUNT(conversion_edges); i++)
            add_real(inputs, kind, sign * conversion_edges[i]);
    }
    add_real(inputs, kind, __builtin_nan(""));
    for (int i = 0; i < (operand_count == 1 ? 70 : 3); i++)
        add_real(inputs, kind, (double)(int64_t)random_wide() / (double)(1ull << (70 - i) % 64));
}

static void run_once(const Case *test, uint64_t a, uint64_t b, uint64_t c) {
    if (TRACING) {
        print_wide("a ", a);
        if (test->operand_count > 1) print_wide(" b ", b);
        if (test->operand_count > 2) print_wide(" c ", c);
        print_text(": ");
    }
    record(((Operation *)test->function)(a, b, c));
}

/* Every pair of inputs meets. The third operand is drawn at random. */
static void run_operation(const Case *test) {
    static Inputs inputs;
    inputs.count = 0;
    (test->inputs > 0 ? add_integers : add_reals)(&inputs, test->inputs, test->operand_count);
    for (int i = 0; i < inputs.count; i++) {
        for (int j = 0; j < (test->operand_count > 1 ? inputs.count : 1); j++) {
            uint32_t third = test->operand_count > 2 ? (random_word() >> 16) * inputs.count >> 16 : 0;
            run_once(test, inputs.values[i], inputs.values[j], inputs.values[third]);
        }
    }
}

/* The name goes out first, so that a crash leaves it as the last word. */
static void run_case(const Case *test) {
    if (!TRACING) print_text(test->name);
    hash = record_count = random_state = 0;
    if (test->operand_count) run_operation(test);
    else test->function();
    if (!record_count) abort();
    print_text(" ");
    print_hex(hash);
}

static int is_traced(const Case *test) {
    return strlen(test->name) + 1 == sizeof TRACED_CASE && !memcmp(test->name, TRACED_CASE, sizeof TRACED_CASE);
}

int main(void) {
    for (const Case *test = __start_cases; test < __stop_cases; test++)
        if (!TRACING || is_traced(test)) run_case(test);
    return 0;
}
