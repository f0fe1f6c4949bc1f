/* What the files of this folder share. */
#ifndef CLREPORT_RENDER_INTERNAL_H
#define CLREPORT_RENDER_INTERNAL_H

#include "render/render.h"

size_t terminal_width_of(const char *untrusted);

typedef enum { EVERY_ENTRY, CONDENSED_ENTRIES } EntryChoice;

/* The entries of all sections, each with a name, and with its hosts among its details. */
Entries page_test_cases(Arena *arena, const Page *page, EntryChoice choice);

const char *verdict_word(Verdict verdict); /* "PASS", "FAIL" or "INCOMPLETE" */
Tone verdict_tone(Verdict verdict);

void markdown_add(Text *out, const char *untrusted);

/* For XML and HTML, in an element or a quoted attribute. */
void xml_add(Text *out, const char *untrusted);

/* The text as utf8_add_visible shows it, cut to about `limit` bytes. Free it with text_free. */
Text visible_text(const char *untrusted, size_t limit);

/* The pieces of HTML that every kind of section uses. */

/* Adds text in which a name or a date, such as gpu-00017, is not broken at its hyphen. */
void html_add_words(Text *out, const char *text);

/* Adds an element with html_add_words. It adds nothing if the text is NULL. */
void html_add_element(Text *out, const char *tag, Tone tone, const char *text);

const char *html_class_of(Tone tone);

/* Names a few hosts. A longer list is collapsed into a <details>. */
void html_add_hosts(Text *out, const Strings *hosts);

/* How many of `count` items are visible: `wanted`, or all of them if only one or two would be
 * collapsed. */
size_t html_visible_count(size_t count, size_t wanted);
/* Starts a <details> that says, for instance, "40 more rows". */
void html_open_details(Text *out, size_t count, const char *plural);

/* A section's chart: a <figure> for each bar. */
void html_add_chart(Text *out, const Section *section);

/* Hosts against time. A lane opens to describe its spans, since a phone has no tooltips. */
void html_add_timeline(Text *out, const Timeline *timeline);

#endif
