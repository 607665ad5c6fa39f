/* driver/cc/lto.h: link-time optimisation. lld resolves the symbols and optimises the bitcode, whole or thin, and stops.
 * Lindy compiles the modules that it leaves, and their objects take the bitcode's place in the real link. */
#ifndef LINDY_DRIVER_CC_LTO_H
#define LINDY_DRIVER_CC_LTO_H

#include "driver/cc/process.h"
#include "driver/cc/request.h"

/* With these flags lld fails, and names this format of remarks, as soon as it would compile bitcode itself. */
#define LTO_GUARD_NAME "bitcode-is-for-lindy"
#define LTO_GUARD "--plugin-opt=opt-remarks-filename=/dev/null", "--plugin-opt=opt-remarks-format=" LTO_GUARD_NAME

/* An input that holds bitcode. */
typedef struct {
    const char *path;
    const char *folder; /* in the workspace, for files of the same name that stand in for it */
    bool is_archive;
} BitcodeInput;

typedef struct {
    const Workspace *workspace;
    const Request *request;
    Words probe; /* a -cc1 command with the link's flags */
    VECTOR(BitcodeInput) inputs;
    Words kept; /* flags that keep functions which only another image calls */
    Words objects;
} Lto;

/* `link` is the whole command, for lld. Returns an exit status. */
int lto_compile(Lto *lto, Words link);
/* The command for either linker, with the objects in the place of the bitcode. */
Words lto_substitute(const Lto *lto, Words link);

#endif
