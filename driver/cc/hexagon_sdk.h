/* driver/cc/hexagon_sdk.h: what projects that are written for the Hexagon SDK's compiler expect of it. */
#ifndef LINDY_DRIVER_CC_HEXAGON_SDK_H
#define LINDY_DRIVER_CC_HEXAGON_SDK_H

#include "driver/cc/words.h"

/* Rewrites the flags that only that compiler and its linker have, and adds its defaults. */
Words hexagon_sdk_flags(Arena *arena, Words flags);

#endif
