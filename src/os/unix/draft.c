#define _GNU_SOURCE 1
#include "os/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"

/* The draft's name is global so that a signal handler can reach it. */
static char draft[PATH_MAX], target[PATH_MAX];
static volatile sig_atomic_t has_draft;

void draft_discard(void)
{
    if (has_draft)
        unlink(draft);
    has_draft = false;
}

/* Writes `name` over the last component of `path`. */
static bool rename_last_component(char path[PATH_MAX], const char *name)
{
    size_t kept = *name == '/' ? 0 : (size_t)(str_basename(path) - path);
    size_t size = strlen(name) + 1;
    if (kept + size > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + kept, name, size);
    return true;
}

/* Unlike realpath, this follows a link whose target does not exist yet. */
static bool find_target(const char *path)
{
    enum { MOST_LINKS = 40 };
    char link[PATH_MAX];
    *target = '\0';
    for (int followed = 0; followed < MOST_LINKS; followed++) {
        if (!rename_last_component(target, path))
            return false;
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return true;
        link[length] = '\0';
        path = link;
    }
    errno = ELOOP;
    return false;
}

static mode_t mode_of_new_file(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* The draft is a dotfile, which collectors that watch the folder ignore. */
static int begin_draft(const char *path, const struct stat *existing)
{
    if ((existing && access(path, W_OK) != 0) || !find_target(path))
        return -1;
    memcpy(draft, target, sizeof draft);
    int descriptor =
        rename_last_component(draft, ".clreport-XXXXXX") ? mkostemp(draft, O_CLOEXEC) : -1;
    if (descriptor < 0)
        return -1;
    has_draft = true;
    bool same_owner = existing && fchown(descriptor, existing->st_uid, existing->st_gid) == 0;
    /* Only root can give a file away, and set-ID bits must not pass to a new owner. */
    fchmod(descriptor,
           existing ? existing->st_mode & (same_owner ? 07777 : 0777) : mode_of_new_file());
    return descriptor;
}

/* Such a name stands for a file that the shell opened, perhaps for appending. */
static bool names_a_descriptor(const char *path)
{
    return str_equal(path, "/dev/stderr") || str_starts(path, "/dev/fd/") ||
           str_starts(path, "/proc/self/fd/");
}

int draft_open(const char *path)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (str_equal(path, "-") || str_equal(path, "/dev/stdout"))
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (exists && !S_ISREG(status.st_mode))
        return open(path, O_WRONLY | O_CLOEXEC);
    if (names_a_descriptor(path))
        return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return begin_draft(path, exists ? &status : NULL);
}

bool draft_close(int descriptor, bool is_whole)
{
    bool is_synced = !has_draft || fsync(descriptor) == 0 || errno == EINVAL;
    if (close(descriptor) != 0 || !is_synced)
        return false;
    if (!has_draft || !is_whole)
        return true;
    has_draft = rename(draft, target) != 0;
    return !has_draft;
}
