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
    const char *message;
    Strings details;
    Strings hosts; /* on a page, those that have it */
} Entry;

typedef struct {
    const char *command, *title;
    Verdict verdict;
    const char *conclusion;
    Strings preamble;
    VECTOR(Entry) entries; /* worst first */
    Strings notes;
} Summary;

const char *verdict_word(Verdict verdict); /* "PASS", "FAIL" or "INCOMPLETE" */
Tone verdict_tone(Verdict verdict);

#endif
