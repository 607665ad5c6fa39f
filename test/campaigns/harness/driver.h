/* The parts of the program that calls a module's functions. Names that start with differential_ are
 * for generated code. */
#ifndef DRIVER_H
#define DRIVER_H

#include "program.h"
#include "protocol.h"

typedef uint32_t __attribute__((may_alias)) Word;

enum { STACK_BYTES = 1 << 22 };

/* driver.c */
void record(const char *what, uint32_t where, uint32_t word); /* makes the word part of the outcome */
void trace(const char *what, uint32_t where, uint32_t word);  /* only shows it, in a traced run */
void record_words(const Word *first, const Word *end);
_Noreturn void skip(const char *reason);
_Noreturn void differential_stop(void);

/* values.c */
void start_values(uint32_t seed, uint32_t trial);
uint32_t random_word(void);
uint32_t random_below(uint32_t limit);
uint64_t random_float(int bits, int exponent_bits);

/* memory.c */
void set_up_memory(void);
void start_memory(uint32_t trial, int is_roomy);
void record_memory(void);
void fill_memory(uint8_t *bytes, uint32_t size);
uint32_t heap_pointer(void);
uint32_t buffer_pointer(uint32_t alignment, int may_overlap);
char *stack_end(void);
int is_stack_deep(void);

/* registers.c */
_Noreturn void enter(void (*caller)(void), char *stack);
void differential_clobber(void);

#endif
