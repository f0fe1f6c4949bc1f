#include "replay/launch.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/str.h"
#include "os/file.h"
#include "replay/encode.h"
#include "replay/script.h"

#define DRIVER_FILE "libclreport-replay.so"

enum { EXIT_NOT_RUNNABLE = 126, EXIT_NOT_FOUND = 127 };

/* Beside the program in a build tree, or under its prefix wherever that was moved to. */
static const char *find_driver(Arena *arena)
{
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        *program = '\0';
    int folder = (int)(str_basename(program) - program);
    const char *candidates[] = {
        arena_printf(arena, "%.*s" DRIVER_FILE, folder, program),
        arena_printf(arena, "%.*s../lib/clreport/" DRIVER_FILE, folder, program),
        PKGLIBDIR "/" DRIVER_FILE,
    };
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (*candidates[i] == '/' && access(candidates[i], R_OK) == 0)
            return candidates[i];
    return NULL;
}

/* The script lives in this process, so nothing needs to be writable, and nothing is left behind.
 * It is named by path, since the command may close what it inherits before it starts others. */
static bool publish_script(Arena *arena, const Report *report)
{
    Text script = {0};
    replay_encode(&script, report);
    int descriptor = memfd_create("clreport-replay", MFD_CLOEXEC);
    bool is_written = descriptor >= 0 && file_write_all(descriptor, script.data, script.length);
    text_free(&script);
    return is_written &&
           setenv(SCRIPT_VARIABLE,
                  arena_printf(arena, "/proc/%ld/fd/%d", (long)getpid(), descriptor), true) == 0;
}

static void select_driver(const char *driver)
{
    setenv("OCL_ICD_VENDORS", driver, true);
    setenv("OCL_ICD_FILENAMES", driver, true);
    /* For ocl-icd: keep the report's order, and take a platform that lacks cl_khr_icd. */
    setenv("OCL_ICD_PLATFORM_SORT", "none", true);
    setenv("OCL_ICD_ASSUME_ICD_EXTENSION", "1", true);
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

static int wait_and_forward_signals(pid_t child, const sigset_t *handled)
{
    int status = 0;
    siginfo_t signal;
    while (waitpid(child, &status, WNOHANG) == 0)
        /* What the terminal sends has reached the command already. */
        if (sigwaitinfo(handled, &signal) > 0 && signal.si_signo != SIGCHLD &&
            signal.si_code != SI_KERNEL)
            kill(child, signal.si_signo);
    return status;
}

bool replay_run(Arena *arena, const Report *report, char *const *command, int output,
                int *wait_status, Error *error)
{
    static const int signals[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
    const char *driver = find_driver(arena);
    if (!driver)
        return FAIL(error, "the replay driver " PKGLIBDIR "/" DRIVER_FILE " is not installed");
    if (!publish_script(arena, report))
        return FAIL(error, "cannot hand the report to the replay driver: %s", strerror(errno));
    select_driver(driver);

    sigset_t handled, original;
    sigemptyset(&handled);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaddset(&handled, signals[i]);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &handled, &original);
    pid_t child = fork();
    int cause = errno;
    if (child == 0)
        become_command(command, output, &original);
    if (child > 0)
        *wait_status = wait_and_forward_signals(child, &handled);
    sigprocmask(SIG_SETMASK, &original, NULL);
    return child > 0 || FAIL(error, "cannot start %s: %s", command[0], strerror(cause));
}
