/* driver/heap.h: the commands' settings for malloc. The library leaves those to its caller. */
#ifndef LINDY_DRIVER_HEAP_H
#define LINDY_DRIVER_HEAP_H

#include <stdbool.h>
#include <stddef.h>

/* Readies the process for one compilation of so many bytes, soon after which it ends. It only affects speed. */
void prepare_heap(size_t input_bytes);

/* Whether that was called, so that nothing need be freed. Sanitizers are to see everything freed all the same. */
bool heap_is_abandoned(void);

#endif
