#include "os/unix/pipe.h"

#include <fcntl.h>
#include <unistd.h>

bool pipe_open(Pipe *opened)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    *opened = (Pipe){ends[0], ends[1]};
    return true;
}

void pipe_end_never_wait(int end)
{
    fcntl(end, F_SETFL, O_NONBLOCK);
}

void pipe_end_close(int *end)
{
    if (*end >= 0)
        close(*end);
    *end = -1;
}
