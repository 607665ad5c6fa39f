// A program whose calls and trips are known. ENDING chooses how it ends.
#include "program.h"

static volatile unsigned sink;

KERNEL static void leaf(int count) {
#pragma clang loop unroll(disable) pipeline(disable)
    for (int at = 0; at < count; at++) sink = sink * 3 + at; // </pre><script>leaf</script>
}

KERNEL static void branch(int rounds) {
#pragma clang loop unroll(disable)
    for (int round = 0; round < rounds; round++) leaf(opaque(50));
}

KERNEL static unsigned nested(int depth) { return depth ? sink * nested(depth - 1) + sink : 1; }

int main(void) {
    branch(opaque(20));
    leaf(opaque(50));
    sink = nested(opaque(5));
    print_text("done\n");
#ifdef ENDING
    ENDING;
#endif
    return 0;
}
