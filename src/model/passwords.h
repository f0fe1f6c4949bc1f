/* Keeps the credentials in URLs out of every report that is collected. */
#ifndef CLREPORT_MODEL_PASSWORDS_H
#define CLREPORT_MODEL_PASSWORDS_H

#include "model/report.h"

#define REMOVED "(removed)"

void report_remove_passwords(Arena *arena, Report *report);

#endif
