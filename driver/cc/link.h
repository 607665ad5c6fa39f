/* driver/cc/link.h: runs clang's link job, with the libraries that Lindy's code needs.
 *
 * The run-time archive of the target and float ABI lies at a fixed place from this executable. A link for another target
 * runs as it is. For Lindy's, the linker is kept from making code: bitcode among the inputs goes to driver/cc/lto.h. */
#ifndef LINDY_DRIVER_CC_LINK_H
#define LINDY_DRIVER_CC_LINK_H

#include "driver/cc/c_library.h"

/* Returns an exit status. Prints each command if the request is verbose, and runs none in a dry run. */
int link_run(const Workspace *workspace, const Request *request, CLibrary library, Words job);

#endif
