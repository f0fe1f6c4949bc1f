/* What changed on each host, and when. */
#ifndef CLREPORT_HISTORY_HISTORY_H
#define CLREPORT_HISTORY_HISTORY_H

#include "render/render.h"

/* The reports of a history. Those that name no host wait until all paths are known. */
typedef struct {
    ReportStore store; /* with KEEP_ALL */
    Records unnamed;
    Strings unnamed_paths; /* one for each unnamed record */
} HistoryInput;

void history_input_add(HistoryInput *input, const Report *report, const Origin *origin);

/* Guesses the hosts of the unnamed reports, and finishes the store. `asked` is the host name that
 * the user gave, or NULL. */
void history_input_finish(HistoryInput *input, const char *asked, Gaps *gaps);

typedef struct {
    Policy *policy;
    const Host *host; /* NULL for all */
    int64_t since;    /* in seconds; INT64_MIN for no limit */
    int64_t now;
    bool in_full;
} HistoryQuery;

typedef struct History History;

/* The result borrows from the store. It adds to `gaps`, and marks the acceptances that it uses. */
const History *history_of(Arena *arena, const ReportStore *store, HistoryQuery query, Gaps *gaps);

Page history_page(Arena *arena, const History *history);
Node *history_document(Arena *arena, const History *history);

#endif
