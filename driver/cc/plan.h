/* driver/cc/plan.h: the jobs that clang would run for a command line, as `clang -###` lists them.
 *
 * Asking clang's driver leaves it the meaning of every flag, of response files and of the inputs' names. Temporary files that
 * the jobs name lie in the workspace. */
#ifndef LINDY_DRIVER_CC_PLAN_H
#define LINDY_DRIVER_CC_PLAN_H

#include "driver/cc/process.h"

typedef enum {
    JOB_CODE,    /* clang -cc1, writing assembly or an object */
    JOB_BITCODE, /* the same, leaving code generation to the linker */
    JOB_LINK,
    JOB_OTHER
} JobKind;

typedef struct {
    JobKind kind;
    Words command;
} Job;

typedef struct {
    int status; /* of clang's driver */
    VECTOR(Job) jobs;
    const char *banner, *messages; /* what -v prints first; the driver's warnings and errors */
} Plan;

Plan plan_jobs(const Workspace *workspace, Words clang);

/* The -cc1 command that would compile a C file to an object under these flags, by default at -O2. It names the triple, the
 * features and the float ABI. */
Words plan_probe(const Workspace *workspace, Words clang);

#endif
