#define _GNU_SOURCE 1
#include "os/command.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/unix/kin.h"

/* The exit codes that shells use. */
enum { EXIT_NOT_RUNNABLE = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

static const int forwarded[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
static volatile sig_atomic_t running; /* the command's process */

static _Noreturn void become_command(char *const *command, int output, const sigset_t *signal_mask)
{
    dup2(output, STDOUT_FILENO);
    end_command_with_parent();
    signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, signal_mask, NULL);
    execvp(command[0], command);
    int cause = errno;
    fprintf(stderr, "clreport: cannot run %s: %s\n", command[0], strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_RUNNABLE);
}

/* Only what a process sends: what the terminal sends has reached the command already. */
static void forward(int number, siginfo_t *sender, void *context)
{
    (void)context;
    int interrupted_errno = errno;
    if (sender->si_code == SI_USER || sender->si_pid != 0)
        kill((pid_t)running, number);
    errno = interrupted_errno;
}

/* It is called, and returns, with the signals blocked. */
static Ending wait_and_forward(pid_t child, const sigset_t *blocked)
{
    const struct sigaction forwarding = {.sa_sigaction = forward,
                                         .sa_flags = SA_SIGINFO | SA_RESTART};
    struct sigaction original[COUNT_OF(forwarded)];
    int status = 0;
    running = child;
    for (size_t i = 0; i < COUNT_OF(forwarded); i++)
        sigaction(forwarded[i], &forwarding, &original[i]);
    sigprocmask(SIG_UNBLOCK, blocked, NULL);
    waitpid(child, &status, 0);
    sigprocmask(SIG_BLOCK, blocked, NULL);
    for (size_t i = 0; i < COUNT_OF(forwarded); i++)
        sigaction(forwarded[i], &original[i], NULL);
    return WIFEXITED(status) ? (Ending){.code = WEXITSTATUS(status)}
                             : (Ending){.signal = WTERMSIG(status)};
}

bool command_run(char *const *command, int output, Ending *ending)
{
    sigset_t blocked, original;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(forwarded); i++)
        sigaddset(&blocked, forwarded[i]);
    sigprocmask(SIG_BLOCK, &blocked, &original);
    pid_t child = fork();
    if (child == 0)
        become_command(command, output, &original);
    if (child > 0)
        *ending = wait_and_forward(child, &blocked);
    sigprocmask(SIG_SETMASK, &original, NULL);
    return child > 0;
}

int command_end_alike(Ending ending)
{
    if (!ending.signal)
        return ending.code;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(ending.signal, SIG_DFL);
    raise(ending.signal);
    return EXIT_SIGNAL_BASE + ending.signal;
}
