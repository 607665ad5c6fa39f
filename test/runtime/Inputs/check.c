// Runs the checks that routines.py writes. Prints the first wrong row of each, a word to a line from the lowest.
#include "program.h"

typedef struct {
    const char *name;
    void (*function)(const uint32_t *operands, uint32_t *result);
    const uint32_t *rows; // operands, then a result and a word of flags for each mode
    int row_count, operand_words, result_words, heeds_status;
} Check;

extern const Check checks[];
extern const int check_count;

static void print_words(const char *label, const uint32_t *words, int count) {
    print_text(label);
    for (int i = 0; i < count; i++) print_hex(words[i]);
}

// Flags count from invalid, in the order of both targets. Modes are to nearest, towards zero, down and up.
enum { ALL_FLAGS = 31, INEXACT = 16, MODE_SHIFT = 22, MODE_COUNT = 4 };

#ifdef __hexagon__
enum { HAS_STATUS = 1, FLAG_SHIFT = 1, BYSTANDER = 1 }; // the sticky bit of saturation must stay as it is
static const uint32_t MODE_FIELDS[] = {0, 1, 2, 3};
#define EXCHANGE_STATUS "%0 = usr\n usr = %1"
#elif defined(__ARM_PCS_VFP)
enum { HAS_STATUS = 1, FLAG_SHIFT = 0, BYSTANDER = 1 << 18 | 1 << 7 }; // no tail predication; a denormal was flushed
static const uint32_t MODE_FIELDS[] = {0, 3, 2, 1};
#define EXCHANGE_STATUS "vmrs %0, fpscr\n vmsr fpscr, %1\n bic %0, %0, #0xf0000000"
#else
enum { HAS_STATUS = 0, FLAG_SHIFT = 0, BYSTANDER = 0 };
static const uint32_t MODE_FIELDS[] = {0};
#define EXCHANGE_STATUS "movs %0, #0"
#endif

static uint32_t status_of(int mode, uint32_t flags) {
    return HAS_STATUS ? MODE_FIELDS[mode] << MODE_SHIFT | flags << FLAG_SHIFT | BYSTANDER : 0;
}

static uint32_t exchange_status(uint32_t status) {
    uint32_t old;
    __asm__ volatile(EXCHANGE_STATUS : "=&r"(old) : "r"(status) : "memory", "cc");
    return old;
}

static int is_right(const Check *check, const uint32_t *row, int mode, uint32_t earlier_flags) {
    uint32_t result[4] = {0};
    const uint32_t *expected = row + check->operand_words + mode * (check->result_words + 1);
    uint32_t expected_status = status_of(mode, earlier_flags | expected[check->result_words]);
    exchange_status(status_of(mode, earlier_flags));
    check->function(row, result);
    uint32_t status = exchange_status(status_of(0, 0));
    int word = 0;
    while (word < check->result_words && result[word] == expected[word]) word++;
    if (word == check->result_words && (status == expected_status || !check->heeds_status)) return 1;
    print_text(check->name);
    print_words(" of\n", row, check->operand_words);
    print_words("gives\n", result, check->result_words);
    print_words("with the status\n", &status, 1);
    print_words("and not\n", expected, check->result_words);
    print_words("with the status\n", &expected_status, 1);
    return 0;
}

// The routines have a short path for when inexact is raised already, and must clear no flag.
static int is_always_right(const Check *check, const uint32_t *row) {
    if (!check->heeds_status) return is_right(check, row, 0, 0);
    for (int mode = 0; mode < COUNT(MODE_FIELDS); mode++)
        if (!is_right(check, row, mode, 0) || !is_right(check, row, mode, INEXACT)) return 0;
    return is_right(check, row, 0, ALL_FLAGS & ~INEXACT);
}

static int passes(const Check *check) {
    int row_words = check->operand_words + MODE_COUNT * (check->result_words + 1);
    for (int i = 0; i < check->row_count; i++)
        if (!is_always_right(check, check->rows + i * row_words)) return 0;
    return check->row_count > 0;
}

int main(void) {
    int failures = 0;
    for (int i = 0; i < check_count; i++) failures += !passes(&checks[i]);
    print_text(failures || !check_count ? "some rows are wrong\n" : "every row is right\n");
    return 0;
}
