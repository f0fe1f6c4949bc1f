/* Some hosts are built with unlike cards under one name, such as an RX 470 beside an RX 480. How
 * the lesser card differs from the better is then no fault, as long as most hosts show just that.
 */
#ifndef CLREPORT_FLEET_USUAL_DIFFERENCES_H
#define CLREPORT_FLEET_USUAL_DIFFERENCES_H

#include "fleet/composition.h"

/* Its arena owns it. */
typedef struct {
    Arena *arena;
    SizeGroups kinds; /* of difference */
    Map hosts;        /* how many have each one, for the first, second... time */
} UsualDifferences;

UsualDifferences usual_differences_of(Arena *arena, const Census *census, const Hosts *hosts,
                                      const Policy *policy);

/* How the holding's cards differ from their majority, less what is usual and what is only info. */
Findings unusual_differences(Arena *scratch, UsualDifferences *usual, const Model *model,
                             const Report *report, const ModelDevices *devices,
                             const Policy *policy);

#endif
