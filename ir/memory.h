/* ir/memory.h: what is known of a memory access. Every rewrite carries these facts along.
 *
 * They hold for each execution of the access, so they stay true when it is moved or cloned. */
#ifndef LINDY_IR_MEMORY_H
#define LINDY_IR_MEMORY_H

#include "ir/loop_record.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    OBJECT_UNKNOWN,
    OBJECT_ARGUMENT, /* whatever a plain pointer argument points into */
    OBJECT_GLOBAL,
    OBJECT_RESTRICTED, /* what a noalias or byval argument points into */
    OBJECT_LOCAL,
    OBJECT_PRIVATE, /* a stack slot that no pointer reaches: a spill, a saved register, an outgoing argument */
} ObjectKind;

/* A node in the tree of type-based alias analysis. */
typedef struct AliasType {
    const struct AliasType *parent;
} AliasType;

/* The numbers only tell scopes and domains apart. */
typedef struct {
    uint64_t scope, domain;
} AliasScope;
typedef VECTOR(AliasScope) ScopeVector;

/* What an access's metadata promises, as far as that holds from one iteration of its loop to the next. */
typedef struct {
    ScopeVector scopes, excluded;
    const LoopRecord *loop; /* the innermost around it in the input, or NULL */
    bool is_parallel;       /* the loop's iterations may run in lock step, as far as such accesses go */
    bool leads;             /* it is a load that, in lock step, comes before every store */
} AccessPromises;

/* Bits of `living`. The second says that one of the set has several lives, and may hold another type in each. */
enum { LIVING_IS_KNOWN = 1, LIVING_IS_REBORN = 2 };

typedef struct {
    ObjectKind object_kind;
    uint32_t object;  /* tells objects of one kind apart */
    uint32_t pointer; /* equal, and not 0, if two addresses are made from one pointer */
    int64_t offset;   /* within the object, if has_offset */
    uint32_t size, align;
    uint32_t object_size; /* of a global variable that is sure to exist; or 0 */
    /* Stands for the set of scoped locals that are alive, if the access may touch one; else 0. Two of them may take
     * turns in the same bytes, so nothing that the input promises holds between accesses with different sets. */
    uint64_t living;
    const AliasType *alias_type;    /* or NULL */
    const AccessPromises *promises; /* or NULL */
    bool has_offset, is_volatile;
    bool is_invariant; /* nothing writes there */
    bool is_guard;     /* it is the stack protector's */
    bool is_streaming; /* what it touches will not be needed again soon */
} MemoryFacts;

/* For a wider access that takes in this one, and may read beyond it. It keeps the object and its life, and no promise. */
static inline MemoryFacts facts_around(const MemoryFacts *wanted, uint32_t size, uint32_t align) {
    return (MemoryFacts){wanted->object_kind, wanted->object, .size = size, .align = align, .living = wanted->living};
}

#endif
