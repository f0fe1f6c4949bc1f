/* Makes a report fit for a public bug tracker. */
#ifndef CLREPORT_MODEL_ANONYMISE_H
#define CLREPORT_MODEL_ANONYMISE_H

#include "model/report.h"

/* Removes UUIDs, the LUID, serials, the machine's id and key, and the names of this host and this
 * user. Folders outside the system's become digests. Labels stay: the user chose them. */
void report_anonymise(Arena *arena, Report *report);

#endif
