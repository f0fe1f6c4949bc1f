/* A section's table, in a box that scrolls where the screen is too narrow. */
#ifndef CLREPORT_RENDER_HTML_TABLE_H
#define CLREPORT_RENDER_HTML_TABLE_H

#include "render/page.h"

void html_add_table(Text *out, const Section *section);

#endif
