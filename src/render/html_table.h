/* A section's table, which scrolls in its box or, on a phone, stacks its cells. A grid never
 * stacks. */
#ifndef CLREPORT_RENDER_HTML_TABLE_H
#define CLREPORT_RENDER_HTML_TABLE_H

#include "render/page.h"

void html_add_table(Text *out, const Section *section);

#endif
