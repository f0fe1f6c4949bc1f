#define _GNU_SOURCE 1
#include "os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/str.h"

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

static int is_child(const struct dirent *entry)
{
    return !str_equal(entry->d_name, ".") && !str_equal(entry->d_name, "..");
}

bool file_list_folder(Arena *arena, const char *folder, Strings *paths)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_child, alphasort);
    if (count < 0)
        return false;
    const char *separator = str_ends(folder, "/") ? "" : "/";
    for (int i = 0; i < count; i++) {
        strings_add(arena, paths,
                    arena_printf(arena, "%s%s%s", folder, separator, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return true;
}
