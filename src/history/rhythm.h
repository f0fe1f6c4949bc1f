/* How often hosts report, and which have stopped. It goes by the reports; the clock only tells
 * which of their dates cannot be right. */
#ifndef CLREPORT_HISTORY_RHYTHM_H
#define CLREPORT_HISTORY_RHYTHM_H

#include "history/archive.h"

/* Of the hosts whose reports are all dated. */
typedef struct {
    int64_t interval;       /* the usual seconds between a host's reports; 0 if no host has two */
    int64_t median, newest; /* of the hosts' last reports; the second is not misdated */
    int64_t now;
} ReportInterval;

ReportInterval report_interval_of(const Archive *archive, int64_t now);

/* Whether another report of this host was long due when the newest was taken. */
bool host_is_silent(ReportInterval timing, const Chronicle *host);

/* Adds the host's misdated reports, and the times when it was silent. */
void note_interval_gaps(Arena *arena, ReportInterval timing, const Chronicle *host, Gaps *gaps);

#endif
