/* Pipes that a program run from this one does not inherit. */
#ifndef CLREPORT_OS_UNIX_PIPE_H
#define CLREPORT_OS_UNIX_PIPE_H

#include <stdbool.h>

typedef struct {
    int out, in; /* the read end and the write end; -1 when closed */
} Pipe;

#define NO_PIPE ((Pipe){-1, -1})

bool pipe_open(Pipe *opened); /* false with errno set */
void pipe_end_never_wait(int end);
void pipe_end_close(int *end);

#endif
