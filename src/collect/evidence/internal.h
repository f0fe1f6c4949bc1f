/* The sources of evidence. They say what they saw and draw no conclusion. What
 * cannot be read becomes EVIDENCE_NOT_READ, and nothing is inferred from it. */
#ifndef CLREPORT_COLLECT_EVIDENCE_INTERNAL_H
#define CLREPORT_COLLECT_EVIDENCE_INTERNAL_H

#include "collect/internal.h"

/* observer.c */

typedef struct {
    Arena *arena;
    const char *root; /* the sysroot, or NULL */
    Evidence *evidence;
    const char *subject; /* of the observations that follow */
} Observer;

/* Adds an observation, unless the evidence has it already or is full. */
void observe(Observer observer, EvidenceKind kind, const char *source, const char *text);

/* Returns a whole file, or NULL. The first observes why it cannot be read. So does the second,
 * unless the file does not exist. `size` may be NULL. */
const char *observer_read(Observer observer, const char *path, size_t max_bytes);
const char *observer_read_optional(Observer observer, const char *path, size_t *size);

bool observer_has_file(Observer observer, const char *path);

/* Whether a line of a log has a word such as "failed". This only chooses the lines to keep. */
bool has_error_word(const char *line);

/* These read files, which may block, so they run in a helper process. */

void environment_observe(Observer observer);
void kernel_log_observe(Observer observer, const MissingCard *cards, size_t count);
void module_observe(Observer observer, const MissingCard *card);   /* why it is not bound */
void override_observe(Observer observer, const MissingCard *card); /* blocks during a hung probe */

/* `lacks_manager` starts as ANSWER_UNKNOWN, and keeps the answer for the next card. */
void fabric_observe(Observer observer, const MissingCard *card, Tristate *lacks_manager);

/* These run in the parent. */

void conda_observe_loader(Observer observer, const Report *report);
void trials_run(Arena *arena, Report *report, EvidenceRequest request, uint32_t timeout_ms);

#endif
