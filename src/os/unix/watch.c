#define _GNU_SOURCE 1
#include "os/watch.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/unix/pipe.h"

static const int caught[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};

struct Watch {
    const Child *children;
    size_t count;
    struct pollfd *sources; /* room for the bell and each child's two pipes */
    struct sigaction original[COUNT_OF(caught)];
};

/* A signal rings it, so that one which comes just before poll still ends the wait. */
static Pipe bell;
static volatile sig_atomic_t interruption;

static void ring(int number)
{
    int interrupted_errno = errno;
    if (number != SIGCHLD)
        interruption = number;
    if (write(bell.in, "", 1) < 0) /* a full pipe has rung already */
        errno = interrupted_errno;
}

Watch *watch_begin(Arena *arena, const Child *children, size_t count)
{
    if (!pipe_open(&bell))
        return NULL;
    pipe_end_never_wait(bell.out);
    pipe_end_never_wait(bell.in);
    Watch *watch = ARENA_NEW(arena, Watch);
    *watch = (Watch){.children = children,
                     .count = count,
                     .sources = ARENA_ARRAY(arena, struct pollfd, 2 * count + 1)};
    const struct sigaction ringing = {.sa_handler = ring, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        if (sigaction(caught[i], NULL, &watch->original[i]) == 0 &&
            watch->original[i].sa_handler != SIG_IGN)
            sigaction(caught[i], &ringing, NULL);
    return watch;
}

void watch_wait(Watch *watch, int64_t deadline)
{
    nfds_t count = 0;
    watch->sources[count++] = (struct pollfd){.fd = bell.out, .events = POLLIN};
    for (const Child *child = watch->children; child < watch->children + watch->count; child++) {
        if (!child->id)
            continue;
        watch->sources[count++] = (struct pollfd){.fd = child->records, .events = POLLIN};
        watch->sources[count++] = (struct pollfd){.fd = child->chatter, .events = POLLIN};
    }
    int64_t wait_ms = deadline - monotonic_ms();
    poll(watch->sources, count, (int)MAX(wait_ms, 0));
    for (char rings[64]; watch->sources[0].revents && read(bell.out, rings, sizeof rings) > 0;)
        continue;
}

bool watch_was_interrupted(void)
{
    return interruption != 0;
}

void watch_end(const Watch *watch)
{
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaction(caught[i], &watch->original[i], NULL);
    pipe_end_close(&bell.out);
    pipe_end_close(&bell.in);
    if (interruption)
        raise((int)interruption);
}
