/* driver/cc/link_dependencies.h: the file that a linker writes for --dependency-file, which make and ninja read. */
#ifndef LINDY_DRIVER_CC_LINK_DEPENDENCIES_H
#define LINDY_DRIVER_CC_LINK_DEPENDENCIES_H

#include "driver/cc/process.h"

/* If the job asks for one, it comes to name the inputs of bitcode, which the linker never saw, and nothing temporary. */
void mend_link_dependencies(const Workspace *workspace, Words job, Words bitcode);

#endif
