/* stb_sprintf formats integers, doubles and text. */
// flags: -ffreestanding -fbuiltin -ffp-contract=off -nostdlibinc -Ibench/libraries/include -idirafter /usr/include
#include "library.h"

#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_NOUNALIGNED
#include <stb/stb_sprintf.h>

static char text[8192];
static int length;

#define PRINT(...) (length += stbsp_snprintf(text + length, sizeof text - length, __VA_ARGS__))

static void show_text(const char *name) {
    assert(length < COUNT(text));
    show(name, text, length);
    length = 0;
}

static uint64_t random_wide(void) {
    uint64_t high = random_word();
    return high << 32 | random_word();
}

static void print_integers(void) {
    uint64_t wide = random_wide();
    wide >>= random_between(0, 63);
    int word = (int)wide, width = random_between(0, 24);
    PRINT("%d %+*i %-8u|%#x %08X %o %c ", word, width, word, word, word, word, word, 'a' + width);
    PRINT("%lld %llu %#llx %.*s|", (long long)-wide, wide, wide, width, "the quick brown fox");
}

static void print_doubles(void) {
    uint64_t bits = random_wide();
    double any, modest = (int)random_word();
    modest /= random_between(1, 100000);
    memcpy(&any, &bits, sizeof any);
    int precision = random_between(0, 18);
    PRINT("%.*f %12.*e %g %a %.17g %E|", precision, modest, precision, any, modest, any, any, modest);
}

void exercise(void) {
    for (int i = 0; i < 20; i++) print_integers();
    show_text("integers");
    for (int i = 0; i < 20; i++) print_doubles();
    show_text("doubles");
}
