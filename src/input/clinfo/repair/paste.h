/* Cleans off what a terminal, a mail program or a CI log adds to each line of a dump. */
#ifndef CLREPORT_INPUT_CLINFO_REPAIR_PASTE_H
#define CLREPORT_INPUT_CLINFO_REPAIR_PASTE_H

#include "base/error.h"
#include "base/vector.h"

enum { MAX_DUMP_LINES = 2000000 };

typedef struct {
    const char *text; /* keeps its own indentation */
    uint32_t number;
    uint32_t length, width; /* before the prefix came off: characters, and columns with tabs */
    uint32_t quoted_width;  /* if the tabs were laid out before the prefix went on */
    const char *build_log;  /* the one that came just before it, or NULL */
    bool lacks_newline;     /* so the input may have been cut inside it */
    bool is_fence;          /* its text is then empty */
} Line;
typedef VECTOR(Line) Lines;

bool paste_clean(Arena *arena, const char *text, Lines *lines, Error *error);

/* Where the line holds the words with which each line-by-line dialect starts, or NULL. */
const char *paste_find_opening(const char *line);

/* The same, but only with the count after them, which a sentence or a command does not have. */
const char *paste_find_whole_opening(const char *line);

/* Where the line holds the words with which `clinfo -l` starts, or NULL. */
const char *paste_find_list_opening(const char *line);

#endif
