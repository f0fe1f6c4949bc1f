/* Reading and writing whole files, and listing folders. */
#ifndef CLREPORT_OS_FILE_H
#define CLREPORT_OS_FILE_H

#include <sys/types.h>

#include "base/error.h"
#include "base/text.h"
#include "base/vector.h"

/* Appends what one read() gives. Returns its size, 0 at the end, or -1 with errno set. */
ssize_t file_read_some(int descriptor, Text *contents);

/* Appends a file, or standard input for "-". Refuses one past MAX_INPUT_BYTES. */
bool file_read(const char *path, Text *contents, Error *error);
bool file_refuse_size(Error *error);

/* A short file such as those in /proc, or NULL if it cannot be read. */
char *file_read_optional(Arena *arena, const char *path);

/* False with errno set unless every byte was written. */
bool file_write_all(int descriptor, const void *bytes, size_t size);

bool file_is_folder(const char *path);

/* Whether both paths lead to one regular file, or to one name that does not exist yet. */
bool file_is_same(const char *path, const char *other);

/* The paths in a folder, sorted. False with errno set if it cannot be read. */
bool file_list_folder(Arena *arena, const char *folder, Strings *paths);

#endif
