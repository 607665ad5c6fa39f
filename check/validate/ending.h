/* check/validate/ending.h: how a trial stops early. Both ways jump to `escape`. */
#ifndef LINDY_CHECK_VALIDATE_ENDING_H
#define LINDY_CHECK_VALIDATE_ENDING_H

#include "support/arena.h"

typedef enum { SOURCE, CODE, SIDE_COUNT } Side;

typedef struct {
    jmp_buf escape;
    Arena *arena; /* for the text of a difference */
    const char *why;
    bool is_difference;
} Ending;

/* The source has no one meaning from here on, so the rest of the trial would prove nothing. */
_Noreturn static inline void end_undefined(Ending *ending, const char *why) {
    ending->why = why;
    longjmp(ending->escape, 1);
}

#define END_DIFFERENT(ending, ...)                                                                                     \
    ((ending)->is_difference = true, end_undefined(ending, arena_format((ending)->arena, __VA_ARGS__)))

#endif
