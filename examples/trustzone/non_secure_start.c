#include "board.h"

int application(void);

void non_secure_reset(void) {
    switch_on_floats();
    stop(application());
}

extern char non_secure_stack[];
__attribute__((section(".vectors"), used)) static void *const vectors[] = {non_secure_stack, non_secure_reset};
