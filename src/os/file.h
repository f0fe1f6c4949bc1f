/* Files, paths and outputs. */
#ifndef CLREPORT_OS_FILE_H
#define CLREPORT_OS_FILE_H

#include "base/error.h"
#include "base/text.h"
#include "base/vector.h"

/* Reading and writing whole files, and finding out what a path leads to. */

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

/* Inside the program, the parts of a path are joined by slashes on every system. */

/* A path as the user typed it, in that form. */
const char *path_from_user(Arena *arena, const char *typed);

bool path_is_absolute(const char *path);

/* The system's own files: /sys, /proc, /dev and /etc. `root` is NULL for this machine, or else the
 * folder of a captured tree, which no link leads out of. Paths are as the machine would see them.
 */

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

/* Private, short-lived files. */

/* A new folder's path, with a final slash. All set errno on failure, to ENOSYS on Windows. */
const char *scratch_make(Arena *arena);
const char *scratch_make_in(Arena *arena, const char *parent);
bool scratch_write(const char *path, const void *bytes, size_t size);

/* With all that is in it. No link is followed. */
void scratch_remove(Arena *arena, const char *folder);

/* Puts the bytes where this user's other processes can read them, and returns the path. The error
 * goes on from "cannot hand it over". */
const char *scratch_share(Arena *arena, const Text *contents, Error *error);
void scratch_unshare(Arena *arena, const char *path);

/* Where output goes. A regular file is replaced atomically when the sink is closed, and is left
 * as it was after any failure; see draft_close for the exception. A device, a FIFO or standard
 * output is written to directly. A symbolic link stays, and what it points to is replaced. One sink
 * may be open at a time. */

typedef struct {
    int descriptor;
    int write_error; /* errno of the first failed write */
} Sink;

/* "-" is standard output. */
bool sink_open(Sink *sink, const char *path, Error *error);

/* Writes the text and empties it. After a failure it returns false; sink_close says why. */
bool sink_write(Sink *sink, Text *text);

bool sink_close(Sink *sink, Error *error);

/* The system's part of a sink: a hidden file beside the target, which takes its place when it is
 * whole. There is one draft at a time. All fail with errno set. */

/* Returns a descriptor, or -1. Standard output ("-") and what is no regular file get no draft. */
int draft_open(const char *path);

/* Whether the path leads to a file whose contents a draft would replace. */
bool draft_would_replace(const char *path);

/* Closes the descriptor. If there is a draft and it is whole, it becomes the target. Where
 * that would change who may read or write the target, its contents are copied into the target. */
bool draft_close(int descriptor, bool is_whole);

/* Removes the unfinished draft, if any. Safe in a signal handler. */
void draft_discard(void);

#endif
