/* driver/cc/c_library.h: where the C library, libgcc and libstdc++ for Arm lie, and what GCC's specs files do with them.
 *
 * clang reads no specs. The libraries are looked for where Debian's arm-none-eabi packages put them, or where the flags say.
 * `probe` is a -cc1 command with the user's flags, which choose among the multilibs. */
#ifndef LINDY_DRIVER_CC_C_LIBRARY_H
#define LINDY_DRIVER_CC_C_LIBRARY_H

#include "driver/cc/process.h"
#include "driver/cc/request.h"

/* Each is NULL if it is not installed. */
typedef struct {
    const char *root;      /* has include/ and lib/; NULL too if the project brings its own library */
    const char *gcc, *cxx; /* libgcc's folder, and libstdc++'s headers */
} CLibrary;

/* With no specs, it is newlib if that is installed. Fails if specs ask for what is not. */
CLibrary c_library_find(Arena *arena, const Request *request);
/* The folder of the build that suits the CPU and the float ABI, below each of the others. */
const char *c_library_multilib(Arena *arena, Words probe);

/* Flags for clang. `probe` is needed for C++ only. */
Words c_library_defaults(Arena *arena, const Request *request, CLibrary library, Words probe);
/* The link job, with the library's start-up code, archives and linker script. */
Words c_library_link(const Workspace *workspace, const Request *request, CLibrary library, Words probe, Words job);

/* Whether the request asks where a file of the library is, as -print-libgcc-file-name does; and the answer, or NULL. */
bool c_library_is_asked(const Request *request);
const char *c_library_answer(Arena *arena, const Request *request, CLibrary library, Words probe);

/* picolibc.c and newlib.c: the parts of c_library_link(). */
Words picolibc_link(const Workspace *workspace, const Request *request, CLibrary library, Words probe, Words job);
Words newlib_link(const Workspace *workspace, const Request *request, CLibrary library, Words probe, Words job);
static inline bool link_is_by_lld(Words job) { return strstr(file_name_of(job.items[0]), "lld"); }
/* -Ttext=ADDRESS and its like are no scripts. */
bool link_names_script(Words job);

#endif
