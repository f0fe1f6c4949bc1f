#define _GNU_SOURCE 1
#include "os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/str.h"
#include "os/clock.h"
#include "os/file.h"

/* The pipe is kept from the low numbers that a confused driver might write to or close. */
enum { RECORD_DESCRIPTOR = 100 };

struct ChildWatch {
    const Child *children;
    size_t count;
    struct pollfd *sources; /* room for the signals and each child's two pipes */
    int signals;
    sigset_t original_mask;
    int interruption; /* the signal, if one came */
};

ChildWatch *child_watch_begin(Arena *arena, const Child *children, size_t count)
{
    static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t caught;
    sigemptyset(&caught);
    sigaddset(&caught, SIGCHLD);
    /* Inherited as ignored, SIGCHLD would make the kernel discard how each child ended. */
    signal(SIGCHLD, SIG_DFL);
    for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
        struct sigaction action;
        if (sigaction(interruptions[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&caught, interruptions[i]);
    }
    ChildWatch *watch = ARENA_NEW(arena, ChildWatch);
    *watch = (ChildWatch){.children = children,
                          .count = count,
                          .sources = ARENA_ARRAY(arena, struct pollfd, 2 * count + 1),
                          .signals = signalfd(-1, &caught, SFD_NONBLOCK | SFD_CLOEXEC)};
    if (watch->signals < 0)
        return NULL;
    sigprocmask(SIG_BLOCK, &caught, &watch->original_mask);
    return watch;
}

void child_watch_wait(ChildWatch *watch, int64_t deadline)
{
    nfds_t count = 0;
    watch->sources[count++] = (struct pollfd){.fd = watch->signals, .events = POLLIN};
    for (const Child *child = watch->children; child < watch->children + watch->count; child++) {
        if (!child->id)
            continue;
        watch->sources[count++] = (struct pollfd){.fd = child->records, .events = POLLIN};
        watch->sources[count++] = (struct pollfd){.fd = child->chatter, .events = POLLIN};
    }
    int64_t wait_ms = deadline - monotonic_ms();
    poll(watch->sources, count, (int)LARGER(wait_ms, 0));

    struct signalfd_siginfo signal;
    while (watch->sources[0].revents && read(watch->signals, &signal, sizeof signal) > 0)
        if (signal.ssi_signo != SIGCHLD)
            watch->interruption = (int)signal.ssi_signo;
}

bool child_watch_was_interrupted(const ChildWatch *watch)
{
    return watch->interruption != 0;
}

void child_watch_end(const ChildWatch *watch)
{
    close(watch->signals);
    sigprocmask(SIG_SETMASK, &watch->original_mask, NULL);
    if (watch->interruption)
        raise(watch->interruption);
}

/* A child stuck in the kernel must not hold open a pipe that someone is reading to its end. */
static void close_inherited(int kept)
{
    Arena arena = {0};
    Strings paths = {0};
    file_list_folder(&arena, "/proc/self/fd", &paths);
    for (size_t i = 0; i < paths.count; i++) {
        uint64_t number;
        if (str_to_uint(str_basename(paths.items[i]), &number) && number > STDERR_FILENO &&
            (int)number != kept)
            close((int)number);
    }
    arena_free(&arena);
}

static int redirect(int records, int chatter)
{
    int moved = fcntl(records, F_DUPFD_CLOEXEC, RECORD_DESCRIPTOR);
    records = moved >= 0 ? moved : records;
    dup2(chatter, STDOUT_FILENO);
    dup2(chatter, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    close_inherited(records);
    return records;
}

static void detach_from(pid_t parent, const sigset_t *signal_mask)
{
    setpgid(0, 0);
    /* The child dies with a parent that is killed outright, which may have happened already. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    /* A driver's core file is large, and writing it could outlast the deadline. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sigprocmask(SIG_SETMASK, signal_mask, NULL);
}

static void close_if_open(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

bool child_start(Child *child, const ChildWatch *watch, ChildMain run, const void *argument)
{
    int records[2] = {-1, -1}, chatter[2] = {-1, -1};
    pid_t parent = getpid();
    pid_t pid = pipe(records) == 0 && pipe(chatter) == 0 ? fork() : -1;
    if (pid == 0) {
        detach_from(parent, &watch->original_mask);
        run(argument, redirect(records[1], chatter[1]));
        /* exit unloads the driver, and one that crashes then crashes every application. */
        exit(EXIT_SUCCESS);
    }
    int cause = errno;
    close_if_open(&records[1]);
    close_if_open(&chatter[1]);
    *child = (Child){LARGER(pid, 0), records[0], chatter[0]};
    if (pid < 0) {
        child_release(child);
        errno = cause;
        return false;
    }
    /* Both set the process group, since either may run first. */
    setpgid(pid, pid);
    fcntl(child->records, F_SETFL, O_NONBLOCK);
    fcntl(child->chatter, F_SETFL, O_NONBLOCK);
    return true;
}

size_t child_read(int *pipe_end, void *bytes, size_t size)
{
    ssize_t result = *pipe_end >= 0 ? read(*pipe_end, bytes, size) : -1;
    if (result == 0)
        close_if_open(pipe_end);
    return (size_t)LARGER(result, 0);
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
        kill(-(pid_t)child->id, SIGKILL);
        kill((pid_t)child->id, SIGKILL);
    }
}

void child_release(Child *child)
{
    child_kill(child);
    if (child->id)
        waitpid((pid_t)child->id, NULL, WNOHANG);
    child->id = 0;
    close_if_open(&child->records);
    close_if_open(&child->chatter);
}
