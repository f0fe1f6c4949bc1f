/* The layers that a loader puts between an application and the drivers. */
#ifndef CLREPORT_COLLECT_LAYERS_H
#define CLREPORT_COLLECT_LAYERS_H

#include "base/arena.h"

/* Their libraries as "a, b", or NULL if none is set up. */
const char *layers_describe(Arena *arena);

#endif
