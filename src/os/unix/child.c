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

/* The child inherits the records pipe as descriptor 3. It then moves the pipe away from the low
 * numbers, which a faulty driver might write to or close. */
enum { INHERITED_RECORDS_FD = 3, MOVED_RECORDS_FD = 100 };

typedef struct {
    int read_end, write_end; /* -1 when closed */
} Pipe;

#define NO_PIPE ((Pipe){-1, -1})

/* Opens a close-on-exec pipe. macOS has no pipe2. */
static bool pipe_open(Pipe *opened)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    *opened = (Pipe){ends[0], ends[1]};
    return true;
}

static void close_if_open(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static _Noreturn void exec_child(const char *role, Pipe input, Pipe records, Pipe output)
{
    setpgid(0, 0);
    dup2(input.read_end, STDIN_FILENO);
    dup2(output.write_end, STDOUT_FILENO);
    dup2(output.write_end, STDERR_FILENO);
    dup2(records.write_end, INHERITED_RECORDS_FD);
    exec_self(role);
    fprintf(stderr, "its own file cannot be found or run: %s\n", strerror(errno));
    _exit(EXIT_FAILURE);
}

bool child_start(Child *child, const char *role)
{
    Pipe input = NO_PIPE, records = NO_PIPE, output = NO_PIPE;
    pid_t pid = pipe_open(&input) && pipe_open(&records) && pipe_open(&output) ? fork() : -1;
    if (pid == 0)
        exec_child(role, input, records, output);
    int cause = errno;
    close_if_open(&input.read_end);
    close_if_open(&records.write_end);
    close_if_open(&output.write_end);
    *child = (Child){MAX(pid, 0), pid, input.write_end, records.read_end, output.read_end};
    if (pid < 0) {
        child_release(child);
        errno = cause;
        return false;
    }
    /* Parent and child both set the process group, since either may run first. */
    setpgid(pid, pid);
    fcntl(child->records, F_SETFL, O_NONBLOCK);
    fcntl(child->output, F_SETFL, O_NONBLOCK);
    return true;
}

/* A failed write is ignored, since child_has_ended reports a child that has died. */
void child_send_input(Child *child, const Text *input)
{
    pid_t parent = getpid();
    struct sigaction original;
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &original);
    if (file_write_all(child->input, &parent, sizeof parent))
        file_write_all(child->input, input->data, input->length);
    sigaction(SIGPIPE, &original, NULL);
    close_if_open(&child->input);
}

int child_enter(Text *input)
{
    /* A driver's core file is large, and writing it could outlast the deadline. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int moved = fcntl(INHERITED_RECORDS_FD, F_DUPFD_CLOEXEC, MOVED_RECORDS_FD);
    int records = moved >= 0 ? moved : INHERITED_RECORDS_FD;
    close_inherited(records);

    pid_t parent;
    if (read(STDIN_FILENO, &parent, sizeof parent) != sizeof parent)
        _exit(EXIT_FAILURE);
    die_with_parent(parent);
    /* Afterwards, the drained pipe serves as an empty standard input. */
    while (file_read_some(STDIN_FILENO, input) > 0)
        continue;
    return records;
}

size_t child_read(int *pipe_end, void *bytes, size_t size)
{
    ssize_t result = *pipe_end >= 0 ? read(*pipe_end, bytes, size) : -1;
    if (result == 0)
        close_if_open(pipe_end);
    return (size_t)MAX(result, 0);
}

bool child_has_ended(const Child *child, ExitStatus *ending)
{
    siginfo_t info = {0};
    waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT);
    *ending = info.si_code == CLD_EXITED ? (ExitStatus){.code = info.si_status}
                                         : (ExitStatus){.signal = info.si_status};
    return info.si_pid != 0;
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
    /* A child that has not exited yet is reaped in a later call. */
    static pid_t unreaped;
    child_kill(child);
    if (unreaped && waitpid(unreaped, NULL, WNOHANG) != 0)
        unreaped = 0;
    if (child->id && waitpid((pid_t)child->id, NULL, WNOHANG) == 0)
        unreaped = (pid_t)child->id;
    child->id = 0;
    close_if_open(&child->input);
    close_if_open(&child->records);
    close_if_open(&child->output);
}

static const int caught[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};

struct Watch {
    const Child *children;
    size_t count;
    struct pollfd *sources; /* room for the wakeup pipe and two pipes of each child */
    struct sigaction original[COUNT_OF(caught)];
};

/* The signal handler writes to this pipe, so that a signal just before poll still ends the wait. */
static Pipe wakeup;
static volatile sig_atomic_t interruption;

static void on_signal(int number)
{
    int interrupted_errno = errno;
    if (number != SIGCHLD)
        interruption = number;
    if (write(wakeup.write_end, "", 1) < 0) /* a full pipe wakes poll anyway */
        errno = interrupted_errno;
}

Watch *watch_begin(Arena *arena, const Child *children, size_t count)
{
    if (!pipe_open(&wakeup))
        return NULL;
    fcntl(wakeup.read_end, F_SETFL, O_NONBLOCK);
    fcntl(wakeup.write_end, F_SETFL, O_NONBLOCK);
    Watch *watch = ARENA_NEW(arena, Watch);
    *watch = (Watch){.children = children,
                     .count = count,
                     .sources = ARENA_ARRAY(arena, struct pollfd, 2 * count + 1)};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        if (sigaction(caught[i], NULL, &watch->original[i]) == 0 &&
            watch->original[i].sa_handler != SIG_IGN)
            sigaction(caught[i], &action, NULL);
    return watch;
}

void watch_wait(Watch *watch, int64_t deadline)
{
    nfds_t count = 0;
    watch->sources[count++] = (struct pollfd){.fd = wakeup.read_end, .events = POLLIN};
    for (const Child *child = watch->children; child < watch->children + watch->count; child++) {
        if (!child->id)
            continue;
        watch->sources[count++] = (struct pollfd){.fd = child->records, .events = POLLIN};
        watch->sources[count++] = (struct pollfd){.fd = child->output, .events = POLLIN};
    }
    int64_t wait_ms = deadline - monotonic_ms();
    poll(watch->sources, count, (int)MAX(wait_ms, 0));
    for (char bytes[64];
         watch->sources[0].revents && read(wakeup.read_end, bytes, sizeof bytes) > 0;)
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
    close_if_open(&wakeup.read_end);
    close_if_open(&wakeup.write_end);
    if (interruption)
        raise((int)interruption);
}
