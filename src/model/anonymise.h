/* Makes a report fit for a public bug tracker. */
#ifndef CLREPORT_MODEL_ANONYMISE_H
#define CLREPORT_MODEL_ANONYMISE_H

#include "model/report.h"

/* What stands in the place of a name. */
#define SOME_HOST "(host)"
#define SOME_USER "(user)"

/* Removes UUIDs, the LUID, serials, the machine id, and the names of this host and this user, and
 * rewrites home folders as
 * "~". Labels stay: the user chose them. */
void report_anonymise(Arena *arena, Report *report);

#endif
