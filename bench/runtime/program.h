/* What a program with its own main() may call, beyond the functions of workload.h. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include "workload.h"

#define WEAK __attribute__((weak))
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

void print_text(const char *text);
void print_hex(uint32_t value); /* and a newline */
_Noreturn void exit(int status);
_Noreturn void abort(void);

/* The meter times what runs between calls of these two. */
void meter_start(void);
void meter_stop(void);

#endif
