/* Reading and writing whole files, and finding out what a path leads to. */
#ifndef CLREPORT_OS_FILE_H
#define CLREPORT_OS_FILE_H

#include "base/error.h"
#include "base/text.h"
#include "base/vector.h"

enum { STANDARD_INPUT = 0, STANDARD_OUTPUT = 1, STANDARD_ERROR = 2 };

/* For reading. Returns a descriptor, or -1 with errno set. */
int file_open(const char *path);

/* Appends what one read gives. Returns its size, 0 at the end, or -1 with errno set. */
ptrdiff_t file_read_some(int descriptor, Text *contents);

/* Appends a file, or standard input for "-". Refuses one past MAX_INPUT_BYTES. */
bool file_read(const char *path, Text *contents, Error *error);
bool file_refuse_size(Error *error);

/* False with errno set unless every byte was written. */
bool file_write_all(int descriptor, const void *bytes, size_t size);

bool file_is_terminal(int descriptor);

/* What a symbolic link says, or NULL if it is none. */
const char *file_link_target(Arena *arena, const char *path);

/* The rest follow symbolic links. */
typedef enum { FILE_ABSENT, FILE_REGULAR, FILE_FOLDER, FILE_SPECIAL } FileKind;
FileKind file_kind(const char *path);
bool file_is_readable(const char *path);
bool file_may_read_and_write(const char *path); /* without opening it; false with errno set */

/* The absolute path without links, or NULL. */
const char *file_real_path(Arena *arena, const char *path);

/* Equal for all paths to one file or folder, and for "-" if that is standard input; 0 if there is
 * none. */
uint64_t file_identity(const char *path);

/* Whether both lead to one regular file, or to one name that does not exist yet. `other` may be
 * "-". */
bool file_is_same(const char *path, const char *other);

/* The paths in a folder, sorted, without those that Windows hides. False with errno set if it
 * cannot be read. */
bool file_list_folder(Arena *arena, const char *folder, Strings *paths);

#endif
