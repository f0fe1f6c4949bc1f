#define _GNU_SOURCE 1
#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/sink.h"

/* The exit codes that shells use. */
enum { EXIT_NOT_RUNNABLE = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

static void discard_draft_and_die(int number)
{
    sink_discard_draft();
    raise(number);
}

void process_prepare(void)
{
    static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    /* A closed standard descriptor must not be handed out again as a pipe or an output file. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction action;
        if (sigaction(fatal_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(fatal_signals[i],
                      &(struct sigaction){.sa_handler = discard_draft_and_die,
                                          .sa_flags = (int)SA_RESETHAND},
                      NULL);
    }
    /* Without SIGXFSZ, passing a file size limit is an ordinary failed write. */
    signal(SIGXFSZ, SIG_IGN);
}

/* realpath would fail on a program that an update has replaced. */
const char *process_own_path(Arena *arena)
{
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    return length > 0 ? arena_substring(arena, path, (size_t)length) : NULL;
}

bool process_can_open(uint32_t count)
{
    if (count == 0)
        return true;
    int held = eventfd(0, EFD_CLOEXEC);
    if (held < 0)
        return errno != EMFILE && errno != ENFILE;
    bool can = process_can_open(count - 1);
    close(held);
    return can;
}

Strings process_environment(Arena *arena)
{
    Strings settings = {0};
    for (char **setting = environ; *setting; setting++)
        strings_add(arena, &settings, *setting);
    return settings;
}

void process_set_variable(const char *name, const char *value)
{
    if (value)
        setenv(name, value, true);
    else
        unsetenv(name);
}

const char *ending_describe(Arena *arena, Ending ending)
{
    static const char *const names[] = {
        [SIGHUP] = "SIGHUP",   [SIGINT] = "SIGINT",   [SIGQUIT] = "SIGQUIT", [SIGILL] = "SIGILL",
        [SIGTRAP] = "SIGTRAP", [SIGABRT] = "SIGABRT", [SIGBUS] = "SIGBUS",   [SIGFPE] = "SIGFPE",
        [SIGKILL] = "SIGKILL", [SIGSEGV] = "SIGSEGV", [SIGPIPE] = "SIGPIPE", [SIGALRM] = "SIGALRM",
        [SIGTERM] = "SIGTERM", [SIGXCPU] = "SIGXCPU", [SIGSYS] = "SIGSYS",
    };
    size_t number = (size_t)ending.signal;
    if (number == 0)
        return arena_printf(arena, "exit(%d)", ending.code);
    return number < COUNT_OF(names) && names[number] ? names[number]
                                                     : arena_printf(arena, "signal %zu", number);
}

static _Noreturn void become_command(char *const *command, int output, const sigset_t *signal_mask)
{
    dup2(output, STDOUT_FILENO);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, signal_mask, NULL);
    execvp(command[0], command);
    int cause = errno;
    fprintf(stderr, "clreport: cannot run %s: %s\n", command[0], strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_RUNNABLE);
}

static Ending wait_and_forward_signals(pid_t child, const sigset_t *handled)
{
    int status = 0;
    siginfo_t signal;
    while (waitpid(child, &status, WNOHANG) == 0)
        /* What the terminal sends has reached the command already. */
        if (sigwaitinfo(handled, &signal) > 0 && signal.si_signo != SIGCHLD &&
            signal.si_code != SI_KERNEL)
            kill(child, signal.si_signo);
    return WIFEXITED(status) ? (Ending){.code = WEXITSTATUS(status)}
                             : (Ending){.signal = WTERMSIG(status)};
}

bool process_run_command(char *const *command, int output, Ending *ending)
{
    static const int signals[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
    sigset_t handled, original;
    sigemptyset(&handled);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&handled, signals[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &handled, &original);
    pid_t child = fork();
    if (child == 0)
        become_command(command, output, &original);
    if (child > 0)
        *ending = wait_and_forward_signals(child, &handled);
    sigprocmask(SIG_SETMASK, &original, NULL);
    return child > 0;
}

int process_end_alike(Ending ending)
{
    if (!ending.signal)
        return ending.code;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(ending.signal, SIG_DFL);
    raise(ending.signal);
    return EXIT_SIGNAL_BASE + ending.signal;
}
