/* A history in words. */
#ifndef CLREPORT_HISTORY_HISTORY_PAGE_H
#define CLREPORT_HISTORY_HISTORY_PAGE_H

#include "history/history.h"
#include "render/page.h"

Page history_page(Arena *arena, const History *history);

#endif
