/* driver/cc/clang_driver.h: clang's driver and front end, from its libraries. Starting clang takes longer than compiling
 * a small file does. Each function stands in for a command, whose words end with NULL, in a process that ends soon after. */
#ifndef LINDY_DRIVER_CC_CLANG_DRIVER_H
#define LINDY_DRIVER_CC_CLANG_DRIVER_H

#ifdef __cplusplus
extern "C" {
#endif

/* What either returns if the command itself has to be run, as it has for the text of any complaint about its flags. */
enum { NEEDS_COMMAND = -1 };

/* Prints what the command, which has -###, would. */
int clang_list_jobs(char **words);
/* Does the job of -cc1 -emit-llvm, but writes bitcode. */
int clang_write_module(char **words);

#ifdef __cplusplus
}
#endif
#endif
