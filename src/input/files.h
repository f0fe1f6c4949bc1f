/* Turns the inputs on a command line into a list of files. */
#ifndef CLREPORT_INPUT_FILES_H
#define CLREPORT_INPUT_FILES_H

#include "base/vector.h"
#include "model/host.h"

typedef struct {
    const char *path;
    Origin origin;
    bool is_empty_folder;
    int listing_error; /* errno, if this is a folder that could not be listed */
} InputFile;
typedef VECTOR(InputFile) InputFiles;

/* Goes through folders in order of name, passing over dotfiles and whatever is no regular file. A
 * file's host name depends on which other files there are, but not on how any was reached.
 * `folders`, unless it is NULL, gets those that were gone through. */
InputFiles list_input_files(Arena *arena, const Strings *inputs, Map *folders);

/* Whether that would list a file at this path, if there were one. The path is no symbolic link. */
bool would_list_input_file(Arena *arena, const Map *folders, const char *path);

/* A shell's pattern puts night10 before night9. Inputs that are in a shell's order get that of a
 * folder, and any others stay as they are. */
Strings inputs_in_natural_order(Arena *arena, const Strings *inputs);

#endif
