/* Repeats a list of cases over integer types. */
#ifndef INTEGERS_H
#define INTEGERS_H

#include "cases.h"

#define MINIMUM(Signed, width) ((Signed)(1ull << (width - 1)))

/* Each calls LIST(width, signed type, unsigned type). */
#define EACH_STANDARD_WIDTH(LIST)                                                                                      \
    LIST(8, int8_t, uint8_t)                                                                                           \
    LIST(16, int16_t, uint16_t)                                                                                        \
    LIST(32, int32_t, uint32_t)                                                                                        \
    LIST(64, int64_t, uint64_t)
#define BIT_PRECISE(LIST, width) LIST(width, _BitInt(width), unsigned _BitInt(width))
#define EACH_WIDTH(LIST)                                                                                               \
    EACH_STANDARD_WIDTH(LIST)                                                                                          \
    BIT_PRECISE(LIST, 5)                                                                                               \
    BIT_PRECISE(LIST, 24)                                                                                              \
    BIT_PRECISE(LIST, 33)                                                                                              \
    BIT_PRECISE(LIST, 57)

#endif
