/* What this program does when it runs as a child of its own. */
#ifndef CLREPORT_COLLECT_ROLES_H
#define CLREPORT_COLLECT_ROLES_H

#include <stdbool.h>

/* False if the argument names no role. */
bool role_play(const char *argument);

#endif
