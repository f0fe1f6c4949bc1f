/* The outcome of a command in words, and the output formats that write it. Every string in a page
 * or a gauge is untrusted, so a format must escape it. */
#ifndef CLREPORT_RENDER_RENDER_H
#define CLREPORT_RENDER_RENDER_H

#include "base/text.h"
#include "policy/policy.h"

/* A NULL-terminated list of strings for the functions below. */
#define STRING_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Text for a terminal or a log */

typedef enum { TONE_PLAIN, TONE_STRONG, TONE_BAD, TONE_WARNING, TONE_GOOD, TONE_FAINT } Tone;

typedef struct {
    Text *out;
    bool has_colour;
} Terminal;

void terminal_line(const Terminal *terminal, size_t indent, Tone tone, const char *untrusted);

/* A label in a column of `width`, and its value after it. */
void terminal_field(const Terminal *terminal, size_t width, const char *label,
                    const char *untrusted);

/* Pages */

/* An operator ran the command, and can run it again with other options. A recipient was only sent
 * the page, so it has every fact, says what it is about, and names no option. */
typedef enum { FOR_OPERATOR, FOR_OPERATOR_IN_FULL, FOR_RECIPIENT } Audience;

static inline Audience for_operator(bool in_full)
{
    return in_full ? FOR_OPERATOR_IN_FULL : FOR_OPERATOR;
}

/* What an entry says of its hosts to a recipient. A host is in the last one that it has. */
typedef enum {
    HEALTH_FINE,
    HEALTH_OVER,
    HEALTH_UNCERTAIN,
    HEALTH_SILENT,
    HEALTH_WARNING,
    HEALTH_FLAPPING, /* it is over for now */
    HEALTH_UNMET,
    HEALTH_PROBLEM,
    HEALTH_NEW_PROBLEM,
    HEALTH_RETIRED,
    HEALTH_COUNT
} Health;

/* The steps of a page's axis from `first` up to `end`. If the two are equal, it is a moment. */
typedef struct {
    size_t first, end;
    Tone tone;
} Span;

/* What is particular to one host of an entry: which card, and when. */
typedef struct {
    Strings phrases;
    Health health; /* in place of the entry's, unless it is HEALTH_FINE */
    VECTOR(Span) spans;
} HostNote;

typedef struct {
    const char *lead, *text; /* "What to do", and a sentence */
    bool is_general;         /* it holds for every such entry, so it need only be said once */
} Explanation;

/* A finding, a requirement or a note, in words. */
typedef struct {
    const char *label; /* "regression", "unmet", "accepted" */
    Tone tone;
    bool fails, is_accepted;
    const char *subject; /* the device or platform; NULL for the machine as a whole */
    const char *name;    /* a short, stable name for its test case; may be NULL */
    const char *rule;    /* the name that a policy uses, or NULL */
    const char *message;
    Wording wording;
    Strings details;
    const char *related; /* the one of the details that names what else changed, or NULL */
    Strings hosts;       /* the affected hosts, if the page is about many */

    /* Only for a recipient: */
    Health health;
    const char *gist;    /* the message without its values, which like entries share; may be NULL */
    const char *device;  /* the subject in brief, or NULL */
    const char *suspect; /* such as "driver 590.44.01", or NULL */
    const char *since;   /* when it began, or NULL */
    Strings in_full;     /* what the message only counts */
    VECTOR(Explanation) explanations;
    Map host_notes; /* a HostNote, by the name of a host */
} Entry;
typedef VECTOR(Entry) Entries;

typedef struct {
    const char *text;
    Tone tone;           /* only a colour, so the text must say the same */
    const char *in_full; /* if the text cuts a list short; else NULL */
    const char *sign;    /* trusted; a format may draw it in place of the text */
} Phrase;

typedef struct {
    VECTOR(Phrase) cells; /* one for each column */
    Strings hosts;        /* a format may collapse or omit them */
} Row;

typedef struct {
    const char *label;
    uint64_t length;
    Phrase amount;
} Bar;

typedef struct {
    const char *title, *subtitle;
    VECTOR(Bar) bars;
    uint64_t full_length; /* 0 for that of its longest bar */
} Chart;

typedef struct {
    size_t step;
    const char *label;
} AxisLabel;

/* Time, in steps such as days. The labels are evenly spaced, from step 0 on. */
typedef struct {
    size_t steps;
    VECTOR(AxisLabel) labels;
} Axis;

/* Pictures of all hosts, which are drawn from the page's entries. */
typedef enum { HOST_VIEW_NONE, HOST_VIEW_GRID, HOST_VIEW_FINDINGS } HostView;

/* How much of a section the text of a brief page has. */
typedef enum {
    PROMINENCE_FULL,
    PROMINENCE_BRIEF,      /* a line for each entry, with its first detail and no heading */
    PROMINENCE_BACKGROUND, /* nothing */
} Prominence;

/* A section has entries or a table. For a recipient it may have charts or a view of the hosts. */
typedef struct {
    const char *heading; /* NULL to put each entry under its subject instead */
    const char *lead;    /* a sentence that says how to read it; may be NULL */

    Entries entries;   /* worst first */
    Entries condensed; /* `entries` with members joined into lines; may be empty */
    Map shared_lines;

    Strings columns;
    VECTOR(Row) rows;
    VECTOR(Chart) charts;
    HostView host_view;

    Prominence prominence; /* for a recipient, PROMINENCE_BACKGROUND starts collapsed */
    bool has_every_row;    /* a format must not cut it short while it has room */
    bool is_list;          /* a table of one column whose rows are sentences */
    bool is_grid; /* the first cell names a row, and the last row matters as much as the first */
} Section;

/* A line of a recipient's first screen. */
typedef struct {
    const char *label;
    Tone tone;
    const char *lead, *text; /* the first is in bold, and may be NULL */
    size_t section;          /* the position of the section that has more */
    const Entry *entry;      /* in that section, or NULL */
} Highlight;
typedef VECTOR(Highlight) Highlights;

/* The outcome of any command for people and for CI. It lives in the command's arena. */
typedef struct {
    const char *command;
    const char *title; /* names the inputs, or to a recipient the subject; may be NULL */
    Strings preamble;
    Strings legend;           /* a line on each subject, for a format that has room for it */
    Strings short_legend;     /* for a format that has little room */
    VECTOR(Section) sections; /* what needs attention comes first */
    Entries cases;            /* what a table says, for the formats that have only test cases */
    Strings notes;
    const char *dates; /* a sentence on when the reports were taken; may be NULL */
    const char *conclusion;
    bool has_verdict; /* otherwise it only describes */
    Verdict verdict;
    bool names_every_host; /* in text, which otherwise names a few and counts the rest */
    bool is_brief; /* its text has no notes and dates, and goes by each section's prominence */

    /* Only for a recipient: */
    Strings answer;        /* sentences; if there are none, the page tells how its hosts are */
    const char *all_clear; /* what it then says if no host has anything */
    Period period;
    Strings hosts;         /* also those that no entry names */
    bool tells_new_apart;  /* so HEALTH_PROBLEM is an older one */
    const char *silence;   /* for how long its silent hosts have been so, as in "68 days" */
    Axis axis;             /* if the hosts' notes have spans */
    Highlights highlights; /* if there are none, they are made from the entries */
} Page;

/* A section with nothing in it is left out. */
void page_add_section(Arena *arena, Page *page, Section section);

Section section_of_table(Arena *arena, const char *heading, const char *const *columns);

/* The result is valid until the next row is added. */
Row *section_add_row(Arena *arena, Section *section, const char *const *cells);

/* A table of one column. */
Section section_of_lines(Arena *arena, const char *heading, const char *column,
                         const Strings *lines);

Section section_of_gaps(Arena *arena, const Gaps *gaps, Audience audience);
Entry plain_entry_of_gap(Arena *arena, const Gaps *gaps, GapKind kind); /* for a recipient */

void page_add_host_grid(Arena *arena, Page *page); /* unless there is only one host */

/* For a recipient: the hosts, by how long before `now` they last reported. Sets `silence`. */
Section section_of_silent_hosts(Arena *arena, Page *page, const Hosts *hosts, int64_t now);

/* For a recipient: sorts an entry of one or two reports into a section by how grave it is. */
typedef struct {
    Section problems, warnings, gains, accepted, minor;
} GradedSections;
void graded_add(Arena *arena, GradedSections *sections, const Finding *finding, Entry entry);
void page_add_graded(Arena *arena, Page *page, GradedSections sections);

/* In full, no list is shortened, and an improvement names its related changes too. The second is
 * for a finding that is over: it is in the past tense, and has no remedy. */
Entry entry_of_finding(Arena *arena, const Finding *finding, const Policy *policy,
                       Audience audience);
Entry entry_of_past_finding(Arena *arena, const Finding *finding, const Policy *policy,
                            Audience audience);

/* Also gives the entry the label and the tone of that health. */
void entry_set_health(Entry *entry, Health health);
Tone health_tone(Health health);

Entry entry_of_hosts(Health health, const char *message, Strings hosts); /* HEALTH_FINE: a note */

void entry_explain(Arena *arena, Entry *entry, const char *lead, const char *text); /* or NULL */

/* Adds to the host's note, unless the text is empty. */
HostNote *entry_note_host(Arena *arena, Entry *entry, const char *host, const char *text);
void entry_note_last_report(Arena *arena, Entry *entry, const Host *host); /* a dated one */

/* Adds a finding's entry. For people, the members that one property lost or gained share a line.
 * Returns false if the finding joined a line that counts its kind, and so is not one to count
 * again. */
bool section_add_finding(Arena *arena, Section *section, const Finding *finding, Entry entry);

const Entries *section_shown_entries(const Section *section); /* the lines for people */

/* Adds a line for each acceptance that has expired or matched nothing. */
void note_unused_acceptances(Arena *arena, Strings *notes, const Policy *policy);

/* Adds a line for each gap, after a lead such as "Not compared", naming at most `limit` items. */
void note_gaps(Arena *arena, Strings *notes, const char *lead, const Gaps *gaps, size_t limit);

/* For the end of a conclusion: "; " and the reason if the verdict is INCOMPLETE, and else "". */
const char *why_incomplete(Arena *arena, Verdict verdict, const Gaps *gaps);

/* "on a", or "on 56 hosts: a, b and 54 more", naming at most `limit`. */
const char *name_hosts(Arena *arena, const Strings *hosts, size_t limit);

/* Adds at most `limit` of the lines to an entry's details, and then one that counts the rest. */
void add_limited_lines(Arena *arena, Strings *details, const Strings *lines, size_t limit);

/* Times are in UTC. An operator gets so much of "2026-12-25 11:30:00", and a recipient of
 * "25 December 2026, 11:30:00 UTC". */
typedef enum { TO_DAY = 10, TO_MINUTE = 16, TO_SECOND = 19 } TimePrecision;
const char *describe_time(Arena *arena, int64_t seconds, TimePrecision precision);
const char *describe_time_for(Arena *arena, Audience audience, int64_t seconds,
                              TimePrecision precision);
const char *describe_short_day(Arena *arena, int64_t seconds); /* "25 Dec" */

/* "from A to B" or "at A", which can follow "The reports were taken". */
const char *describe_period(Arena *arena, Audience audience, Period period);
const char *describe_report_times(Arena *arena, Period period); /* a sentence for a recipient */

/* How long ago the times were, as in "5 hours" or "2 to 6 days". Some must be dated. */
const char *describe_age(Arena *arena, Period period, int64_t now);

const char *describe_number(Arena *arena, size_t number);                 /* "3,000" */
const char *describe_count(Arena *arena, size_t count, const char *noun); /* "3,000 hosts" */

const char *describe_property(const Property *property, Audience audience); /* its name or key */

const char *capitalise(Arena *arena, const char *words); /* which must not start with a name */

/* Gives a recipient's page the period and the dates of its one report. */
void page_date_by_report(Arena *arena, Page *page, const Report *report);

/* Gauges: an outcome as numbers with labels, for monitoring */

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

/* `labels` is NULL-terminated, or NULL for none. */
Gauge *gauges_add(Arena *arena, Gauges *gauges, const char *name, const char *help,
                  const char *const *labels);

/* Adds to the sample with these label values, so that no series repeats. A value may be NULL. */
void gauge_add_sample(Arena *arena, Gauge *gauge, const char *const *values, uint64_t number);

void prometheus_add_label(Text *out, const char *separator, const char *name, const char *value);
void prometheus_add_head(Text *out, const char *name, const char *help); /* both are trusted */

/* Adds untrusted text as a quoted cell of CSV. */
void csv_add(Text *out, const char *untrusted);

/* Rows for other programs. Each is a map of scalars, in which a column that is left out is null. */
typedef struct {
    Strings columns; /* trusted */
    const Node *list;
    const Node
        *hosts; /* for events: each `host` that was followed, from `first` to `last` if dated */
} Rows;

/* Documents: the parts that the commands' JSON shares. schema/results.c describes them. */

Node *result_new(Arena *arena, const char *schema);
Node *result_of_gate(Arena *arena, const char *schema, Verdict verdict);

/* A finding of many hosts lists those in place of its locations. `hosts` is NULL for any other. */
Node *result_add_finding(Node *list, const Finding *finding, const char *severity,
                         const Strings *hosts);
void result_add_evidence(Node *finding, const Cause *cause); /* also if it has none */
void result_add_findings(Node *parent, const char *key, const Findings *findings);

void result_add_renames(Node *root, const Renames *renames);
void result_add_period(Node *node, Period period); /* `first` and `last`, if it has any */
void result_add_gaps(Node *root, const Gaps *gaps);
void result_add_unused_acceptances(Node *root, const Policy *policy);
void result_describe_device(Node *node, const Listing *listing);

/* One output format: a file in this folder, and a row in cli/formats.def. A command offers the
 * format if it has a function for one of the command's outputs. */
typedef struct {
    void (*document)(Text *out, const Node *document);
    void (*policy)(Text *out, const Node *policy); /* writes a generated policy */
    void (*page)(const Terminal *terminal, const Page *page);
    void (*table)(Text *out, const Section *table);
    void (*rows)(Text *out, const Rows *rows);
    void (*events)(Text *out, const Rows *rows); /* for the table `events` of a database */
    void (*gauges)(Text *out, const Gauges *gauges);
    bool needs_verdict;    /* only for commands that pass or fail */
    bool is_for_recipient; /* it takes the page that was made for one */
} Renderer;

#endif
