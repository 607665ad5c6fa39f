/* import/tokens.h: steps through the text of IR as LLVM's lexer does, for the scans that run before the parser.
 *
 * Requires: a zero byte ends the text, and each `at` lies outside strings and comments.
 * Ensures:  no result lies past that byte. A string or a comment that is not closed runs up to it. */
#ifndef LINDY_IMPORT_TOKENS_H
#define LINDY_IMPORT_TOKENS_H

#include <stdbool.h>

/* What may start a string or a comment. A scan that stops at each of these, and calls token_end(), may skip the rest. */
#define QUOTING_MARKS "\";/"

/* Past the string, comment, word or other character that starts at `at`. A word is a name with no sigil, a keyword or
 * a number. */
const char *token_end(const char *at);

/* The first token from `at` on that is neither white space nor a comment. */
const char *skip_blanks(const char *at);

static inline const char *next_token(const char *at) { return skip_blanks(token_end(at)); }
static inline bool is_comment(const char *at) { return *at == ';' || (*at == '/' && at[1] == '*'); }

/* Whether the token at `at` is this word. */
bool token_is(const char *at, const char *word);

#endif
