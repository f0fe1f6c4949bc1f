/* Pieces of a Markdown document that stays small enough for a pull-request comment (65,536
 * characters), and so for a step summary too. Each takes untrusted text. */
#ifndef CLREPORT_RENDER_MARKDOWN_H
#define CLREPORT_RENDER_MARKDOWN_H

#include <stdbool.h>

#include "base/text.h"
#include "base/vector.h"

void markdown_heading(Text *out, size_t level, const char *text);
void markdown_paragraph(Text *out, const char *text);
void markdown_list(Text *out, const Strings *items);
void markdown_table_head(Text *out, const char *const *cells, size_t count);

/* False, with nothing written, once the document is full. */
bool markdown_table_row(Text *out, const char *const *cells, size_t count);

/* Ends a table, and says how many rows were left out, if any. */
void markdown_table_end(Text *out, size_t left_out);

#endif
