/* driver/cc/link.h: completes clang's link job with the libraries that Lindy's code needs. */
#ifndef LINDY_DRIVER_CC_LINK_H
#define LINDY_DRIVER_CC_LINK_H

#include "driver/cc/process.h"
#include "driver/cc/request.h"

/* Adds the run-time archive for the target and float ABI, which lies at a fixed place from this executable, and
 * picolibc if it was asked for. A link for another target stays as it is. */
Words link_complete(const Workspace *workspace, const Request *request, Words job);

#endif
