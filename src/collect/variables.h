/* The environment variables that a report records. */
#ifndef CLREPORT_COLLECT_VARIABLES_H
#define CLREPORT_COLLECT_VARIABLES_H

#include <stdbool.h>

/* Whether a loader or a driver is known to read it. */
bool is_driver_variable(const char *name);

#endif
