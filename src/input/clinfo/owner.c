#include "input/clinfo/owner.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/str.h"
#include "model/identity.h"

void layout_init(Layout *layout, Dump *dump)
{
    *layout =
        (Layout){.dump = dump, .device_counts = ARENA_ARRAY(dump->arena, uint64_t, MAX_PLATFORMS)};
}

static Platform *last_platform(const Layout *layout)
{
    Report *report = layout->dump->report;
    return report->platforms.count ? &report->platforms.items[report->platforms.count - 1] : NULL;
}

Answers *layout_platform_for(Layout *layout, PropertyId id)
{
    Platform *platform = last_platform(layout);
    if (!platform || layout->in_devices || platform->answers.of[id])
        platform = dump_add_platform(layout->dump);
    layout->in_devices = layout->has_device = false;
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
static bool follow_heading(Layout *layout)
{
    Report *report = layout->dump->report;
    const Platform *heading = last_platform(layout);
    if (!heading || !is_only_a_name(heading))
        return false;
    for (size_t i = layout->platforms_listed; i + 1 < report->platforms.count; i++) {
        if (str_equal(platform_name(&report->platforms.items[i]), platform_name(heading))) {
            report->platforms.count--;
            layout->platform = i;
            return true;
        }
    }
    return false;
}

bool layout_begin_devices(Layout *layout)
{
    Report *report = layout->dump->report;
    if (layout->in_devices || !follow_heading(layout)) {
        /* With no heading, the devices are of the one platform left, or else of one not known. */
        const Platform *last = last_platform(layout);
        bool takes_last =
            last && !layout->in_devices &&
            (is_only_a_name(last) || layout->platforms_listed + 1 == report->platforms.count);
        if (!takes_last && !dump_add_platform(layout->dump))
            return false;
        layout->platform = report->platforms.count - 1;
    }
    layout->platforms_listed = layout->platform + 1;
    layout->in_devices = true;
    layout->has_device = false;
    return true;
}

Answers *layout_new_device(Layout *layout)
{
    if (!layout->in_devices && !layout_begin_devices(layout))
        return NULL;
    layout->has_device =
        dump_add_device(layout->dump, &layout->dump->report->platforms.items[layout->platform]) !=
        NULL;
    return layout_device(layout);
}

Answers *layout_device(const Layout *layout)
{
    if (!layout->has_device)
        return NULL;
    Platform *platform = &layout->dump->report->platforms.items[layout->platform];
    return &platform->devices.items[platform->devices.count - 1].answers;
}

void layout_finish(Layout *layout)
{
    Dump *dump = layout->dump;
    if (!layout->in_devices)
        follow_heading(layout);
    size_t found = dump->report->platforms.count;
    if (!layout->has_platform_count) {
        dump_mark_incomplete(dump,
                             "the dump lacks its first line, so it was filtered or is an excerpt");
        return;
    }
    if (layout->platform_count != found)
        dump_mark_incomplete(dump, "the dump declares %" PRIu64 " platforms and describes %zu",
                             layout->platform_count, found);
    for (size_t i = 0; i < found; i++) {
        const Platform *platform = &dump->report->platforms.items[i];
        uint64_t declared = layout->device_counts[i];
        if (declared == 0)
            dump_mark_incomplete(dump, "the dump does not say how many devices %s has",
                                 platform_name(platform));
        else if (declared - 1 != platform->devices.count)
            dump_mark_incomplete(dump, "%s declares %" PRIu64 " device%s and lists %zu",
                                 platform_name(platform), declared - 1, str_plural(declared - 1),
                                 platform->devices.count);
    }
}
