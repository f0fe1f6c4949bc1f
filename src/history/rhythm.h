/* How often hosts report, and which have stopped. It goes by the reports, never by the clock. */
#ifndef CLREPORT_HISTORY_RHYTHM_H
#define CLREPORT_HISTORY_RHYTHM_H

#include "history/archive.h"

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

/* Of the hosts whose reports are all dated. */
typedef struct {
    int64_t interval; /* the usual seconds between a host's reports; 0 if no host has two */
    int64_t newest;   /* the time of the last report */
} Rhythm;

Rhythm rhythm_of_archive(const Archive *archive);

/* Whether another report of this host was long due when the newest was taken. */
bool rhythm_misses(Rhythm rhythm, const Chronicle *host);

#endif
