#define _GNU_SOURCE 1
#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/draft.h"
#include "os/unix/invocation.h"

static void discard_draft_and_die(int number)
{
    draft_discard();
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
                      &(struct sigaction){.sa_handler = discard_draft_and_die,
                                          .sa_flags = (int)SA_RESETHAND},
                      NULL);
    }
    /* Without SIGXFSZ, passing a file size limit is an ordinary failed write. */
    signal(SIGXFSZ, SIG_IGN);
    /* Inherited as ignored, SIGCHLD would make the kernel discard how each child ended. Inherited
     * as blocked, it would end no wait. */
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

/* It takes a handler, since children would inherit an ignored or blocked signal. */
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
