#define _GNU_SOURCE 1
#include "os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/hash.h"
#include "base/str.h"

ptrdiff_t file_read_some(int descriptor, Text *contents)
{
    enum { CHUNK_SIZE = 64 << 10 };
    char *end = text_reserve(contents, CHUNK_SIZE);
    ssize_t size;
    do
        size = read(descriptor, end, CHUNK_SIZE);
    while (size < 0 && errno == EINTR);
    text_grow(contents, (size_t)LARGER(size, 0));
    return size;
}

bool file_refuse_size(Error *error)
{
    return FAIL(error, "larger than the limit of %d MiB", MAX_INPUT_MIB);
}

static bool read_to_end(int descriptor, Text *contents, Error *error)
{
    struct stat status;
    if (fstat(descriptor, &status) == 0 && status.st_size > MAX_INPUT_BYTES)
        return file_refuse_size(error);
    for (ptrdiff_t size; (size = file_read_some(descriptor, contents)) != 0;) {
        if (size < 0)
            return FAIL(error, "cannot read: %s", strerror(errno));
        if (contents->length > MAX_INPUT_BYTES)
            return file_refuse_size(error);
    }
    return true;
}

bool file_read(const char *path, Text *contents, Error *error)
{
    if (str_equal(path, "-"))
        return read_to_end(STDIN_FILENO, contents, error);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FAIL(error, "cannot open: %s", strerror(errno));
    bool done = read_to_end(descriptor, contents, error);
    close(descriptor);
    return done;
}

char *file_read_optional(Arena *arena, const char *path)
{
    Text contents = {0};
    Error ignored;
    bool done = file_read(path, &contents, &ignored);
    char *text = text_finish(&contents, arena);
    return done ? text : NULL;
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

/* The file is named by path, since a program may close what it inherits. */
const char *file_share_in_memory(Arena *arena, const Text *contents)
{
    int descriptor = memfd_create("clreport", MFD_CLOEXEC);
    if (descriptor < 0 || !file_write_all(descriptor, contents->data, contents->length))
        return NULL;
    const char *path = arena_printf(arena, "/proc/%ld/fd/%d", (long)getpid(), descriptor);
    /* /proc may be missing, or be that of other processes than ours. */
    struct stat status;
    if (fstat(descriptor, &status) == 0 &&
        file_identity(path) == hash_number(status.st_dev, status.st_ino))
        return path;
    errno = ENOENT;
    return NULL;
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

uint64_t file_identity(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? hash_number(status.st_dev, status.st_ino) : 0;
}

bool file_is_same(const char *path, const char *other)
{
    FileKind kind = file_kind(path);
    if (kind == FILE_ABSENT)
        return str_equal(path, other);
    return kind == FILE_REGULAR && file_identity(path) == file_identity(other);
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
