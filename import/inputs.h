/* import/inputs.h: the rows of import/inputs.def that Lindy refuses. */
#ifndef LINDY_IMPORT_INPUTS_H
#define LINDY_IMPORT_INPUTS_H

#include <stdbool.h>

typedef enum {
    INPUT_ATTRIBUTE,      /* of a function that is defined */
    INPUT_CALL_ATTRIBUTE, /* of a call or a parameter too */
    INPUT_METADATA,
    INPUT_MODULE_FLAG,
    INPUT_FEATURE,
    INPUT_OPTION, /* of clang -cc1 */
} InputKind;

typedef struct {
    InputKind kind;
    const char *name, *wish;
} Refusal;

/* Ended by a NULL name. */
extern const Refusal refusals[];

#define EACH_REFUSAL(row, wanted)                                                                                      \
    for (const Refusal *row = refusals; row->name; row++)                                                              \
        if (row->kind == (wanted))

bool input_is_refused(InputKind kind, const char *name);

#endif
