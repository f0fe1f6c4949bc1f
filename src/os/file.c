#include "os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/str.h"

ssize_t file_read_some(int descriptor, Text *contents)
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
    for (ssize_t size; (size = file_read_some(descriptor, contents)) != 0;) {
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

bool file_is_same(const char *path, const char *other)
{
    struct stat a, b;
    if (stat(path, &a) != 0 || stat(other, &b) != 0)
        return str_equal(path, other);
    return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_list_folder(Arena *arena, const char *folder, Strings *paths)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    const char *separator = str_ends(folder, "/") ? "" : "/";
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (!str_equal(entry->d_name, ".") && !str_equal(entry->d_name, ".."))
            strings_add(arena, paths,
                        arena_printf(arena, "%s%s%s", folder, separator, entry->d_name));
    closedir(listing);
    strings_sort_unique(paths);
    return true;
}
