#include "import/tokens.h"

#include <string.h>

static bool is_word_character(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '.' || character == '_' || character == '-' ||
           character == '$';
}

static const char *past(const char *at, const char *found, size_t length) {
    return found ? found + length : at + strlen(at);
}

const char *token_end(const char *at) {
    if (*at == '"') return past(at, strchr(at + 1, '"'), 1);
    if (*at == ';') return at + strcspn(at, "\r\n");
    if (is_comment(at)) return past(at, strstr(at + 2, "*/"), 2);
    if (!is_word_character(*at)) return *at ? at + 1 : at;
    while (is_word_character(*at)) at++;
    return at;
}

const char *skip_blanks(const char *at) {
    for (;; at = token_end(at)) {
        while (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n') at++;
        if (!is_comment(at)) return at;
    }
}

bool token_is(const char *at, const char *word) {
    return *at == *word && !strncmp(at, word, strlen(word)) && !is_word_character(at[strlen(word)]);
}
