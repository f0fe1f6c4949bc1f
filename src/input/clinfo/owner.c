#include "input/clinfo/owner.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/str.h"
#include "model/identity.h"

void owner_init(Owner *owner, Dump *dump)
{
    *owner =
        (Owner){.dump = dump, .device_counts = ARENA_ARRAY(dump->arena, uint64_t, MAX_PLATFORMS)};
}

static Platform *last_platform(const Owner *owner)
{
    Report *report = owner->dump->report;
    return report->platforms.count ? &report->platforms.items[report->platforms.count - 1] : NULL;
}

Answers *owner_platform_for(Owner *owner, PropertyId id)
{
    Platform *platform = last_platform(owner);
    if (!platform || owner->in_devices || platform->answers.of[id])
        platform = dump_add_platform(owner->dump);
    owner->in_devices = owner->has_device = false;
    return platform ? &platform->answers : NULL;
}

static bool is_only_a_name(const Platform *platform)
{
    for (size_t id = 0; id < PROPERTY_COUNT; id++)
        if ((platform->answers.of[id] != NULL) != (id == PLATFORM_name))
            return false;
    return platform->devices.count == 0;
}

/* If the last platform is just a heading for an earlier one, goes there and removes it. */
static bool follow_heading(Owner *owner)
{
    Report *report = owner->dump->report;
    const Platform *heading = last_platform(owner);
    if (!heading || !is_only_a_name(heading))
        return false;
    for (size_t i = owner->platforms_listed; i + 1 < report->platforms.count; i++) {
        if (str_equal(platform_name(&report->platforms.items[i]), platform_name(heading))) {
            report->platforms.count--;
            owner->platform = i;
            return true;
        }
    }
    return false;
}

bool owner_begin_devices(Owner *owner)
{
    Report *report = owner->dump->report;
    if (owner->in_devices || !follow_heading(owner)) {
        /* With no heading, the devices are of the one platform left, or else of one not known. */
        const Platform *last = last_platform(owner);
        bool takes_last =
            last && !owner->in_devices &&
            (is_only_a_name(last) || owner->platforms_listed + 1 == report->platforms.count);
        if (!takes_last && !dump_add_platform(owner->dump))
            return false;
        owner->platform = report->platforms.count - 1;
    }
    owner->platforms_listed = owner->platform + 1;
    owner->in_devices = true;
    owner->has_device = false;
    return true;
}

Answers *owner_new_device(Owner *owner)
{
    if (!owner->in_devices && !owner_begin_devices(owner))
        return NULL;
    owner->has_device =
        dump_add_device(owner->dump, &owner->dump->report->platforms.items[owner->platform]) !=
        NULL;
    return owner_device(owner);
}

Answers *owner_device(const Owner *owner)
{
    if (!owner->has_device)
        return NULL;
    Platform *platform = &owner->dump->report->platforms.items[owner->platform];
    return &platform->devices.items[platform->devices.count - 1].answers;
}

void owner_finish(Owner *owner)
{
    Dump *dump = owner->dump;
    if (!owner->in_devices)
        follow_heading(owner);
    size_t found = dump->report->platforms.count;
    if (!owner->has_platform_count) {
        dump_mark_incomplete(dump,
                             "the dump lacks its first line, so it was filtered or is an excerpt");
        return;
    }
    if (owner->platform_count != found)
        dump_mark_incomplete(dump, "the dump declares %" PRIu64 " platforms and describes %zu",
                             owner->platform_count, found);
    for (size_t i = 0; i < found; i++) {
        const Platform *platform = &dump->report->platforms.items[i];
        uint64_t declared = owner->device_counts[i];
        if (declared == 0)
            dump_mark_incomplete(dump, "the dump does not say how many devices %s has",
                                 platform_name(platform));
        else if (declared - 1 != platform->devices.count)
            dump_mark_incomplete(dump, "%s declares %" PRIu64 " device%s and lists %zu",
                                 platform_name(platform), declared - 1, str_plural(declared - 1),
                                 platform->devices.count);
    }
}
