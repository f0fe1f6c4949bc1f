/* The look of the page: light or dark as the reader's system is, from a phone to a desk. */
#ifndef CLREPORT_RENDER_HTML_STYLE_H
#define CLREPORT_RENDER_HTML_STYLE_H

#include "base/text.h"

void html_add_style(Text *out);

#endif
