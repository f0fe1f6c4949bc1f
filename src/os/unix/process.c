/* This process on Unix, and the command that it runs. */
#define _GNU_SOURCE 1
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/file.h"
#include "os/process.h"
#include "os/unix/internal.h"

static void discard_output_and_die(int number)
{
    sink_discard();
    raise(number);
}

void process_prepare(Arena *arena, int *count, char ***arguments)
{
    static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    (void)arena;
    invocation_remember(*count, *arguments);
    /* A closed standard descriptor must not be handed out again as a pipe or an output file. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction action;
        if (sigaction(fatal_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(fatal_signals[i],
                      &(struct sigaction){.sa_handler = discard_output_and_die,
                                          .sa_flags = (int)SA_RESETHAND},
                      NULL);
    }
    /* With SIGXFSZ ignored, exceeding a file size limit is an ordinary failed write. */
    signal(SIGXFSZ, SIG_IGN);
    /* If SIGCHLD were inherited as ignored, the kernel would discard exit statuses. If it were
     * inherited as blocked, it would not wake poll. */
    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &child_signal, NULL);
}

static volatile sig_atomic_t has_broken_pipe;

static void note_broken_pipe(int number)
{
    (void)number;
    has_broken_pipe = true;
}

static void raise_broken_pipe(void)
{
    if (has_broken_pipe) {
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
    }
}

/* This uses a handler, since children would inherit an ignored or blocked signal. */
void process_defer_broken_pipe(void)
{
    struct sigaction action;
    if (sigaction(SIGPIPE, NULL, &action) == 0 && action.sa_handler != SIG_IGN &&
        atexit(raise_broken_pipe) == 0)
        sigaction(SIGPIPE,
                  &(struct sigaction){.sa_handler = note_broken_pipe, .sa_flags = SA_RESTART},
                  NULL);
}

bool process_has_broken_pipe(void)
{
    return has_broken_pipe;
}

bool process_can_open(uint32_t count)
{
    if (count == 0)
        return true;
    int held = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (held < 0)
        return errno != EMFILE;
    bool can = process_can_open(count - 1);
    close(held);
    return can;
}

Strings process_environment(Arena *arena)
{
    extern char **environ; /* NOLINT(readability-redundant-declaration): macOS declares none */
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

bool process_change_folder(const char *folder)
{
    return chdir(folder) == 0;
}

const char *exit_status_describe(Arena *arena, ExitStatus ending)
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

/* The exit codes that shells use. */
enum { EXIT_NOT_RUNNABLE = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

static const int forwarded[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
static volatile sig_atomic_t running; /* the command's process */

static _Noreturn void exec_command(char *const *command, int output, const sigset_t *signal_mask)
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

/* Only signals from a process are forwarded. Those from the terminal reach the command directly. */
static void forward(int number, siginfo_t *sender, void *context)
{
    (void)context;
    int interrupted_errno = errno;
    if (sender->si_code == SI_USER || sender->si_pid != 0)
        kill((pid_t)running, number);
    errno = interrupted_errno;
}

/* The forwarded signals are blocked on entry and on return. */
static ExitStatus wait_and_forward(pid_t child, const sigset_t *blocked)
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
    return WIFEXITED(status) ? (ExitStatus){.code = WEXITSTATUS(status)}
                             : (ExitStatus){.signal = WTERMSIG(status)};
}

bool command_run(char *const *command, int output, ExitStatus *ending)
{
    sigset_t blocked, original;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(forwarded); i++)
        sigaddset(&blocked, forwarded[i]);
    sigprocmask(SIG_BLOCK, &blocked, &original);
    pid_t child = fork();
    if (child == 0)
        exec_command(command, output, &original);
    if (child > 0)
        *ending = wait_and_forward(child, &blocked);
    sigprocmask(SIG_SETMASK, &original, NULL);
    return child > 0;
}

int command_propagate_status(ExitStatus ending)
{
    if (!ending.signal)
        return ending.code;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(ending.signal, SIG_DFL);
    raise(ending.signal);
    return EXIT_SIGNAL_BASE + ending.signal;
}
