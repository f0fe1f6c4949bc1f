/* What changed on each host, and when. It refers to the archive, which must outlive it. */
#ifndef CLREPORT_HISTORY_HISTORY_H
#define CLREPORT_HISTORY_HISTORY_H

#include "history/event.h"
#include "history/question.h"
#include "history/rhythm.h"

typedef VECTOR(const Chronicle *) Chronicles;

typedef struct {
    HistoryQuery query;
    Chronicles hosts, silent_hosts; /* of those asked about */
    ReportInterval timing;
    /* These two are of the reports asked about. */
    size_t report_count;
    Dates dates;
    Events events;     /* sorted */
    size_t info_count; /* events that are left out */
    Gaps gaps;
} History;

/* `gaps` are those of the reading. It marks the policy's acceptances that it uses. */
History history_of(Arena *arena, const Archive *archive, HistoryQuery query, Gaps gaps);

#endif
