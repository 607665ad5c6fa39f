/* For native builds. A probe that crashes must not take with it what the earlier ones printed. */
#include <stdio.h>

__attribute__((constructor)) static void print_by_lines(void) { setvbuf(stdout, NULL, _IOLBF, 0); }
