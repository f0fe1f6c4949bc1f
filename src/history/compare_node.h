/* A comparison as a document. schema/compare_shapes.c describes it. */
#ifndef CLREPORT_HISTORY_COMPARE_NODE_H
#define CLREPORT_HISTORY_COMPARE_NODE_H

#include "history/compare.h"

Node *compare_document(Arena *arena, const ReportComparison *sides);

#endif
