#include "collect/skipped_drivers.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/str.h"

static bool has_namesake(const Report *report, const Driver *driver)
{
    FOR_EACH (const Driver, other, report->drivers)
        if (other != driver && other->status == DRIVER_OK &&
            str_equal(str_basename(other->library), str_basename(driver->library)))
            return true;
    return false;
}

/* Why the loader might skip a working driver, or NULL. */
static const char *doubt_about(const Report *report, const Driver *driver)
{
    const char *folder = getenv("OCL_ICD_VENDORS");
    if (driver->status != DRIVER_OK)
        return NULL;
    if (folder && !str_ends(folder, "/") && str_ends(driver->origin, ".icd"))
        return has_namesake(report, driver) ? "this loader needs a final slash in OCL_ICD_VENDORS, "
                                              "or skips a second library of one name"
                                            : "this loader needs a final slash in OCL_ICD_VENDORS";
    return has_namesake(report, driver) ? "this loader skips a second library of one name" : NULL;
}

bool some_driver_may_be_skipped(const Report *report)
{
    FOR_EACH (const Driver, driver, report->drivers)
        if (doubt_about(report, driver))
            return true;
    return false;
}

static size_t *count_of(Arena *arena, Map *counts, const Platform *platform)
{
    uint64_t key = answers_core_hash(&platform->answers, property_is_comparable);
    return map_get_or_add(arena, counts, key, sizeof(size_t));
}

/* Takes the driver's platforms from those on offer, and returns whether any was there. */
static bool claim_platforms(Arena *arena, const Report *report, const Driver *driver, Map *offered)
{
    bool has_any = false;
    FOR_EACH (const Platform, platform, report->platforms) {
        size_t *left = count_of(arena, offered, platform);
        if (platform->driver == driver->library && *left) {
            --*left;
            has_any = true;
        }
    }
    return has_any;
}

static void ignore(Report *report, Driver *driver, const char *reason)
{
    size_t kept = 0;
    FOR_EACH (const Platform, platform, report->platforms)
        if (platform->driver != driver->library)
            report->platforms.items[kept++] = *platform;
    report->platforms.count = kept;
    driver->status = DRIVER_IGNORED;
    driver->detail = reason;
}

void drop_skipped_drivers(Arena *arena, Report *report, const Transcript *together)
{
    Map offered = {0};
    FOR_EACH (const Platform, platform, together->platforms)
        ++*count_of(arena, &offered, platform);
    FOR_EACH (Driver, driver, report->drivers) {
        const char *doubt = doubt_about(report, driver);
        if (!claim_platforms(arena, report, driver, &offered) && doubt)
            ignore(report, driver, doubt);
    }
}
