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
/* With the workspace as TMPDIR, standard output discarded, and standard error in the file `log`. */
int process_run_logged(const Workspace *workspace, Words command, const char *log);
/* The same, or with no log as process_run(), for a command of clang's. Unless the user has named a clang, one of the
 * functions of clang_driver.h is tried first. */
int process_run_clang(const Workspace *workspace, int (*stand_in)(char **words), Words command, const char *log);
/* With standard output and standard error in these files, each unless it is NULL. */
int process_run_capturing(const Workspace *workspace, Words command, const char *const logs[2]);
/* The child calls `work`, so that even a crash there leaves someone to clean up. `name` is for messages. */
int process_call(const Workspace *workspace, const char *name, int (*work)(void *), void *argument);

/* On one line, quoted as clang does. */
void process_print(FILE *out, Words command);

#endif
