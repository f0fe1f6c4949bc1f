/* Holds each of a host's reports against what was known before it, and files what that shows. */
#ifndef CLREPORT_HISTORY_HOST_HISTORY_H
#define CLREPORT_HISTORY_HOST_HISTORY_H

#include "history/event.h"
#include "history/question.h"

/* The gaps are the host's own, and are put in `scratch`. */
void trace_host(Arena *scratch, const Chronicle *host, const HistoryQuery *query, Events *events,
                Gaps *gaps);

#endif
