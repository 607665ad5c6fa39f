/* What the generated harness and the driver agree on. */
#ifndef PROTOCOL_H
#define PROTOCOL_H

/* A kind of value, and what its `detail` is. */
enum Kind {
    KIND_INTEGER,  /* its bits */
    KIND_FLOAT,    /* the bits of its exponent */
    KIND_POINTER,  /* into the heap; no detail */
    KIND_BUFFER,   /* a pointer argument, which may overlap others; its alignment */
    KIND_UNSHARED, /* one that may not; its alignment */
    KIND_MEMORY,   /* bytes of no known type; no detail */
};

enum {
    FIXED_TEXT_BYTES = 1 << 20, /* the room for stubs and thunks, from differential_text on */
    MAX_ALLOCA_BYTES = 1 << 16,
};

#endif
