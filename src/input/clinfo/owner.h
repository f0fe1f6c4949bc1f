/* Works out which platform or device a line belongs to. A dump first describes each platform,
 * then names each again above its devices; a filter may have removed any of that. */
#ifndef CLREPORT_INPUT_CLINFO_OWNER_H
#define CLREPORT_INPUT_CLINFO_OWNER_H

#include "input/clinfo/dump.h"
#include "input/clinfo/failed_call.h"

typedef struct {
    Dump *dump;
    size_t platform;         /* whose devices are being listed */
    size_t platforms_listed; /* those before this position have had their turn */
    bool in_devices;
    bool has_device;
    bool lacks_headings; /* so each name of a platform is another platform */
    bool describes_platforms, gave_up;
    bool has_platform_count;
    uint64_t platform_count;
    uint64_t *device_counts; /* as declared, plus one; 0 where not declared */
} Owner;

void owner_init(Owner *owner, Dump *dump);

/* Each returns NULL or false, with the error set, only past a limit. */
Answers *owner_platform_for(Owner *owner, PropertyId id);
bool owner_begin_devices(Owner *owner);
Answers *owner_new_device(Owner *owner);

Answers *owner_device(const Owner *owner); /* the current one, or NULL */

/* Takes in the error with which clinfo gave up. False if the dump has no place for that call, so
 * that it must be another program's. */
bool owner_take_failure(Owner *owner, FailedCall call);

/* Marks the report incomplete where it holds less than the dump declares. Fails if the devices
 * cannot be matched to the platforms. */
bool owner_finish(Owner *owner);

#endif
