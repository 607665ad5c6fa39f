#include "support/words.h"

#include "support/bits.h"
#include "support/vector.h"

int word_index(const char *choices, const char *word) {
    size_t length = strlen(word);
    for (int index = 0; *choices; index++) {
        size_t choice_length = strcspn(choices, "|");
        if (choice_length == length && !strncmp(choices, word, length)) return index;
        choices += choice_length + !!choices[choice_length];
    }
    return -1;
}

size_t edit_distance(Arena *arena, const char *from, const char *to) {
    size_t length = strlen(to), *row = NEW_ARRAY(arena, size_t, length + 1);
    for (size_t at = 0; at <= length; at++) row[at] = at;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t at = 1; at <= length; at++) {
            size_t changed = diagonal + (*from != to[at - 1]), shifted = MIN(row[at], row[at - 1]) + 1;
            diagonal = row[at];
            row[at] = MIN(changed, shifted);
        }
    }
    return row[length];
}
