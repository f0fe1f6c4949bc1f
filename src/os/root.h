/* The system's own files: /sys, /proc, /dev and /etc. `root` is NULL for this machine, or else the
 * folder of a captured tree, which no link leads out of. Paths are as the machine would see them.
 */
#ifndef CLREPORT_OS_ROOT_H
#define CLREPORT_OS_ROOT_H

#include "os/file.h"

enum { MAX_SYSTEM_FILE_BYTES = 64 << 10 };

/* The absolute path without links, or NULL if they go in a circle. It need not exist. */
const char *root_real_path(Arena *arena, const char *root, const char *path);

/* The path by which the functions of os/file.h reach it. */
const char *root_locate(Arena *arena, const char *root, const char *path);

FileKind root_kind(Arena *arena, const char *root, const char *path);

/* The trimmed text before any padding of NULs. NULL if there is none, if the file is too large, or
 * if it is no regular file, which might never end. */
const char *root_read(Arena *arena, const char *root, const char *path);

/* The last name in what a link says, whether or not that exists. NULL if it is no link. */
const char *root_link_name(Arena *arena, const char *root, const char *folder, const char *link);

/* The names in a folder, sorted. False if it cannot be read. */
bool root_list(Arena *arena, const char *root, const char *folder, Strings *names);

#endif
