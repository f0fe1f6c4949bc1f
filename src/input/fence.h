/* Takes a report out of the Markdown around it. */
#ifndef CLREPORT_INPUT_FENCE_H
#define CLREPORT_INPUT_FENCE_H

#include "base/arena.h"
#include "base/error.h"

/* Of the stretches between code fences, the one that `is_report` accepts, with its lines where they
 * were. The text itself if it has no fence or no such stretch; NULL, with the error set, if two. */
const char *fence_find_report(Arena *arena, const char *text, bool (*is_report)(const char *),
                              Error *error);

#endif
