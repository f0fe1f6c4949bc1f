/* An outcome as a conclusion and sections, in words. A command fills it from its arena. Every
 * string in it is untrusted. */
#ifndef CLREPORT_RENDER_PAGE_H
#define CLREPORT_RENDER_PAGE_H

#include "base/vector.h"
#include "policy/verdict.h"
#include "render/summary.h"

/* A list of strings for the functions below, which NULL ends. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *text;
    Tone tone; /* only a colour, so the text must say the same */
} Phrase;

typedef struct {
    VECTOR(Phrase) cells; /* one for each column */
    Strings hosts;        /* that it stands for; a format may fold them under it, or omit them */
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

/* The ticks from `first` to `last`, both included, in which a lane's hosts were in one state. The
 * tone is BAD or DOUBTFUL while something is worse, GOOD where something got better, STRONG where
 * something else happened, and PLAIN where all is as it was. */
typedef struct {
    size_t first, last;
    Tone tone;
    const char *note; /* what was so; NULL for PLAIN */
} Stretch;

/* Hosts that went through the same. A tick that no stretch covers is one without a report. */
typedef struct {
    Strings hosts;
    VECTOR(Stretch) stretches; /* in order, and none overlaps another */
} Lane;

typedef struct {
    Strings ticks;      /* such as days, in order */
    VECTOR(Lane) lanes; /* what needs attention comes first */
} Timeline;

/* It has entries, or a table, or a timeline. */
typedef struct {
    const char *heading;
    const char *lead;      /* a sentence that says how to read it; may be NULL */
    VECTOR(Entry) entries; /* worst first */
    Strings columns;
    VECTOR(Row) rows;
    bool is_grid; /* the first cell names a row, and the last row matters as much as the first */
    VECTOR(Bar) chart; /* longest first; it adds nothing to the rows, so a format may omit it */
    const char *chart_unit; /* what a bar counts, in the singular */
    Timeline timeline;      /* a format that cannot draw omits its section */
} Section;

typedef struct {
    const char *command;
    bool is_gate;          /* otherwise it only describes, and has no verdict */
    bool names_every_host; /* in text, which otherwise names a few and counts the rest */
    Verdict verdict;
    const char *conclusion;
    const char *dates;        /* a sentence on when the reports were taken; may be NULL */
    VECTOR(Section) sections; /* what needs attention comes first */
} Page;

/* A section with nothing in it is left out. */
void page_add_section(Arena *arena, Page *page, Section section);

Section section_of_table(Arena *arena, const char *heading, const char *const *columns);
/* The row stays where it is until the next one is added. */
Row *section_add_row(Arena *arena, Section *section, const char *const *cells);
/* A table of one column. */
Section section_of_lines(Arena *arena, const char *heading, const char *column,
                         const Strings *lines);

/* "on a", or "on 56 hosts: a, b and 54 more", naming at most `most`. */
const char *name_hosts(Arena *arena, const Strings *hosts, size_t limit);

#endif
