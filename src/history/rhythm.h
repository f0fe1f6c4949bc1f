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
} Rhythm;

Rhythm rhythm_of_archive(const Archive *archive, int64_t now);

/* Whether another report of this host was long due when the newest was taken. */
bool rhythm_misses(Rhythm rhythm, const Chronicle *host);

/* Adds the host's misdated reports, and the times when it was silent. */
void rhythm_note_gaps(Arena *arena, Rhythm rhythm, const Chronicle *host, Gaps *gaps);

#endif
