/* inspect/stack/annotations.h: what the user says of what cannot be seen in the code. docs/stack.md has the format. */
#ifndef LINDY_INSPECT_STACK_ANNOTATIONS_H
#define LINDY_INSPECT_STACK_ANNOTATIONS_H

#include "inspect/image.h"

typedef struct {
    bool has_targets, has_frame;
    IndexVector targets; /* the functions that its indirect calls may go to */
    uint32_t frame;
    uint32_t activations; /* how often it may be on the stack at once, or 0 */
} Annotation;

typedef struct {
    Annotation *of_functions; /* by their index in the image */
    bool has_nesting, has_context;
    uint32_t nesting; /* how many handlers may be active at once */
    uint32_t context; /* the bytes that a kernel saves on a task's stack */
} Annotations;

Annotations no_annotations(const Image *image);
/* Fails on a line that it does not understand, and on a name that the program lacks. */
void read_annotations(const Image *image, const char *path, Annotations *into);

/* Of the function around the address; an empty one if there is none. */
const Annotation *annotation_at(const Image *image, const Annotations *annotations, uint32_t address);

#endif
