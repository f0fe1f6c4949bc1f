/* The outcome of a diff or a check, in words. Each format for people or for CI is written from
 * this, so both commands have all of them. Every string in it is untrusted. */
#ifndef CLREPORT_RENDER_SUMMARY_H
#define CLREPORT_RENDER_SUMMARY_H

#include "check/check.h"
#include "diff/diff.h"
#include "render/terminal.h"

typedef struct {
    const char *label; /* "regression", "unmet", "accepted" */
    Tone tone;
    bool fails, is_accepted;
    const char *subject; /* the device or platform; NULL for the machine as a whole */
    const char *name;    /* short, and the same from run to run */
    const char *message;
    Strings details;
} Entry;

typedef struct {
    const char *command, *title;
    Verdict verdict;
    const char *conclusion;
    Strings preamble;
    VECTOR(Entry) entries; /* worst first */
    Strings notes;
} Summary;

Summary diff_summary(Arena *arena, const Diff *diff, const Policy *policy, const char *title,
                     bool with_info);
Summary check_summary(Arena *arena, const Check *check, const Policy *policy, const char *title);

void outline_write_text(const Terminal *terminal, const Summary *summary);
void outline_write_markdown(Text *out, const Summary *summary);
void outline_write_junit(Text *out, const Summary *summary);
void outline_write_github(Text *out, const Summary *summary);

/* Pieces that the outlines and the fleet's page share. */
Entry entry_of_finding(Arena *arena, const Finding *finding, const Policy *policy);
void note_idle_acceptances(Arena *arena, Strings *notes, const Policy *policy);
const char *verdict_word(Verdict verdict); /* "PASS", "FAIL" or "INCOMPLETE" */
Tone verdict_tone(Verdict verdict);
void write_verdict(const Terminal *terminal, Verdict verdict, const char *conclusion);

#endif
