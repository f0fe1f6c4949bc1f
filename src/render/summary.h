/* An outcome as a verdict and a list of entries, in words. A command fills it from its arena, and
 * each format for people or for CI is written from it. Every string in it is untrusted. */
#ifndef CLREPORT_RENDER_SUMMARY_H
#define CLREPORT_RENDER_SUMMARY_H

#include "base/vector.h"
#include "policy/verdict.h"
#include "render/terminal.h"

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

const Entries *entries_for_people(const Summary *summary);

const char *verdict_word(Verdict verdict); /* "PASS", "FAIL" or "INCOMPLETE" */
Tone verdict_tone(Verdict verdict);

#endif
