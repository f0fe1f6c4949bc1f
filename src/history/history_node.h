/* A history as a document, which schema/history_shapes.c describes. */
#ifndef CLREPORT_HISTORY_HISTORY_NODE_H
#define CLREPORT_HISTORY_HISTORY_NODE_H

#include "history/history.h"

Node *history_document(Arena *arena, const History *history);

#endif
