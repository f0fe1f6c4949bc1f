/* An outcome as a verdict and sections that each hold a table, in words. A command fills it from
 * its arena. Every string in it is untrusted. */
#ifndef CLREPORT_RENDER_PAGE_H
#define CLREPORT_RENDER_PAGE_H

#include "base/vector.h"
#include "policy/verdict.h"
#include "render/terminal.h"

enum { MOST_COLUMNS = 5 };

typedef struct {
    const char *cells[MOST_COLUMNS];
    Tone tone;                /* of the first cell */
    const Strings *full_list; /* where the last cell names only a few of a list; else NULL */
} Row;

typedef struct {
    const char *label;
    size_t count;
} Segment;

/* One bar of a chart. Segments of one label have one colour throughout. */
typedef struct {
    const char *title, *subtitle;
    size_t count;
    VECTOR(Segment) segments;
} Bar;

typedef struct {
    const char *heading;
    const char *columns[MOST_COLUMNS]; /* fewer end with NULL */
    VECTOR(Row) rows;
    VECTOR(Bar) chart; /* longest first; it adds nothing to the rows, so a format may omit it */
    const char *chart_unit; /* what a bar counts, in the singular */
} Section;

typedef struct {
    const char *command;
    Verdict verdict;
    const char *conclusion;
    VECTOR(Section) sections; /* what needs attention comes first */
} Page;

/* A section without rows is left out. */
void page_add_section(Arena *arena, Page *page, Section section);
/* A section of one column. */
Section section_of_lines(Arena *arena, const char *heading, const char *column,
                         const Strings *lines);
size_t section_width(const Section *section);

#endif
