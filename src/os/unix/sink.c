/* Output files on Unix, which are replaced atomically. */
#define _GNU_SOURCE 1
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"
#include "os/file.h"
#include "os/unix/internal.h"

/* The names are global so that a signal handler can remove the temporary file. */
static char temporary[PATH_MAX], target[PATH_MAX];
static volatile sig_atomic_t has_temporary;
static bool must_copy; /* a rename would change who has access */

void sink_discard(void)
{
    if (has_temporary)
        unlink(temporary);
    has_temporary = false;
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
    enum { MAX_LINKS = 40 };
    char link[PATH_MAX];
    *target = '\0';
    for (int followed = 0; followed < MAX_LINKS; followed++) {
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

static bool is_in_group(uid_t user, gid_t group)
{
    const struct passwd *account = getpwuid(user);
    if (account && account->pw_gid == group)
        return true;
    const struct group *entry = account ? getgrgid(group) : NULL;
    for (char **member = entry ? entry->gr_mem : NULL; member && *member; member++)
        if (str_equal(*member, account->pw_name))
            return true;
    return false;
}

/* Whether the owner could still read and write as before, if another member of the group owned the
 * file. */
static bool group_has_owner_access(const struct stat *file)
{
    return (file->st_mode >> 6 & 06) == (file->st_mode >> 3 & 06) &&
           (file->st_uid == 0 || is_in_group(file->st_uid, file->st_gid));
}

/* Gives the temporary file the target's owner, group and permissions. Only root can change the
 * owner, and other users can choose only among their own groups. Returns false if anyone's access
 * would change. */
static bool copy_access(int descriptor, const struct stat *existing)
{
    struct stat own;
    bool same_owner = (fstat(descriptor, &own) == 0 && own.st_uid == existing->st_uid &&
                       own.st_gid == existing->st_gid) ||
                      fchown(descriptor, existing->st_uid, existing->st_gid) == 0;
    if (!same_owner &&
        (!group_has_owner_access(existing) || fchown(descriptor, (uid_t)-1, existing->st_gid) != 0))
        return false;
    AclCopy acl = copy_acl(target, descriptor);
    /* Set-ID bits must not pass to a new owner. */
    fchmod(descriptor, existing->st_mode & (same_owner ? 07777 : 0777));
    /* With an access control list, the group's bits are a mask and do not say what it may do. */
    return acl == ACL_ABSENT || (acl == ACL_COPIED && same_owner);
}

/* The temporary file is a dotfile, which metrics collectors that watch the folder ignore. */
static int open_temporary(const char *path, const struct stat *existing)
{
    if ((existing && access(path, W_OK) != 0) || !find_target(path))
        return -1;
    memcpy(temporary, target, sizeof temporary);
    int descriptor =
        rename_last_component(temporary, ".clreport-XXXXXX") ? mkostemp(temporary, O_CLOEXEC) : -1;
    if (descriptor < 0)
        return -1;
    has_temporary = true;
    must_copy = existing && !copy_access(descriptor, existing);
    if (!existing)
        fchmod(descriptor, mode_of_new_file());
    return descriptor;
}

/* Such a name stands for a file that the shell opened, perhaps for appending. */
static bool names_a_descriptor(const char *path)
{
    return str_equal(path, "/dev/stderr") || str_starts(path, "/dev/fd/") ||
           str_starts(path, "/proc/self/fd/");
}

static bool names_standard_output(const char *path)
{
    return str_equal(path, "-") || str_equal(path, "/dev/stdout");
}

bool sink_would_replace(const char *path)
{
    return !names_standard_output(path) && !names_a_descriptor(path) &&
           file_kind(path) == FILE_REGULAR;
}

static int open_output(const char *path)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (names_standard_output(path))
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (exists && !S_ISREG(status.st_mode))
        return open(path, O_WRONLY | O_CLOEXEC);
    if (names_a_descriptor(path))
        return open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return open_temporary(path, exists ? &status : NULL);
}

bool sink_open(Sink *sink, const char *path, Error *error)
{
    *sink = (Sink){.descriptor = open_output(path)};
    return sink->descriptor >= 0 || FAIL(error, "cannot write: %s", strerror(errno));
}

static bool copy_range(int from, int to, off_t start, off_t end)
{
    char bytes[16 << 10];
    if (lseek(to, start, SEEK_SET) < 0)
        return false;
    for (ssize_t size; start < end; start += size) {
        size = pread(from, bytes, (size_t)MIN((off_t)sizeof bytes, end - start), start);
        if (size <= 0 || !file_write_all(to, bytes, (size_t)size))
            return false;
    }
    return true;
}

/* The part that extends the file is written first, so that a full disk leaves the old contents. */
static bool copy_contents(int from, int to)
{
    off_t new_size = lseek(from, 0, SEEK_END), old_size = lseek(to, 0, SEEK_END);
    if (new_size < 0 || old_size < 0)
        return false;
    if (!copy_range(from, to, old_size, new_size) || fsync(to) != 0) {
        int cause = errno;
        if (ftruncate(to, old_size) == 0)
            errno = cause;
        return false;
    }
    return copy_range(from, to, 0, MIN(old_size, new_size)) && ftruncate(to, new_size) == 0 &&
           fsync(to) == 0;
}

/* Signals are blocked, since one could leave the target half written. */
static bool copy_into_target(int descriptor)
{
    sigset_t all, original;
    int to = open(target, O_WRONLY | O_CLOEXEC);
    if (to < 0)
        return false;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &original);
    bool is_copied = copy_contents(descriptor, to);
    sigprocmask(SIG_SETMASK, &original, NULL);
    return close(to) == 0 && is_copied;
}

static bool close_output(int descriptor, bool is_complete)
{
    bool is_synced = !has_temporary || fsync(descriptor) == 0 || errno == EINVAL;
    if (is_synced && has_temporary && is_complete && must_copy)
        is_synced = copy_into_target(descriptor);
    if (close(descriptor) != 0 || !is_synced)
        return false;
    if (!has_temporary || !is_complete || must_copy)
        return true;
    has_temporary = rename(temporary, target) != 0;
    return !has_temporary;
}

bool sink_close(Sink *sink, Error *error)
{
    if (!close_output(sink->descriptor, !sink->write_error) && !sink->write_error)
        sink->write_error = errno;
    sink_discard();
    return !sink->write_error || FAIL(error, "cannot write: %s", strerror(sink->write_error));
}
