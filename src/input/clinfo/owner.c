/* Finds the platform or device that a line belongs to. A dump first describes each platform, and
 * then repeats each name as a heading above its devices. A filter may have removed any of that. */
#include <inttypes.h>

#include "base/str.h"
#include "input/clinfo/internal.h"
#include "model/device.h"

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
    owner->describes_platforms = true;
    return platform ? &platform->answers : NULL;
}

static bool is_only_a_name(const Platform *platform)
{
    for (size_t id = 0; id < PROPERTY_COUNT; id++)
        if ((platform->answers.of[id] != NULL) != (id == PLATFORM_name))
            return false;
    return platform->devices.count == 0;
}

/* A heading is first read as a new platform with only a name. If the last platform is such a
 * heading, this removes it and selects the platform that it names. */
static bool follow_heading(Owner *owner)
{
    Report *report = owner->dump->report;
    const Platform *heading = last_platform(owner);
    if (owner->lacks_headings || !heading || !is_only_a_name(heading))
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

static void enter_devices(Owner *owner)
{
    owner->platforms_listed = owner->platform + 1;
    owner->in_devices = true;
    owner->has_device = false;
}

bool owner_begin_devices(Owner *owner)
{
    Report *report = owner->dump->report;
    if (owner->in_devices || !follow_heading(owner)) {
        /* Without a heading, the devices belong to the only platform left, or else to an unnamed
         * one. */
        const Platform *last = last_platform(owner);
        bool uses_last =
            last && !owner->in_devices &&
            (is_only_a_name(last) || owner->platforms_listed + 1 == report->platforms.count);
        if (!uses_last && !dump_add_platform(owner->dump))
            return false;
        owner->platform = report->platforms.count - 1;
    }
    enter_devices(owner);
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

bool owner_record_failure(Owner *owner, FailedCall call)
{
    Dump *dump = owner->dump;
    Answers *device = owner_device(owner);
    bool asked_for_platforms = str_equal(call.function, "clGetPlatformIDs"),
         asked_for_devices = str_equal(call.function, "clGetDeviceIDs");
    if (owner->in_devices && (!device || device->of[DEVICE_extensions]))
        return false;
    if (asked_for_platforms && call.code == PLATFORM_NOT_FOUND && !last_platform(owner)) {
        owner->has_platform_count = true;
        return true;
    }
    if (asked_for_devices && call.code == DEVICE_NOT_FOUND && !owner->in_devices &&
        follow_heading(owner)) {
        enter_devices(owner);
        owner->device_counts[owner->platform] = 1;
        return true;
    }
    if (device && !device->of[DEEP_kernel_preferred_work_group_size_multiple])
        probe_record_call(dump->arena, device, call, NULL);
    dump_mark_incomplete(dump, "clinfo gave up when %s failed with %s (%" PRId32 ")", call.function,
                         error_code_name(dump->arena, call.code), call.code);
    owner->has_fatal_error = true;
    return true;
}

static void check_counts(const Owner *owner)
{
    Dump *dump = owner->dump;
    size_t found = dump->report->platforms.count;
    if (!owner->has_platform_count) {
        if (found || !owner->has_fatal_error)
            dump_mark_incomplete(dump, "the dump lacks its first line, so it was filtered, is an "
                                       "excerpt, or is of `clinfo -d` or `--prop`");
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

bool owner_finish(Owner *owner)
{
    const Report *report = owner->dump->report;
    if (!owner->in_devices)
        follow_heading(owner);
    if (owner->lacks_headings && owner->describes_platforms && report->platforms.count > 1 &&
        report_device_count(report))
        return FAIL(owner->dump->error,
                    "the dump does not say which platform each device is of: it is the output of "
                    "`clinfo --prop`, or was filtered; run clinfo without options");
    check_counts(owner);
    return true;
}
