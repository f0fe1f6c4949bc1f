/* A comparison in words. */
#ifndef CLREPORT_HISTORY_COMPARE_PAGE_H
#define CLREPORT_HISTORY_COMPARE_PAGE_H

#include "history/compare.h"
#include "render/page.h"

Page compare_page(Arena *arena, const ReportComparison *sides);

#endif
