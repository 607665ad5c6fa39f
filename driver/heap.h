/* driver/heap.h: the commands' settings for malloc. The library leaves those to its caller. */
#ifndef LINDY_DRIVER_HEAP_H
#define LINDY_DRIVER_HEAP_H

#include <stddef.h>

/* Readies the process for one compilation of so many bytes. It only affects speed. */
void prepare_heap(size_t input_bytes);

#endif
