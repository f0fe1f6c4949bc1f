/* Keeps the credentials in URLs out of labels, and out of what drivers answer and print. */
#ifndef CLREPORT_MODEL_PASSWORDS_H
#define CLREPORT_MODEL_PASSWORDS_H

#include "model/report.h"

void report_remove_passwords(Arena *arena, Report *report);

#endif
