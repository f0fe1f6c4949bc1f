/* Makes the report's cards of what the bus reader told, and checks their device nodes. */
#ifndef CLREPORT_COLLECT_CARDS_H
#define CLREPORT_COLLECT_CARDS_H

#include "model/report.h"

/* Call it after the drivers have run, since one may create a node on first use. */
void cards_record(Arena *arena, Report *report, const char *root, Strings told, Strings *notices);

#endif
