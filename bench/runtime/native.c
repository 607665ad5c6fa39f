/* Takes the place of start.c in the native builds that give tests their expected output. */
#include "program.h"
#include <stdio.h>

void print_text(const char *text) { fputs(text, stdout); }
void meter_start(void) {}
void meter_stop(void) {}
