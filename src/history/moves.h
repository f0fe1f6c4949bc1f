/* Tells from their ids which cards moved and which were replaced, which a diff cannot: to it, an
 * equal card is as good as the same one. */
#ifndef CLREPORT_HISTORY_MOVES_H
#define CLREPORT_HISTORY_MOVES_H

#include "history/event.h"
#include "history/question.h"
#include "history/rhythm.h"

/* It looks at every host, whichever is asked about. The gaps go in the arena of the events. */
void find_moves(const Archive *archive, ReportInterval timing, const HistoryQuery *query,
                Events *events, Gaps *gaps);

#endif
