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

const char *health_label(Health health);
const char *describe_note(Arena *arena, const HostNote *note); /* NULL for none, or an empty one */

/* overview.c: what a recipient's page says as a whole, worked out from its entries */

typedef struct {
    const Entry *entry;
    const HostNote *note; /* or NULL */
    Health health;
} HostEntry;

/* Hosts of which the page says just the same. */
typedef struct {
    Strings hosts;
    VECTOR(HostEntry) entries; /* in the page's order */
    Health health;
} HostSet;

typedef struct {
    const Page *page;
    Strings headline; /* sentences, the gravest first */
    Tone tone;
    Highlights highlights;       /* the gravest first */
    VECTOR(HostSet *) sets;      /* likewise */
    Strings hosts[HEALTH_COUNT]; /* each host once */
    Map set_positions;           /* by the name of a host */
    Map entry_positions;         /* by pointer, over all sections */
} Overview;

Overview overview_of(Arena *arena, const Page *page);

/* The states in the order in which a reader needs them. */
extern const Health health_gravest_first[HEALTH_COUNT];
const char *overview_label(const Overview *overview, Health health);

/* Both count from 1. */
size_t overview_entry_number(const Overview *overview, const Entry *entry);
size_t overview_set_number(const Overview *overview, const char *host);

/* The HTML page */

typedef struct {
    Text *out;
    Arena *scratch;
    Overview overview;
    Map written;         /* the general explanations so far */
    size_t host_section; /* the number of the section with each host's findings, or 0 */
    size_t host_bytes;   /* taken so far by the entries' long lists of hosts */
} HtmlWriter;

/* html_text.c */

const char *html_class_of(Tone tone);

/* Adds an element, or nothing if the text is NULL. */
void html_add_element(Text *out, const char *tag, Tone tone, const char *untrusted);

void html_add_label(Text *out, Tone tone, const char *label);

/* Starts a part that is collapsed on a screen, and whole in print. "</details>" ends it. */
void html_open_details(Text *out, const char *untrusted_summary);

/* How many of `count` items are visible: `wanted`, or all of them if only one or two would be
 * collapsed. */
size_t html_visible_count(size_t count, size_t wanted);

void html_add_hosts(HtmlWriter *writer, const Strings *hosts); /* a long list is collapsed */

/* html_tables.c */
void html_add_table(HtmlWriter *writer, const Section *section);

/* html_charts.c */
void html_add_charts(HtmlWriter *writer, const Section *section);
void html_add_host_grid(HtmlWriter *writer);
void html_add_host_findings(HtmlWriter *writer); /* along the page's axis, if it has one */

#endif
