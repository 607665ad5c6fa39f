/* support/words.h: finding a word among choices, or the nearest one. */
#ifndef LINDY_SUPPORT_WORDS_H
#define LINDY_SUPPORT_WORDS_H

#include "support/arena.h"

/* Its index among choices that are parted by '|', or -1. */
int word_index(const char *choices, const char *word);

/* The fewest characters to add, drop or change to make one text of the other. */
size_t edit_distance(Arena *arena, const char *from, const char *to);

#endif
