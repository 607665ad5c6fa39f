/* What the driver of a library defines, and what it may call. */
#ifndef LIBRARY_H
#define LIBRARY_H

#include "shim.h"

void exercise(void); /* runs the library on the inputs of one seed */

uint32_t random_word(void);
int random_between(int least, int most);
uint8_t *random_bytes(size_t size);
uint8_t *random_picture(int width, int height, int channels); /* smooth in parts, so that it compresses */
void show(const char *name, const void *bytes, size_t size);  /* prints their hash */

#endif
