/* How this program was called. */
#ifndef CLREPORT_OS_UNIX_INVOCATION_H
#define CLREPORT_OS_UNIX_INVOCATION_H

#include "base/arena.h"

void invocation_remember(int count, char **arguments);

size_t invocation_argument_count(void); /* without the program's name */

/* The file that a shell would have found for the program's name, or NULL. */
const char *invocation_path(Arena *arena);

#endif
