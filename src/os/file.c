/* The part of os/file.h that is the same on every system. */
#include "os/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/str.h"

ptrdiff_t file_read_some(int descriptor, Text *contents)
{
    enum { CHUNK_SIZE = 64 << 10 };
    char *end = text_reserve(contents, CHUNK_SIZE);
    ptrdiff_t size;
    do
        size = read(descriptor, end, CHUNK_SIZE);
    while (size < 0 && errno == EINTR);
    text_grow(contents, (size_t)MAX(size, 0));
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
        return read_to_end(STANDARD_INPUT, contents, error);
    int descriptor = file_open(path);
    if (descriptor < 0)
        return FAIL(error, "cannot open: %s", strerror(errno));
    bool done = read_to_end(descriptor, contents, error);
    close(descriptor);
    return done;
}

bool file_is_same(const char *path, const char *other)
{
    FileKind kind = file_kind(path);
    if (kind == FILE_ABSENT)
        return str_equal(path, other);
    return kind == FILE_REGULAR && file_identity(path) == file_identity(other);
}
