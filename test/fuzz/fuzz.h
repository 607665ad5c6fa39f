/* What the fuzz targets share. A target may fail with any ordinary error. An internal error, a broken expectation and
 * a sanitizer's report are findings. No target starts a process, opens a file or gives its input to LLVM's assembler. */
#ifndef LINDY_TEST_FUZZ_H
#define LINDY_TEST_FUZZ_H

#include "driver/cc/words.h"
#include "driver/compile.h"

/* A zero follows the input, and nothing readable follows that. */
typedef void FuzzTarget(Compilation *compilation, Bytes input);

FuzzTarget fuzz_input, fuzz_old_syntax, fuzz_words, fuzz_options, fuzz_machines; /* texts.c */
FuzzTarget fuzz_assembly, fuzz_names;                                            /* modules.c */
FuzzTarget fuzz_cc_request, fuzz_cc_plan;                                        /* cc.c */
FuzzTarget fuzz_report, fuzz_profile;                                            /* documents.c */
FuzzTarget fuzz_elf, fuzz_hexagon_code, fuzz_thumb_code, fuzz_annotations;       /* programs.c */

/* What read_file() gives, whatever the path. */
extern Bytes any_file;

/* A change that leaves JSON well formed, as few changes of bytes do. Returns the new size. */
size_t replace_json_value(char *bytes, size_t size, size_t room, unsigned seed);

/* At least `least` lines: empty ones make up the number. */
Words lines_of(Arena *arena, Bytes input, uint32_t least);

#define EXPECT(compilation, condition)                                                                                 \
    ((condition) ? (void)0 : fail_internally(&(compilation)->diagnostics, "expected %s", #condition))

#endif
