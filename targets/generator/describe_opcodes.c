/* A build step: writes MC's facts about opcodes for the table generator, with the latencies of each CPU.
 * Usage: describe_opcodes TRIPLE CPU... OUTPUT */
#include "emit/mc/mc.h"
#include "ir/opcode.h"

extern const McBackend BACKEND;

static int refuse(const char *problem, const char *subject) {
    fprintf(stderr, "describe_opcodes: error: %s%s\n", problem, subject);
    return 1;
}

static int write_facts(McSubtarget **subtargets, int count, const char *path) {
    FILE *out = fopen(path, "w");
    if (out) mc_describe_opcodes(subtargets, count, out);
    return out && fclose(out) == 0 ? 0 : refuse("cannot write ", path);
}

int main(int argc, char **argv) {
    int wanted = argc - 3, count = 0;
    if (wanted < 1) return refuse("expected ", "TRIPLE CPU... OUTPUT");
    if (wanted > MAX_MODELS) return refuse("MAX_MODELS in ir/opcode.h leaves no room for ", argv[2 + MAX_MODELS]);
    McSubtarget *subtargets[MAX_MODELS];
    while (count < wanted && (subtargets[count] = mc_subtarget_create(&BACKEND, argv[1], argv[2 + count], ""))) count++;
    int status = count < wanted ? refuse("MC does not know the triple, or the CPU ", argv[2 + count])
                                : write_facts(subtargets, count, argv[argc - 1]);
    while (count) mc_subtarget_destroy(subtargets[--count]);
    return status;
}
