/* Turns the inputs on a command line into a list of files. */
#ifndef CLREPORT_INPUT_FILES_H
#define CLREPORT_INPUT_FILES_H

#include "base/vector.h"

typedef struct {
    const char *path;
    const char *host;  /* for a report that names none */
    int listing_error; /* errno, if this is a folder that could not be listed */
} InputFile;
typedef VECTOR(InputFile) InputFiles;

/* Goes through folders in order of name, passing over dotfiles and whatever is no regular file. */
InputFiles list_input_files(Arena *arena, const Strings *inputs);

#endif
