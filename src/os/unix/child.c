/* Child processes on Unix. */
#define _GNU_SOURCE 1
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/unix/internal.h"

/* The records are handed over beside the standard descriptors, and then kept from the low numbers
 * that a confused driver might write to or close. */
enum { HANDED_RECORDS = 3, KEPT_RECORDS = 100 };

static _Noreturn void become_child(const char *role, Pipe orders, Pipe records, Pipe chatter)
{
    setpgid(0, 0);
    dup2(orders.out, STDIN_FILENO);
    dup2(chatter.in, STDOUT_FILENO);
    dup2(chatter.in, STDERR_FILENO);
    dup2(records.in, HANDED_RECORDS);
    become_this_program(role);
    fprintf(stderr, "its own file cannot be found or run: %s\n", strerror(errno));
    _exit(EXIT_FAILURE);
}

bool child_start(Child *child, const char *role)
{
    Pipe orders = NO_PIPE, records = NO_PIPE, chatter = NO_PIPE;
    pid_t pid = pipe_open(&orders) && pipe_open(&records) && pipe_open(&chatter) ? fork() : -1;
    if (pid == 0)
        become_child(role, orders, records, chatter);
    int cause = errno;
    pipe_end_close(&orders.out);
    pipe_end_close(&records.in);
    pipe_end_close(&chatter.in);
    *child = (Child){MAX(pid, 0), pid, orders.in, records.out, chatter.out};
    if (pid < 0) {
        child_release(child);
        errno = cause;
        return false;
    }
    /* Both set the process group, since either may run first. */
    setpgid(pid, pid);
    pipe_end_never_wait(child->records);
    pipe_end_never_wait(child->chatter);
    return true;
}

/* A child that has died is found out when it is waited for. */
void child_give_orders(Child *child, const Text *orders)
{
    pid_t parent = getpid();
    struct sigaction original;
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &original);
    if (file_write_all(child->orders, &parent, sizeof parent))
        file_write_all(child->orders, orders->data, orders->length);
    sigaction(SIGPIPE, &original, NULL);
    pipe_end_close(&child->orders);
}

int child_enter(Text *orders)
{
    /* A driver's core file is large, and writing it could outlast the deadline. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int moved = fcntl(HANDED_RECORDS, F_DUPFD_CLOEXEC, KEPT_RECORDS);
    int records = moved >= 0 ? moved : HANDED_RECORDS;
    close_inherited(records);

    pid_t parent;
    if (read(STDIN_FILENO, &parent, sizeof parent) != sizeof parent)
        _exit(EXIT_FAILURE);
    die_with_parent(parent);
    /* What is left is a pipe at its end, which serves as an empty standard input. */
    while (file_read_some(STDIN_FILENO, orders) > 0)
        continue;
    return records;
}

size_t child_read(int *pipe_end, void *bytes, size_t size)
{
    ssize_t result = *pipe_end >= 0 ? read(*pipe_end, bytes, size) : -1;
    if (result == 0)
        pipe_end_close(pipe_end);
    return (size_t)MAX(result, 0);
}

bool child_has_ended(const Child *child, Ending *ending)
{
    siginfo_t how = {0};
    waitid(P_PID, (id_t)child->id, &how, WEXITED | WNOHANG | WNOWAIT);
    *ending = how.si_code == CLD_EXITED ? (Ending){.code = how.si_status}
                                        : (Ending){.signal = how.si_status};
    return how.si_pid != 0;
}

void child_kill(const Child *child)
{
    if (child->id) {
        kill(-(pid_t)child->group, SIGKILL);
        kill((pid_t)child->id, SIGKILL);
    }
}

void child_release(Child *child)
{
    /* One that has not gone yet is reaped along with a later one. */
    static pid_t lingering;
    child_kill(child);
    if (lingering && waitpid(lingering, NULL, WNOHANG) != 0)
        lingering = 0;
    if (child->id && waitpid((pid_t)child->id, NULL, WNOHANG) == 0)
        lingering = (pid_t)child->id;
    child->id = 0;
    pipe_end_close(&child->orders);
    pipe_end_close(&child->records);
    pipe_end_close(&child->chatter);
}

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
