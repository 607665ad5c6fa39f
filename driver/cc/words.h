/* driver/cc/words.h: a command line, as a list of words that no shell ever sees. */
#ifndef LINDY_DRIVER_CC_WORDS_H
#define LINDY_DRIVER_CC_WORDS_H

#include "support/bits.h"
#include "support/vector.h"

#include <stdbool.h>

typedef VECTOR(const char *) Words;

/* The rest of the word, or NULL if it does not start so. */
static inline const char *word_after(const char *word, const char *prefix) {
    return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

static inline const char *file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* The index of the word's last occurrence, or -1. */
static inline int words_find(Words words, const char *wanted) {
    EACH_REVERSED (word, words)
        if (!strcmp(word, wanted)) return (int)word_at;
    return -1;
}

static inline bool words_have(Words words, const char *wanted) { return words_find(words, wanted) >= 0; }

/* The word that follows the flag's last occurrence, or "". */
static inline const char *words_value(Words words, const char *flag) {
    uint32_t next = words_find(words, flag) + 1;
    return next && next < words.count ? words.items[next] : "";
}

/* The rest of the last word that starts so, or NULL. */
static inline const char *words_after(Words words, const char *prefix) {
    EACH_REVERSED (word, words)
        if (word_after(word, prefix)) return word_after(word, prefix);
    return NULL;
}

static inline void words_append(Arena *arena, Words *words, Words more) {
    EACH (word, more) PUSH(arena, *words, word);
}

static inline void words_remove_prefixed(Words *words, const char *prefix) {
    uint32_t kept = 0;
    EACH (word, *words)
        if (!word_after(word, prefix)) words->items[kept++] = word;
    words->count = kept;
}

/* Appends the other arguments. */
#define ADD_WORDS(arena, words, ...)                                                                                   \
    words_append(arena, words,                                                                                         \
                 (Words){(const char *[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *), 0})

/* A copy that ends with NULL. */
static inline char **words_as_argv(Arena *arena, Words words) {
    char **argv = NEW_ARRAY(arena, char *, words.count + 1);
    EACH (word, words) argv[word_at] = (char *)word;
    return argv;
}

#endif
