/* A build step: writes MC's facts about opcodes for the table generator, with the latencies of each CPU.
 * Usage: describe_opcodes TRIPLE CPU... OUTPUT */
#include "emit/mc.h"
#include "ir/opcode.h"

extern const McBackend BACKEND;

int main(int argc, char **argv) {
    McSubtarget *subtargets[MAX_MODELS];
    int count = 0;
    while (count < MAX_MODELS && count + 3 < argc &&
           (subtargets[count] = mc_subtarget_create(&BACKEND, argv[1], argv[2 + count], "")))
        count++;
    FILE *out = count && count + 3 == argc ? fopen(argv[argc - 1], "w") : NULL;
    if (out) mc_describe_opcodes(subtargets, count, out);
    while (count) mc_subtarget_destroy(subtargets[--count]);
    return !out || fclose(out) != 0;
}
