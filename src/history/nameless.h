/* Guesses from their paths which hosts the reports are of that name none, such as dumps. A history
 * needs several reports of a host, so what repeats among the paths is a host and the rest is time.
 */
#ifndef CLREPORT_HISTORY_NAMELESS_H
#define CLREPORT_HISTORY_NAMELESS_H

#include "base/vector.h"

typedef struct {
    Strings hosts;          /* one for each path */
    const char *assumption; /* in words */
} HostGuess;

/* There is at least one path, and none has an ending. `named` holds the hosts that other reports
 * name, and `asked` is the name that the user gave, or NULL. */
HostGuess guess_hosts(Arena *arena, const Strings *paths, const Strings *named, const char *asked);

#endif
