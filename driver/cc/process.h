/* driver/cc/process.h: child processes, and the private folder for their temporary files.
 *
 * No shell is involved. A signal that would end lindy-cc goes to the running child, and ends lindy-cc only in
 * workspace_close(), once the folder is gone. */
#ifndef LINDY_DRIVER_CC_PROCESS_H
#define LINDY_DRIVER_CC_PROCESS_H

#include "driver/cc/words.h"

#include <stdio.h>

typedef struct {
    Arena *arena;
    const char *folder; /* NULL when closed */
} Workspace;

void workspace_open(Workspace *workspace);
void workspace_close(Workspace *workspace);
const char *workspace_path(const Workspace *workspace, const char *name);

/* Each waits for the child, and returns its exit status, or 128 plus the signal that ended it. */
int process_run(const Workspace *workspace, Words command);
/* For a command of clang's. Unless the user has asked for the command, a function of clang_driver.h is tried first.
 * With a `log`, the workspace is TMPDIR, standard output is discarded, and standard error goes to that file. */
int process_run_clang(const Workspace *workspace, int (*stand_in)(char **words), Words command, const char *log);
/* With standard output and standard error in these files, each unless it is NULL. */
int process_run_capturing(const Workspace *workspace, Words command, const char *const logs[2]);
/* The child calls `work`, so that even a crash there leaves someone to clean up. `name` is for messages. */
int process_call(const Workspace *workspace, const char *name, int (*work)(void *), void *argument);

/* On one line, quoted as clang does. */
void process_print(FILE *out, Words command);

#endif
