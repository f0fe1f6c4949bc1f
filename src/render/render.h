/* The outcome of a command in words, and the output formats that write it. */
#ifndef CLREPORT_RENDER_RENDER_H
#define CLREPORT_RENDER_RENDER_H

#include "base/text.h"
#include "policy/policy.h"

/* Text for people, in a terminal or a log. */

typedef enum { TONE_PLAIN, TONE_STRONG, TONE_BAD, TONE_WARNING, TONE_GOOD, TONE_FAINT } Tone;

typedef struct {
    Text *out;
    bool has_colour;
} Terminal;
void terminal_line(const Terminal *terminal, size_t indent, Tone tone, const char *untrusted);

/* A label in a column of `width`, and its value after it. */
void terminal_field(const Terminal *terminal, size_t width, const char *label,
                    const char *untrusted);

/* An outcome as a verdict and a list of entries, in words. A command fills it from its arena, and
 * each format for people or for CI is written from it. Every string in it is untrusted. */

typedef struct {
    const char *label; /* "regression", "unmet", "accepted" */
    Tone tone;
    bool fails, is_accepted;
    const char *subject; /* the device or platform; NULL for the machine as a whole */
    const char *name;    /* short, and the same from run to run */
    const char *rule;    /* by which a policy can name it, or NULL */
    const char *message;
    Strings details;
    Strings hosts; /* on a page, those that have it */
} Entry;
typedef VECTOR(Entry) Entries;

typedef struct {
    const char *command, *title;
    Verdict verdict;
    const char *conclusion;
    Strings preamble;
    Strings legend;  /* a line on each subject, for a format that has room to name it twice */
    Strings news;    /* the gist of the legend, for one that has not */
    Entries entries; /* worst first */
    Entries digest;  /* the same for people, where several can share a line; else empty */
    Strings notes;
} Summary;

/* An outcome as a conclusion and sections, in words. A command fills it from its arena. Every
 * string in it is untrusted. */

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

/* Findings, and what a policy did to them, in words for a summary or a page. */

Entry entry_of_finding(Arena *arena, const Finding *finding, const Policy *policy);
/* What else got worse for the same cause, or NULL. */
const char *company_of(Arena *arena, const Finding *finding);
/* Adds a line for each acceptance that has expired or matched nothing. */
void note_unused_acceptances(Arena *arena, Strings *notes, const Policy *policy);

/* Adds a line for each gap, after a lead such as "Not compared", naming at most `most` of its
 * items. */
void note_gaps(Arena *arena, Strings *notes, const char *lead, const Gaps *gaps, size_t limit);
/* "; " and the reason if the verdict is INCOMPLETE, for the end of a conclusion. Otherwise "". */
const char *why_incomplete(Arena *arena, Verdict verdict, const Gaps *gaps);

Section section_of_gaps(Arena *arena, const Gaps *gaps);

/* An outcome as numbers with labels, for monitoring. A command fills it from its arena. The labels'
 * values are untrusted. */

typedef struct {
    Strings values; /* one for each of the gauge's labels; "" leaves that one out */
    uint64_t number;
} Sample;

typedef struct {
    const char *name, *help;
    Strings labels;
    VECTOR(Sample) samples;
    Map positions;
} Gauge;
typedef VECTOR(Gauge *) Gauges;

/* NULL ends the labels, or stands for none. */
Gauge *gauges_add(Arena *arena, Gauges *gauges, const char *name, const char *help,
                  const char *const *labels);

/* Adds to the sample with these values, so that no series comes twice. A value may be NULL. */
void gauge_count(Arena *arena, Gauge *gauge, const char *const *values, uint64_t number);

/* One output format of the commands that write once, at their end. Each is a file in this folder
 * and a row in cli/formats.def. Every string that a renderer gets is untrusted: see escape.h. */

/* A format serves each command whose outcome has a shape that it has a function for. */
typedef struct {
    void (*document)(Text *out, const Node *document);
    void (*policy)(Text *out, const Node *policy); /* a new one; see cli/policy_output.h */
    void (*summary)(const Terminal *terminal, const Summary *summary);
    void (*page)(const Terminal *terminal, const Page *page);
    void (*gauges)(Text *out, const Gauges *gauges);
} Renderer;

/* The parts that the commands' JSON documents share. schema/result_shapes.c describes them. */

Node *result_new(Arena *arena, const char *schema, bool passed);

/* `places_key` is what each finding's places are called: "locations" or "hosts". */
void result_add_findings(Node *parent, const char *key, const Findings *findings,
                         const char *places_key);
Node *result_add_finding(Node *list, const Finding *finding, const char *severity,
                         const char *places_key);
void result_add_gaps(Node *root, const Gaps *gaps);
void result_add_unused_acceptances(Node *root, const Policy *policy);
void result_describe_device(Node *node, const Listing *listing);

/* Adds untrusted text to markup so that it stays text, on one line. For a terminal or a log, see
 * utf8_add_visible, which both of these build on. */

void prometheus_add_label(Text *out, const char *separator, const char *name, const char *value);
void prometheus_add_head(Text *out, const char *name, const char *help); /* both are trusted */

#endif
