/* What linux.c does, with only the calls that every Unix has. */
#define _GNU_SOURCE 1
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/str.h"
#include "os/file.h"
#include "os/process.h"
#include "os/system.h"
#include "os/unix/internal.h"

void exec_self(const char *argument)
{
    Arena arena = {0};
    const char *path = process_own_path(&arena);
    if (path)
        execl(path, path, argument, (char *)NULL);
}

/* FreeBSD's /dev/fd lists only the standard three, and the limit may be in the millions. */
void close_inherited(int kept)
{
    enum { USUAL_LIMIT = 1024 };
    for (int descriptor = STDERR_FILENO + 1; descriptor < USUAL_LIMIT; descriptor++)
        if (descriptor != kept)
            close(descriptor);
}

/* This thread polls, because a driver might close a pipe from the parent. */
static void *watch_parent(void *parent)
{
    enum { INTERVAL_NS = 100 * 1000 * 1000 };
    while (getppid() == *(const pid_t *)parent)
        nanosleep(&(struct timespec){.tv_nsec = INTERVAL_NS}, NULL);
    kill(-getpid(), SIGKILL);
    return NULL;
}

void child_send_after_exit_handlers(int records, const void *bytes, size_t size)
{
    (void)records;
    (void)bytes;
    (void)size;
}

void die_with_parent(pid_t parent)
{
    static pid_t watched;
    pthread_t watcher;
    sigset_t all, original;
    watched = parent;
    /* The watcher must not receive signals that are meant for a driver. */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &original);
    if (pthread_create(&watcher, NULL, watch_parent, &watched) == 0)
        pthread_detach(watcher);
    pthread_sigmask(SIG_SETMASK, &original, NULL);
}

void end_command_with_parent(void)
{
    /* No thread survives exec, so a command outlives a parent that is killed outright. */
}

const char *library_path(Arena *arena, const char *name, const char *symbol)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    Dl_info found;
    if (!library)
        return NULL;
    const void *address = dlsym(library, symbol);
    const char *path = NULL;
    /* The system libraries of macOS are in a shared cache and have no files. */
    if (address && dladdr(address, &found))
        path = str_or(file_real_path(arena, found.dli_fname), arena_string(arena, found.dli_fname));
    dlclose(library);
    return path;
}

const char *scratch_share(Arena *arena, const Text *contents, Error *error)
{
    const char *folder = scratch_make(arena);
    const char *path = folder ? arena_printf(arena, "%sshared", folder) : NULL;
    if (path && scratch_write(path, contents->data, contents->length))
        return path;
    error_set(error, (Place){0}, "through a file in TMPDIR: %s", strerror(errno));
    if (folder)
        scratch_remove(arena, folder);
    return NULL;
}

void scratch_unshare(Arena *arena, const char *path)
{
    scratch_remove(arena, arena_substring(arena, path, (size_t)(str_basename(path) - path)));
}

uint32_t system_usable_cpus(void)
{
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)MAX(online, 1);
}

/* POSIX has no calls for access control lists. */
AclCopy copy_acl(const char *path, int descriptor)
{
    (void)path;
    (void)descriptor;
    return ACL_ABSENT;
}
