/* analysis/known_bits.h: which bits of an integer are zero, and how many copy its sign.
 *
 * Requires: generic code. The facts hold whenever the value is not poison. */
#ifndef LINDY_ANALYSIS_KNOWN_BITS_H
#define LINDY_ANALYSIS_KNOWN_BITS_H

#include "ir/ir.h"

typedef struct {
    uint64_t zeros;
    uint8_t signs; /* leading bits that equal the top one, itself included; 0 while nothing has been worked out */
} KnownBits;

typedef struct {
    const Function *function;
    VECTOR(KnownBits) of;
} KnownBitsTable;

/* Works out every register, through loops too. The table lives in the scratch arena. */
KnownBitsTable known_bits_analyse(const Function *function);

/* A register made since the analysis is worked out from its inputs. */
KnownBits known_bits(KnownBitsTable *table, Reg reg);

/* The greatest unsigned value that the register can have. */
uint64_t known_maximum(KnownBitsTable *table, Reg reg);

#endif
