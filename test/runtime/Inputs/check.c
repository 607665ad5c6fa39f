// Runs the checks that routines.py writes. Prints the first wrong row of each, a word to a line from the lowest.
#include "program.h"

typedef struct {
    const char *name;
    void (*function)(const uint32_t *operands, uint32_t *result);
    const uint32_t *rows; // operands, then the result
    int row_count, operand_words, result_words;
} Check;

extern const Check checks[];
extern const int check_count;

static void print_words(const char *label, const uint32_t *words, int count) {
    print_text(label);
    for (int i = 0; i < count; i++) print_hex(words[i]);
}

static int is_right(const Check *check, const uint32_t *row) {
    uint32_t result[4] = {0};
    const uint32_t *expected = row + check->operand_words;
    check->function(row, result);
    int word = 0;
    while (word < check->result_words && result[word] == expected[word]) word++;
    if (word == check->result_words) return 1;
    print_text(check->name);
    print_words(" of\n", row, check->operand_words);
    print_words("gives\n", result, check->result_words);
    print_words("and not\n", expected, check->result_words);
    return 0;
}

static int passes(const Check *check) {
    for (int i = 0; i < check->row_count; i++)
        if (!is_right(check, check->rows + i * (check->operand_words + check->result_words))) return 0;
    return check->row_count > 0;
}

int main(void) {
    int failures = 0;
    for (int i = 0; i < check_count; i++) failures += !passes(&checks[i]);
    print_text(failures || !check_count ? "some rows are wrong\n" : "every row is right\n");
    return 0;
}
