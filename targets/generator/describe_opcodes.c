/* A build step: prints MC's facts about opcodes for the table generator, with one CPU's timing.
 * Usage: describe_opcodes TRIPLE CPU */
#include "emit/mc/mc.h"

extern const McBackend BACKEND;

int main(int argc, char **argv) {
    McSubtarget *subtarget = argc == 3 ? mc_subtarget_create(&BACKEND, argv[1], argv[2], "") : NULL;
    if (!subtarget) return fprintf(stderr, "describe_opcodes: error: expected a triple and a CPU that MC knows\n"), 1;
    mc_describe_opcodes(subtarget, stdout);
    mc_subtarget_destroy(subtarget);
    return fflush(stdout) != 0;
}
