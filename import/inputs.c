#include "import/inputs.h"

#include <string.h>

const Refusal refusals[] = {
#define HONOURED(kind, names)
#define HARMLESS(kind, reason, names)
#define REFUSED(kind, name, wish) {INPUT_##kind, name, wish},
#include "import/inputs.def"
    {.name = NULL}};

bool input_is_refused(InputKind kind, const char *name) {
    EACH_REFUSAL (refusal, kind)
        if (*refusal->name == *name && !strcmp(refusal->name, name)) return true;
    return false;
}
