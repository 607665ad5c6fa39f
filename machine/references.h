/* machine/references.h: how code finds the address of a symbol, under each relocation model and for thread-local data. */
#ifndef LINDY_MACHINE_REFERENCES_H
#define LINDY_MACHINE_REFERENCES_H

#include "ir/builder.h"

/* What a target is asked to build. */
typedef enum {
    REFERENCE_THREAD_POINTER,
    REFERENCE_RELATIVE,      /* the address of a symbol of this image, from the program counter */
    REFERENCE_ENTRY,         /* the address of the symbol's entry in the global offset table */
    REFERENCE_THREAD_OFFSET, /* the variable's offset from the thread pointer */
    REFERENCE_THREAD_ENTRY,  /* the address of an entry that holds that offset */
    REFERENCE_THREAD_INDEX,  /* the address of the entries by which __tls_get_addr finds the variable */
} Reference;

Reg build_address_of(Builder *builder, SymbolId symbol);
/* Adds a variable's first value to the module, and gives what __emutls_get_address takes, under the variable's symbol. */
Variable emulate_thread_variable(Module *module, Variable variable);
/* A word that only the linker writes. */
Reg build_linked_load(Builder *builder, Reg address);

#endif
