/* An event in words: its finding, then when it began and ended on which hosts. */
#ifndef CLREPORT_HISTORY_EVENT_WORDS_H
#define CLREPORT_HISTORY_EVENT_WORDS_H

#include "history/history.h"
#include "render/summary.h"

Entry entry_of_event(Arena *arena, const History *history, const Event *event);

/* A report's day; its time, where hosts report more often than daily; or its file or its number. */
const char *describe_moment(Arena *arena, const History *history, const Chronicle *host,
                            const Record *record);

#endif
