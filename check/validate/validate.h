/* check/validate/validate.h: tests a function's final code against the IR that was imported for it.
 *
 * Both run on generated inputs, and all that is observable is compared. It is testing, not proof. It is deterministic, takes a
 * number of steps that grows with the function's size, and changes neither function. docs/checks.md says what it trusts. */
#ifndef LINDY_CHECK_VALIDATE_VALIDATE_H
#define LINDY_CHECK_VALIDATE_VALIDATE_H

#include "check/validate/addresses.h"

typedef struct Validator Validator;

typedef struct {
    const char *obstacle;   /* why nothing could be compared, or NULL */
    const char *difference; /* with the inputs that show it, or NULL */
    uint32_t blocks, blocks_run;
    IndexVector unreached; /* the numbers of the others */
} Verdict;

/* Both take memory from the function's arena, and reset its scratch arena. */
Validator *validator_create(const Atlas *atlas, const Function *source, const Function *code);
Verdict validator_judge(Validator *validator);

/* After a difference: whether the same function, at some earlier stage, agrees with its source on those inputs. */
bool validator_accepts(Validator *validator, const Function *stage);

#endif
