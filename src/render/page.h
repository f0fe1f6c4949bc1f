/* The outcome of `fleet` in words, as sections that each hold a table. Text, Markdown and HTML
 * are written from it. Every string in it is untrusted. */
#ifndef CLREPORT_RENDER_PAGE_H
#define CLREPORT_RENDER_PAGE_H

#include "fleet/fleet.h"
#include "render/terminal.h"

enum { MOST_COLUMNS = 5, HOSTS_NAMED = 4 };

typedef struct {
    const char *cells[MOST_COLUMNS];
    Tone tone;            /* of the first cell */
    const Strings *hosts; /* all of them, where the last cell names only a few */
} Row;

typedef struct {
    const char *heading;
    const char *columns[MOST_COLUMNS]; /* fewer end with NULL */
    VECTOR(Row) rows;
    bool has_chart; /* of driver versions by model */
} Section;

typedef struct {
    Verdict verdict;
    const char *conclusion;
    VECTOR(Section) sections; /* what needs attention comes first; none is empty */
    const Composition *composition;
} Page;

Page fleet_page(Arena *arena, const Fleet *fleet, const Policy *policy, const Strings *skipped);

void page_write_text(const Terminal *terminal, const Page *page);
void page_write_markdown(Text *out, const Page *page);
void page_write_html(Text *out, const Page *page);

size_t section_width(const Section *section);

#endif
