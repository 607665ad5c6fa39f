/* inspect/command.h: what the commands that inspect a program have in common: their flags, their errors and their outputs. */
#ifndef LINDY_INSPECT_COMMAND_H
#define LINDY_INSPECT_COMMAND_H

#include "driver/cc/words.h"
#include "driver/files.h"

/* Each takes a value, and may be given again. A table ends with one that has no name. */
typedef struct {
    const char *name, *value_name, *help;
} CommandFlag;

typedef struct {
    Arena *arena;
    const CommandFlag *flags;
    Words *values;       /* for each flag */
    Words files, passed; /* the second follow "--" */
} Invocation;

typedef struct {
    const char *name, *usage; /* the second starts with the arguments, and goes on to say what it does */
    const CommandFlag *flags;
    int (*run)(const Invocation *invocation);
    bool passes_words_on;
} Command;

/* Answers --help and --version, or runs it. A failure is printed, and gives status 1. */
int run_command(const Command *command, int count, char **arguments);

/* Of the flag's last occurrence; or else NULL, or `usual`. */
const char *flag_text(const Invocation *invocation, unsigned flag);
uint64_t flag_number(const Invocation *invocation, unsigned flag, uint64_t usual);

/* A whole number, in decimal or after 0x, perhaps followed by K, M or G for powers of `thousand`. */
bool parse_number(const char *text, unsigned thousand, uint64_t *out);

/* Fails if an output, which may be NULL, would replace this input. */
void protect_input(Arena *arena, const char *input, const char *output);

static inline Output output_of(const char *path, Text text) { return (Output){path, {text.items, text.count}}; }
void print_text(Arena *arena, Text text);

#endif
