/* What a file of typical loops tells typical_driver.c. */
#ifndef TYPICAL_H
#define TYPICAL_H

#include "program.h"

typedef enum { SIGNED_BYTES, BYTES, HALFWORDS, WORDS, FLOATS, ELEMENT_KINDS } ElementKind;

typedef struct {
    void (*kernel)(void); /* takes three arrays and two counts; NULL ends the table */
    uint8_t element, is_nest, may_overlap;
} TypicalKernel;

extern const TypicalKernel typical_kernels[];

#endif
