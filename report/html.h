/* report/html.h: the parts of the loop report's page that the profile's page has too. Each escapes the texts that it is given. */
#ifndef LINDY_REPORT_HTML_H
#define LINDY_REPORT_HTML_H

#include "report/tables.h"

/* Up to the heading, which is the title. The page may run no script and load nothing. */
void put_page_start(Writer *writer, const char *title, const char *more_style);
void put_html_table(Writer *writer, Table table);
void put_html_note(Writer *writer, const char *label, const char *text);
/* The text may be NULL. */
void put_html_source(Writer *writer, const char *text);
/* Its facts, advice, tables and kernel. */
void put_html_loop(Writer *writer, const LoopRecord *loop);

#endif
