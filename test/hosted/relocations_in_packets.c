// On Hexagon, no reference through the offset table shares a word with a neighbour: the linker would overwrite that.
// DEFINE: %{flags} =
// DEFINE: %{check} = %clang_hexagon -O2 -fPIC %s | %hexagon %{flags} -filetype=obj -o %t.o && \
// DEFINE:     %link_hexagon %t.o %S/Inputs/threads.c -o %t && %qemu_hexagon %t
// RUN: %{check}
// REDEFINE: %{flags} = -relocation-model=pic
// RUN: %{check}
// REDEFINE: %{flags} = -relocation-model=pic -O0
// RUN: %{check}
// RUN: %clang_hexagon -O2 -fPIC %s | %hexagon -relocation-model=pic | tr -s '\t\n ' ' ' > %t.s
// RUN: grep -E '[{] r[0-9]+ = ##[a-z]+@[A-Z]+ [}]' %t.s
// RUN: not grep -E '[^{] r[0-9]+ = ##[a-z]+@|= ##[a-z]+@[A-Z]+ [^}]' %t.s
#include "program.h"

void switch_thread(int number, int is_new);

volatile int shared;
__attribute__((tls_model("initial-exec"))) _Thread_local volatile int initial;
__attribute__((tls_model("local-exec"))) _Thread_local volatile int fixed;
__attribute__((tls_model("global-dynamic"))) _Thread_local volatile int general;

KERNEL int sum(int first, int second) { return first + second; }

// The small constants are the neighbours.
#define CHECK(variable)                                                                                                \
    KERNEL int check_##variable(void) {                                                                                \
        variable = 0;                                                                                                  \
        int total = sum(0, 1);                                                                                         \
        variable += 2;                                                                                                 \
        total += sum(3, 4);                                                                                            \
        return total + variable != 10;                                                                                 \
    }

CHECK(shared)
CHECK(initial)
CHECK(fixed)
CHECK(general)

int main(void) {
    switch_thread(0, 1);
    return check_shared() || check_initial() || check_fixed() || check_general();
}
