/* What a history is asked to tell. */
#ifndef CLREPORT_HISTORY_QUESTION_H
#define CLREPORT_HISTORY_QUESTION_H

#include "history/archive.h"
#include "policy/policy.h"

typedef struct {
    Policy *policy;
    const Chronicle *host; /* NULL for all */
    int64_t since;         /* in seconds; INT64_MIN for no limit */
    int64_t now;
    bool with_info;
} HistoryQuery;

static inline bool query_covers_host(const HistoryQuery *query, const Chronicle *host)
{
    return !query->host || query->host == host;
}

/* An undated report may be of any time. */
static inline bool query_covers_record(const HistoryQuery *query, const Record *record)
{
    return !record->is_dated || record->seconds >= query->since;
}

#endif
