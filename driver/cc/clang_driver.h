/* driver/cc/clang_driver.h: clang's driver, from its library. Starting clang takes longer than compiling a small file does. */
#ifndef LINDY_DRIVER_CC_CLANG_DRIVER_H
#define LINDY_DRIVER_CC_CLANG_DRIVER_H

#ifdef __cplusplus
extern "C" {
#endif

/* Prints what the command, which has -###, would. The words end with NULL. Returns 0, or 1 if the command itself has to be asked,
 * as it has for the text of any warning or error. It is for a process that ends soon after. */
int clang_list_jobs(char **words);

#ifdef __cplusplus
}
#endif
#endif
