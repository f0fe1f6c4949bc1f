/* The pieces of HTML that every sort of section uses. All their text is untrusted. */
#ifndef CLREPORT_RENDER_HTML_WORDS_H
#define CLREPORT_RENDER_HTML_WORDS_H

#include "render/page.h"

/* Adds text in which a name or a date, such as gpu-00017, is not broken at its hyphen. */
void html_add_words(Text *out, const char *text);

/* An element that holds such words. It adds nothing if they are NULL. */
void html_add_element(Text *out, const char *tag, Tone tone, const char *text);

const char *html_class_of(Tone tone);

/* Names a few hosts, and folds more than a few under their number. */
void html_add_hosts(Text *out, const Strings *hosts);
/* All of them, in columns. */
void html_add_host_list(Text *out, const Strings *hosts);

/* How many of `count` items stay in view, if `wanted` should. A fold is not worth one or two. */
size_t html_count_in_view(size_t count, size_t wanted);
/* Starts a <details> that says, for instance, "40 more rows". */
void html_open_fold(Text *out, size_t count, const char *plural);

#endif
