/* What changed around the drivers: variables, limits, the kernel, libraries, firmware. It is often
 * the cause. */
#ifndef CLREPORT_DIFF_HOST_CHANGES_H
#define CLREPORT_DIFF_HOST_CHANGES_H

#include "diff/card_pairing.h"

typedef struct {
    const char *name;           /* "POCL_MEMORY_LIMIT", "limits.data", "kernel" */
    const char *before, *after; /* NULL when not set */
} HostChange;
typedef VECTOR(HostChange) HostChanges;

/* Empty unless both reports were collected live: a dump records none of it. */
HostChanges find_host_changes(Arena *arena, const Report *before, const Report *after,
                              const CardPairs *cards);

/* Adds the change, unless it is none or is there already, as with equal cards. */
void host_changes_add(Arena *arena, HostChanges *changes, HostChange change);

enum { CARD_SOFTWARE_COUNT = 3 };
extern const PropertyId card_software[CARD_SOFTWARE_COUNT]; /* what a card runs, or is run by */

const char *library_change_name(Arena *arena, const Driver *driver); /* "path.libamdocl64.so" */
const char *describe_setting(const char *value); /* one side of a change, for people */
Node *host_change_write(Node *list, const HostChange *change);

#endif
