/* inspect/stack/roots.h: where a program's stacks start to be used: at reset, in its handlers, or in the functions that the user names. */
#ifndef LINDY_INSPECT_STACK_ROOTS_H
#define LINDY_INSPECT_STACK_ROOTS_H

#include "driver/cc/words.h"
#include "inspect/image.h"

typedef struct {
    uint32_t routine;    /* an index into the entries */
    IndexVector vectors; /* the numbers of the exceptions that it handles */
} Root;

typedef struct {
    IndexVector entries; /* the addresses, each once */
    VECTOR(Root) roots;  /* the named ones; or else the program's start, and then its handlers */
    bool are_named, has_vector_table;
    uint32_t exception_frame; /* the most that the core pushes for an exception; 0 on Hexagon */
    bool switches_tasks;
} Roots;

/* Fails on a name that the program lacks. */
Roots find_roots(Image *image, Words names);

#endif
