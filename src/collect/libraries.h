/* Finds the files of drivers that no worker has named. */
#ifndef CLREPORT_COLLECT_LIBRARIES_H
#define CLREPORT_COLLECT_LIBRARIES_H

#include "collect/discovery.h"
#include "os/child.h"

#define LIBRARY_FINDER_ROLE CHILD_ROLE("library")

/* The errand of library_find. The orders are a library's name. */
void library_finder_run(const Text *orders, int descriptor);

/* The real file that a loader would open for this name, or NULL. */
const char *library_find(Arena *arena, const char *name);

/* Adds the host fact "libraries", if a vendor whose hardware is here has a library that is
 * installed and not registered. The report must have its cards. */
void libraries_record(Arena *arena, Report *report, const char *root, Registrations registered);

#endif
