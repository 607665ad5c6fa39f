/* report/source_files.h: the lines of the source files that debug information names. */
#ifndef LINDY_REPORT_SOURCE_FILES_H
#define LINDY_REPORT_SOURCE_FILES_H

#include "support/map.h"
#include "support/vector.h"

/* Each file is read once. The arena is all that a new one needs. */
typedef struct {
    Arena *arena;
    Map files;
} SourceFiles;

/* Without its ending. NULL if there is no such line, or the path is not that of a regular file of at most 16 MB. */
const char *source_line(SourceFiles *sources, const char *path, uint32_t line);

#endif
