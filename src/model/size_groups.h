/* Equal cards differ in their memory by megabytes, and in their speed a little, so things are
 * grouped by sizes that need only be close. The groups live in the arena; the caller keeps what it
 * wants for each in a list of its own, in the order in which they were opened. */
#ifndef CLREPORT_MODEL_SIZE_GROUPS_H
#define CLREPORT_MODEL_SIZE_GROUPS_H

#include "base/map.h"

bool numbers_are_close(uint64_t a, uint64_t b, uint32_t percent); /* of the larger */
bool sizes_nearly_equal(uint64_t a, uint64_t b);                  /* within 1% */

typedef struct {
    size_t position;
    uint64_t *sizes; /* of its first member, unless the caller puts another's here */
} SizeGroup;

/* Start it zeroed. */
typedef struct {
    Map by_key;
    size_t count;
} SizeGroups;

/* The group with this key whose sizes are all close to these. If there is none, it opens one at the
 * next position. One key always comes with the same count and percent, and its last number is 0. */
SizeGroup *size_group_for(Arena *arena, SizeGroups *groups, Key key, const uint64_t *sizes,
                          size_t count, uint32_t percent);

#endif
