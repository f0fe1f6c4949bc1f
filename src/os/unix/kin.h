/* What the files in this folder ask of each other. */
#ifndef CLREPORT_OS_UNIX_KIN_H
#define CLREPORT_OS_UNIX_KIN_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/arena.h"

/* From linux.c, or else from plain.c: */

/* Runs this program in place of this process, with one argument. It returns only on failure. */
void become_this_program(const char *argument);

/* All descriptors but one and the standard three. A child stuck in the kernel must not hold open a
 * pipe that someone is reading to its end. */
void close_inherited(int kept);

/* Has this process killed when its parent dies, which may have happened already. */
void die_with_parent(pid_t parent);

/* Between fork and exec: has the command terminated when its parent dies, if the system can. */
void end_command_with_parent(void);

/* Gives the open file the access control list of the file at the path, or none if that has none. */
typedef enum { ACL_ABSENT, ACL_COPIED, ACL_NOT_COPIED } AclCopy;
AclCopy copy_acl(const char *path, int descriptor);

#endif
