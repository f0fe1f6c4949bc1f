/* Adds untrusted text to markup so that it stays text, on one line. For a terminal or a log, see
 * utf8_add_visible, which both of these build on. */
#ifndef CLREPORT_RENDER_ESCAPE_H
#define CLREPORT_RENDER_ESCAPE_H

#include "base/text.h"

void markdown_add(Text *out, const char *untrusted);

/* For XML and HTML, in an element or a quoted attribute. */
void xml_add(Text *out, const char *untrusted);

/* The text as utf8_add_visible shows it, cut to about `most` bytes. Free it with text_free. */
Text visible_text(const char *untrusted, size_t limit);

void prometheus_add_label(Text *out, const char *separator, const char *name, const char *value);
void prometheus_add_head(Text *out, const char *name, const char *help); /* both are trusted */

#endif
