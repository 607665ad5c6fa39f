// Thread-local variables in each model, under both relocation models.
// DEFINE: %{model} = static
// DEFINE: %{thumb} = %clang_thumb -O2 -fPIC %s | %thumb -relocation-model=%{model} -filetype=obj -o %t.o %record && \
// DEFINE:     %link_picolibc %t.o %S/Inputs/threads.c -o %t && %qemu_thumb %t
// DEFINE: %{hexagon} = %clang_hexagon -O2 -fPIC %s | %hexagon -relocation-model=%{model} -filetype=obj -o %t.o %record && \
// DEFINE:     %link_hexagon %t.o %S/Inputs/threads.c -o %t && %qemu_hexagon %t
// RUN: %{thumb}
// RUN: %{hexagon}
// REDEFINE: %{model} = pic
// RUN: %{thumb}
// RUN: %{hexagon}
#include "program.h"

void switch_thread(int number, int is_new);

#define MODEL(name) __attribute__((tls_model(name)))
MODEL("global-dynamic") _Thread_local int general = 11;
MODEL("local-dynamic") static _Thread_local short own[3] = {1, 2, 3};
MODEL("initial-exec") _Thread_local long long initial;
MODEL("local-exec") _Thread_local char fixed = 'a';

KERNEL static int step(int by) {
    general += by;
    own[by] *= 10;
    initial += by;
    fixed++;
    return general + own[1] + own[2] + (int)initial + fixed;
}

int main(void) {
    switch_thread(0, 1);
    if (step(1) != 12 + 23 + 1 + 'b') return 1;
    switch_thread(1, 1);
    if (step(2) != 13 + 32 + 2 + 'b') return 2;
    switch_thread(0, 0);
    return step(2) == 14 + 50 + 3 + 'c' ? 0 : 3;
}
