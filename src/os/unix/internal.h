/* What the Unix sources share. */
#ifndef CLREPORT_OS_UNIX_INTERNAL_H
#define CLREPORT_OS_UNIX_INTERNAL_H

#include <sys/types.h>

#include "base/arena.h"

/* linux.c or plain.c: calls that differ between Linux and other systems. */

/* Executes this program again, with one argument. It returns only on failure. */
void exec_self(const char *argument);

/* Closes all descriptors but `kept` and the standard three. A child that hangs in the kernel must
 * not hold open a pipe that another process reads to its end. */
void close_inherited(int kept);

/* Arranges for this process to be killed when its parent dies, which may have happened already. */
void die_with_parent(pid_t parent);

/* Call this between fork and exec. Where possible, the command gets SIGTERM if its parent dies. */
void end_command_with_parent(void);

/* Gives the open file the access control list of the file at the path, or none if that has none. */
typedef enum { ACL_ABSENT, ACL_COPIED, ACL_NOT_COPIED } AclCopy;
AclCopy copy_acl(const char *path, int descriptor);

/* system.c: how this program was invoked. */

void invocation_remember(int count, char **arguments);
size_t invocation_argument_count(void);    /* without the program's name */
const char *invocation_path(Arena *arena); /* the executable that a shell would find, or NULL */

#endif
