// Global variables: initialisers, alignment and linkage.
// RUN: %cases %s %S/Inputs/other_globals.c
// RUN: %run --cases --via-assembly --levels 0:0,2:2 %s %S/Inputs/other_globals.c
// flags: -fcommon
#include "cases.h"

#define BYTES(name)                                                                                                    \
    CASE(name) { record_bytes(&name, sizeof name); }

int8_t byte = -3;
uint16_t half = 0xbeef;
int64_t wide = -0x123456789abcdef;
_Bool flag = 1;
float singles[] = {1.5f, -0.0f, 1e-42f, __builtin_inff(), __builtin_nansf("5")};
double doubles[] = {-0.1, 1e-320, __builtin_nan("7")};
const int16_t constant_table[3][3] = {{1, -2, 3}, {4}, {0, 0, -9}};
char text[24] = "quote\" slash\\ \n\t\377\0after";
const char unterminated[3] = {'a', 'b', 'c'};
uint32_t zeros[300] = {0};
static uint8_t local_zeros[5];
uint32_t mostly_zeros[400] = {[1] = 7, [398] = 9};
struct __attribute__((packed)) {
    uint8_t tag;
    uint32_t word;
    int64_t wide;
    uint16_t half;
} packed = {1, 0x02030405, -6, 7};
struct {
    unsigned low : 3;
    signed middle : 18;
    unsigned high : 11;
} fields = {5, -77, 1000};
union {
    uint8_t byte;
    uint32_t word;
} partial = {.byte = 0x7f};

BYTES(byte)
BYTES(half)
BYTES(wide)
BYTES(flag)
BYTES(singles)
BYTES(doubles)
BYTES(constant_table)
BYTES(text)
BYTES(unterminated)
BYTES(zeros)
BYTES(local_zeros)
BYTES(mostly_zeros)
BYTES(packed)
BYTES(fields)
BYTES(partial)

_BitInt(24) odd_narrow[2] = {-5, 0x123456};
unsigned _BitInt(41) odd_wide[2] = {0x1ffffffffff, 3};

CASE(odd_widths) {
    for (int i = 0; i < 2; i++) record(odd_narrow[opaque(i)]), record(odd_wide[opaque(i)]);
}

static int triple(int x) { return 3 * x; }
int elsewhere(int x);
extern int other_array[];

typedef struct Node {
    char tag;
    struct {
        int16_t half;
        double real;
        char name[3];
    } inner[2];
    const struct Node *next;
    const char *text;
    int (*function)(int);
} Node;

Node nodes[] = {{'a', {{1, 2.5, "xy"}, {-2, -1e9, "z"}}, &nodes[1], &"a string"[2], triple},
                {'b', {[1] = {3, 0.25, ""}}, 0, text + 6, elsewhere}};

CASE(nested) {
    for (const Node *node = opaque_pointer(nodes); node; node = node->next) {
        record(node->tag);
        for (int i = 0; i < 2; i++) {
            record(node->inner[i].half);
            record_real(node->inner[i].real);
            record_bytes(node->inner[i].name, 3);
        }
        record_bytes(node->text, 4);
        record(node->function(5));
    }
}

int *const pointers[] = {&other_array[2], (int *)&mostly_zeros[398], (int *)&mostly_zeros[400] - 399};
uintptr_t address_as_integer = (uintptr_t)&half + 1;
struct __attribute__((packed)) {
    char tag;
    const int16_t *pointer;
} unaligned_pointer = {1, &constant_table[2][2]};

CASE(addresses) {
    for (int i = 0; i < COUNT(pointers); i++) record(*pointers[opaque(i)]);
    record(*(uint8_t *)address_as_integer);
    record(*unaligned_pointer.pointer);
    record((char *)opaque_pointer(other_array + 3) - (char *)other_array);
}

ALIGNED(256) char aligned_data = 1;
ALIGNED(64) static char aligned_zero;
ALIGNED(32) char aligned_common;
ALIGNED(16) const char aligned_constant = 2;

CASE(alignment) {
    record((uintptr_t)opaque_pointer(&aligned_data) % 256);
    record((uintptr_t)opaque_pointer(&aligned_zero) % 64);
    record((uintptr_t)opaque_pointer(&aligned_common) % 32);
    record((uintptr_t)opaque_pointer(&aligned_constant) % 16);
}

int common_counter;
static int private_name = 1;
WEAK int overridden = 1, kept = 2;
WEAK int overridden_function(void) { return 1; }
extern WEAK int absent;
WEAK void absent_function(void);
__attribute__((visibility("hidden"))) int hidden = 8;

CASE(linkage) {
    static int calls = 40;
    record(elsewhere(++calls));
    record(common_counter);
    record(*(int *)opaque_pointer(&private_name));
    record(overridden + 10 * kept + 100 * hidden);
    record(overridden_function());
    record(&absent == 0);
    if (absent_function) absent_function();
}
