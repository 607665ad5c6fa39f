/* Generic vectors that fill HVX registers, so that a native build of the same source is the model. */
#ifndef HVX_H
#define HVX_H

#include "cases.h"

#define VECTOR_OF(Lane, bytes) Lane __attribute__((vector_size(bytes), aligned((bytes) < 128 ? (bytes) : 128)))
typedef VECTOR_OF(uint8_t, 128) Bytes;
typedef VECTOR_OF(int8_t, 128) SignedBytes;
typedef VECTOR_OF(uint16_t, 128) Halves;
typedef VECTOR_OF(uint32_t, 128) Words;
typedef VECTOR_OF(uint32_t, 256) Pair;

#define ROLLED _Pragma("clang loop unroll(disable)")
#define EIGHT(macro, n) macro(n##0) macro(n##1) macro(n##2) macro(n##3) macro(n##4) macro(n##5) macro(n##6) macro(n##7)
#define RANDOM(Type)                                                                                                   \
    ({                                                                                                                 \
        Type filled;                                                                                                   \
        fill_random(&filled, sizeof filled);                                                                           \
        filled;                                                                                                        \
    })
#define RECORD(vector)                                                                                                 \
    ({                                                                                                                 \
        __auto_type recorded = (vector);                                                                               \
        record_bytes(&recorded, sizeof recorded);                                                                      \
    })

#endif
