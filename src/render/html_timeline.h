/* Hosts against time. A lane opens to tell its stretches in words, since a phone has no tooltips.
 */
#ifndef CLREPORT_RENDER_HTML_TIMELINE_H
#define CLREPORT_RENDER_HTML_TIMELINE_H

#include "render/page.h"

void html_add_timeline(Text *out, const Timeline *timeline);

#endif
