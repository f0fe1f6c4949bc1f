/* A section's chart: a <figure> for each bar. */
#ifndef CLREPORT_RENDER_HTML_CHART_H
#define CLREPORT_RENDER_HTML_CHART_H

#include "render/page.h"

void html_add_chart(Text *out, const Section *section);

#endif
