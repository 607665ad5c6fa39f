/* driver/cc/gcc.h: what lindy-cc does otherwise when it is called as arm-none-eabi-gcc or arm-none-eabi-g++. */
#ifndef LINDY_DRIVER_CC_GCC_H
#define LINDY_DRIVER_CC_GCC_H

#include "driver/cc/words.h"

/* Flags that go before the user's. */
Words gcc_defaults(Arena *arena, Words flags);

#endif
