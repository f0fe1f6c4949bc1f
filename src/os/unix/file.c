/* Files and paths on Unix. */
#define _GNU_SOURCE 1
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/str.h"
#include "os/file.h"

int file_open(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC);
}

bool file_write_all(int descriptor, const void *bytes, size_t size)
{
    for (const char *at = bytes; size;) {
        ssize_t written = write(descriptor, at, size);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            at += written;
            size -= (size_t)written;
        }
    }
    return true;
}

bool file_is_terminal(int descriptor)
{
    return isatty(descriptor);
}

FileKind file_kind(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return FILE_ABSENT;
    return S_ISREG(status.st_mode)   ? FILE_REGULAR
           : S_ISDIR(status.st_mode) ? FILE_FOLDER
                                     : FILE_SPECIAL;
}

bool file_is_readable(const char *path)
{
    return access(path, R_OK) == 0;
}

bool file_may_read_and_write(const char *path)
{
    return access(path, R_OK | W_OK) == 0;
}

const char *file_real_path(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return arena_string(arena, realpath(path, real));
}

const char *file_link_target(Arena *arena, const char *path)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length > 0 ? arena_substring(arena, target, (size_t)length) : NULL;
}

uint64_t file_identity(const char *path)
{
    struct stat status;
    int failure = str_equal(path, "-") ? fstat(STANDARD_INPUT, &status) : stat(path, &status);
    return !failure ? hash_number((uint64_t)status.st_dev, status.st_ino) : 0;
}

bool file_list_folder(Arena *arena, const char *folder, Strings *paths)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return false;
    const char *separator = str_ends(folder, "/") ? "" : "/";
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!str_equal(name, ".") && !str_equal(name, ".."))
            strings_add(arena, paths, arena_printf(arena, "%s%s%s", folder, separator, name));
        free(entries[i]);
    }
    free(entries);
    return true;
}

const char *path_from_user(Arena *arena, const char *typed)
{
    (void)arena;
    return typed;
}

bool path_is_absolute(const char *path)
{
    return *path == '/';
}

const char *scratch_make_in(Arena *arena, const char *parent)
{
    char *folder = arena_printf(arena, "%s/clreport-XXXXXX", parent);
    return mkdtemp(folder) ? arena_printf(arena, "%s/", folder) : NULL;
}

bool scratch_write(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wx");
    if (!file)
        return false;
    bool was_written = size == 0 || fwrite(bytes, size, 1, file) == 1;
    return fclose(file) == 0 && was_written;
}

/* remove() succeeds on a link or a file, so only a real folder is entered. */
static bool remove_tree(Arena *arena, const char *path)
{
    Strings paths = {0};
    if (remove(path) == 0 || (errno != ENOTEMPTY && errno != EEXIST))
        return true;
    file_list_folder(arena, path, &paths);
    for (size_t i = 0; i < paths.count; i++)
        remove_tree(arena, paths.items[i]);
    return remove(path) == 0;
}

/* A compiler that was just killed may still add a file, or hold one open on NFS. */
void scratch_remove(Arena *arena, const char *folder)
{
    enum { ATTEMPTS = 10, PAUSE_NS = 20 * 1000 * 1000 };
    for (int i = 0; i < ATTEMPTS && !remove_tree(arena, folder); i++)
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
}
