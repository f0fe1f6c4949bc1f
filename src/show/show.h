/* The output of `show`: the devices of one report, or a census of many. */
#ifndef CLREPORT_SHOW_SHOW_H
#define CLREPORT_SHOW_SHOW_H

#include "render/render.h"

/* A summary of each device, or every property by topic. */
void show_report(Arena *arena, const Terminal *terminal, const Report *report, bool everything);

/* What hardware some hosts have, by their latest reports. */
typedef struct HardwareCensus HardwareCensus;

/* The result borrows from the store. It leaves out the policy's retired hosts, and adds to `gaps`.
 */
const HardwareCensus *hardware_census(Arena *arena, const ReportStore *store, const Policy *policy,
                                      Gaps *gaps);

Page hardware_page(Arena *arena, const HardwareCensus *census, bool in_full);
Page hardware_recipient_page(Arena *arena, const HardwareCensus *census);
Node *hardware_document(Arena *arena, const HardwareCensus *census);
Rows hardware_rows(Arena *arena, const HardwareCensus *census); /* one for each model */
Strings hardware_notes_beside_rows(Arena *arena,
                                   const HardwareCensus *census); /* what those lack */

#endif
