/* driver/options.h: the command line, spelt as llc's. */
#ifndef LINDY_DRIVER_OPTIONS_H
#define LINDY_DRIVER_OPTIONS_H

#include "emit/mc/mc.h"
#include "ir/ir.h"
#include "report/remarks.h"

#include <stdio.h>

typedef enum { FILE_ASSEMBLY, FILE_OBJECT, FILE_NONE } FileType;
typedef enum { REPORT_NONE, REPORT_TEXT, REPORT_JSON, REPORT_HTML } ReportFormat;

/* A text that was not given is NULL. */
typedef struct {
    const char *input, *output;
    const char *triple, *architecture, *cpu, *features, *default_features, *float_abi, *relocation_model;
    FileType file_type;
    uint32_t threads; /* 0 for one on each processor */
    CodeOptions code;
    ObjectOptions object;
    McOptions assembler;
    WarningPolicy warnings;
    ReportFormat report_format;
    const char *profile, *report_filter;
    const char *report_output, *remarks_output, *stack_usage_output;
    RemarkPassSet shown_remarks[REMARK_KIND_COUNT], stored_remarks; /* on standard error, and in `remarks_output` */
    const char *print_after;                                        /* pass names, parted by commas */
    bool print_after_all, time_passes, wants_help, wants_version;
    bool wants_cpus; /* -mcpu=help or -mattr=help */
} Options;

static inline bool names_folder(const char *path) { return path && path[strlen(path) - 1] == '/'; }

/* Fails on anything that it does not understand. */
Options parse_options(Arena *arena, int count, char *const *arguments);
void print_help(FILE *out);

#endif
