/* Works out which platform or device a line belongs to. A dump first describes each platform,
 * then names each again above its devices; a filter may have removed any of that. */
#ifndef CLREPORT_IMPORT_LAYOUT_H
#define CLREPORT_IMPORT_LAYOUT_H

#include "input/clinfo/dump.h"

typedef struct {
    Dump *dump;
    size_t platform;         /* whose devices are being listed */
    size_t platforms_listed; /* those before this position have had their turn */
    bool in_devices;
    bool has_device;
    bool has_platform_count;
    uint64_t platform_count;
    uint64_t *device_counts; /* as declared, plus one; 0 where not declared */
} Layout;

void layout_init(Layout *layout, Dump *dump);

/* Each returns NULL or false, with the error set, only past a limit. */
Answers *layout_platform_for(Layout *layout, PropertyId id);
bool layout_begin_devices(Layout *layout);
Answers *layout_new_device(Layout *layout);

Answers *layout_device(const Layout *layout); /* the current one, or NULL */

/* Marks the report incomplete where it holds less than the dump declares. */
void layout_finish(Layout *layout);

#endif
