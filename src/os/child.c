#include "os/child.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/str.h"
#include "os/file.h"

/* Away from the low numbers that a confused driver might write to or close. */
enum { RECORD_DESCRIPTOR = 100 };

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

static _Noreturn void become_worker(pid_t parent, const Assignment *assignment,
                                    const sigset_t *signal_mask, int records, int chatter)
{
    setpgid(0, 0);
    /* For when the parent is killed outright. It may be dead already. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    /* A driver's core file is large, and writing it could outlast the deadline. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sigprocmask(SIG_SETMASK, signal_mask, NULL);
    worker_run(assignment, redirect(records, chatter));
    /* Not _exit: a driver that crashes as it unloads crashes every application too. */
    exit(EXIT_SUCCESS);
}

static void close_if_open(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

bool child_start(Child *child, const Assignment *assignment, const sigset_t *signal_mask)
{
    int records[2] = {-1, -1}, chatter[2] = {-1, -1};
    pid_t parent = getpid();
    pid_t pid = pipe(records) == 0 && pipe(chatter) == 0 ? fork() : -1;
    if (pid == 0)
        become_worker(parent, assignment, signal_mask, records[1], chatter[1]);
    int cause = errno;
    close_if_open(&records[1]);
    close_if_open(&chatter[1]);
    *child = (Child){LARGER(pid, 0), records[0], chatter[0]};
    if (pid < 0) {
        child_release(child);
        errno = cause;
        return false;
    }
    /* Here as well as in the child, since either may run first. */
    setpgid(pid, pid);
    fcntl(child->records, F_SETFL, O_NONBLOCK);
    fcntl(child->chatter, F_SETFL, O_NONBLOCK);
    return true;
}

bool child_has_ended(const Child *child, siginfo_t *how)
{
    *how = (siginfo_t){0};
    return waitid(P_PID, (id_t)child->pid, how, WEXITED | WNOHANG | WNOWAIT) == 0 && how->si_pid;
}

void child_kill(const Child *child)
{
    if (child->pid) {
        kill(-child->pid, SIGKILL);
        kill(child->pid, SIGKILL);
    }
}

void child_release(Child *child)
{
    child_kill(child);
    if (child->pid)
        waitpid(child->pid, NULL, WNOHANG);
    child->pid = 0;
    close_if_open(&child->records);
    close_if_open(&child->chatter);
}

const char *child_describe_end(Arena *arena, const siginfo_t *how)
{
    static const char *const names[] = {
        [SIGHUP] = "SIGHUP",   [SIGINT] = "SIGINT",   [SIGQUIT] = "SIGQUIT", [SIGILL] = "SIGILL",
        [SIGTRAP] = "SIGTRAP", [SIGABRT] = "SIGABRT", [SIGBUS] = "SIGBUS",   [SIGFPE] = "SIGFPE",
        [SIGKILL] = "SIGKILL", [SIGSEGV] = "SIGSEGV", [SIGPIPE] = "SIGPIPE", [SIGALRM] = "SIGALRM",
        [SIGTERM] = "SIGTERM", [SIGXCPU] = "SIGXCPU", [SIGSYS] = "SIGSYS",
    };
    size_t number = (size_t)how->si_status;
    if (how->si_code == CLD_EXITED)
        return arena_printf(arena, "exit(%zu)", number);
    return number < COUNT_OF(names) && names[number] ? names[number]
                                                     : arena_printf(arena, "signal %zu", number);
}
