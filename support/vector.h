/* support/vector.h: growable arrays in an arena. A zeroed vector is empty. */
#ifndef LINDY_SUPPORT_VECTOR_H
#define LINDY_SUPPORT_VECTOR_H

#include "support/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define VECTOR(Type)                                                                                                   \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

static inline void *vector_grow(Arena *arena, void *items, uint32_t *capacity, uint32_t needed, size_t item_size) {
    if (needed <= *capacity) return items;
    uint32_t grown = needed + *capacity + 2;
    char *moved = arena_take(arena, grown * item_size);
    if (items) memcpy(moved, items, *capacity * item_size);
    memset(moved + *capacity * item_size, 0, (grown - *capacity) * item_size);
    *capacity = grown;
    return moved;
}

#define ITEM_TYPE(vector) __typeof__(*(vector).items)

#define RESERVE(arena, vector, needed)                                                                                 \
    ((vector).items = (ITEM_TYPE(vector) *)vector_grow(arena, (void *)(vector).items, &(vector).capacity, needed,      \
                                                       sizeof(ITEM_TYPE(vector))))

/* For a vector that has no room yet. The room is not zeroed. */
#define RESERVE_EXACTLY(arena, vector, needed)                                                                         \
    ((vector).items =                                                                                                  \
         (ITEM_TYPE(vector) *)arena_take(arena, ((vector).capacity = (needed)) * sizeof(ITEM_TYPE(vector))))

#define PUSH(arena, vector, ...)                                                                                       \
    do {                                                                                                               \
        ITEM_TYPE(vector) pushed_item = __VA_ARGS__;                                                                   \
        RESERVE(arena, vector, (vector).count + 1);                                                                    \
        (vector).items[(vector).count++] = pushed_item;                                                                \
    } while (0)

#define POP(vector) ((vector).items[--(vector).count])
#define LAST(vector) ((vector).items[(vector).count - 1])

#define SORT(vector, compare)                                                                                          \
    ((vector).count > 1 ? qsort((void *)(vector).items, (vector).count, sizeof(ITEM_TYPE(vector)), compare) : (void)0)

/* Binds `name` to a copy of each item and `name_at` to its index. Items pushed meanwhile are visited too. */
#define EACH(name, vector)                                                                                             \
    for (uint32_t name##_at = 0, name##_next = 1; name##_next && name##_at < (vector).count; name##_at++)              \
        for (ITEM_TYPE(vector) name = (name##_next = 0, (vector).items[name##_at]); !name##_next; name##_next = 1)

#define EACH_REVERSED(name, vector)                                                                                    \
    for (uint32_t name##_at = (vector).count, name##_next = 1; name##_next && name##_at-- > 0;)                        \
        for (ITEM_TYPE(vector) name = (name##_next = 0, (vector).items[name##_at]); !name##_next; name##_next = 1)

/* Binds `name` to the address of each item. The vector must not grow meanwhile. */
#define EACH_POINTER(name, vector)                                                                                     \
    for (ITEM_TYPE(vector) *name = (vector).items; name && name != (vector).items + (vector).count; name++)

typedef VECTOR(uint32_t) IndexVector;
typedef VECTOR(char) Text;

static inline void text_append(Arena *arena, Text *text, const char *more) {
    while (*more) PUSH(arena, *text, *more++);
}

#endif
