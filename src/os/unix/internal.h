/* What the files of this folder share. */
#ifndef CLREPORT_OS_UNIX_INTERNAL_H
#define CLREPORT_OS_UNIX_INTERNAL_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/arena.h"

/* What the files in this folder ask of each other. */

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

/* Pipes that a program run from this one does not inherit. */

typedef struct {
    int out, in; /* the read end and the write end; -1 when closed */
} Pipe;

#define NO_PIPE ((Pipe){-1, -1})

bool pipe_open(Pipe *opened); /* false with errno set */
void pipe_end_never_wait(int end);
void pipe_end_close(int *end);

/* How this program was called. */

void invocation_remember(int count, char **arguments);

size_t invocation_argument_count(void); /* without the program's name */

/* The file that a shell would have found for the program's name, or NULL. */
const char *invocation_path(Arena *arena);

#endif
