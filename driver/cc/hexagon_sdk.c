#include "driver/cc/hexagon_sdk.h"

enum { FIRST_VERSION_WITHOUT_IEEE = 79 };

static long hvx_version(Words flags) {
    static const char *const of_cpu[] = {"-mv", "-mcpu=hexagonv", "-mcpu=v"};
    long cpu = 0, vectors = 0;
    bool is_on = false;
    EACH (word, flags) {
        for (size_t at = 0; at < COUNT_OF(of_cpu); at++)
            if (word_after(word, of_cpu[at])) cpu = strtol(word_after(word, of_cpu[at]), NULL, 10);
        if (word_after(word, "-mhvx=v")) vectors = strtol(word_after(word, "-mhvx=v"), NULL, 10), is_on = true;
        if (!strcmp(word, "-mhvx") || !strcmp(word, "-mno-hvx")) vectors = 0, is_on = !strcmp(word, "-mhvx");
    }
    return !is_on ? 0 : vectors ? vectors : cpu;
}

Words hexagon_sdk_flags(Arena *arena, Words flags) {
    Words taken = {0};
    bool has_own_assembler = words_find(flags, "-fno-integrated-as") > words_find(flags, "-fintegrated-as");
    EACH (word, flags) {
        if (!strcmp(word, "-Wl,--no-threads")) PUSH(arena, taken, "-Wl,--threads=1");
        else if (strcmp(word, "-mhmx") != 0) PUSH(arena, taken, word);
    }
    PUSH(arena, taken, "--start-no-unused-arguments");
    /* It only lets the assembler read HMX instructions, which Lindy never makes. LLVM's refuses each of them. */
    if (has_own_assembler && words_have(flags, "-mhmx")) PUSH(arena, taken, "-Wa,-mhmx");
    /* A link would assemble the statements itself. */
    if (has_own_assembler) PUSH(arena, taken, "-fno-lto");
    /* It shows the IEEE intrinsics, which Lindy there turns into qfloat. */
    if (hvx_version(flags) >= FIRST_VERSION_WITHOUT_IEEE) PUSH(arena, taken, "-D__HVX_IEEE_FP__=1");
    PUSH(arena, taken, "--end-no-unused-arguments");
    return taken;
}
