/* A build step: writes MC's facts about a CPU's opcodes for the table generator.
 * Usage: describe_opcodes TRIPLE CPU OUTPUT */
#include "emit/mc.h"

int main(int argc, char **argv) {
    McSubtarget *subtarget = argc == 4 ? mc_subtarget_create(&BACKEND, argv[1], argv[2], "") : NULL;
    FILE *out = subtarget ? fopen(argv[3], "w") : NULL;
    if (out) mc_describe_opcodes(subtarget, out);
    mc_subtarget_destroy(subtarget);
    return !out || fclose(out) != 0;
}
