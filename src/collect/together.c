#include "collect/together.h"

#include <errno.h>
#include <string.h>

#include "collect/messages.h"
#include "os/scratch.h"

/* A driver that crashes alone would look like a clash, and ocl-icd takes a choice of drivers only
 * as a folder. */
static bool register_working(Arena *arena, const Report *report, const char *folder)
{
    FOR_EACH (const Driver, driver, report->drivers) {
        const char *path =
            arena_printf(arena, "%s%04td.icd", folder, driver - report->drivers.items);
        const char *line = arena_printf(arena, "%s\n", driver->library);
        if (driver->status == DRIVER_OK && !scratch_write(path, line, strlen(line)))
            return false;
    }
    return true;
}

static size_t count_passed(const Platform *platform)
{
    size_t count = 0;
    FOR_EACH (const Device, device, platform->devices)
        count += answers_number(&device->answers, DEEP_probe_kernel, PROBE_SKIPPED) == PROBE_PASSED;
    return count;
}

/* Drivers can also get in each other's way without a crash. */
static const char *describe_shortfall(Arena *arena, const Report *report, const Job *job)
{
    size_t alone = 0, together = 0;
    FOR_EACH (const Driver, driver, report->drivers)
        FOR_EACH (const Platform, platform, report->platforms)
            if (driver->status == DRIVER_OK && platform->driver == driver->library)
                alone += count_passed(platform);
    FOR_EACH (const Platform, platform, job->transcript.platforms)
        together += count_passed(platform);
    if (together >= alone)
        return NULL;
    return arena_printf(arena, "only %zu of the %zu devices that run a kernel alone do so together",
                        together, alone);
}

static void record(Arena *arena, Report *report, const Job *job, Strings *notices)
{
    bool has_clashed = driver_aborted(&(Driver){.status = job->transcript.status});
    Together *together = &report->together;
    *together = (Together){.was_tried = true,
                           .status = has_clashed ? job->transcript.status : DRIVER_OK,
                           .detail = has_clashed ? job->transcript.detail
                                                 : describe_shortfall(arena, report, job),
                           .messages = messages_of(arena, job)};
    if (together->detail)
        strings_add(arena, notices,
                    arena_printf(arena, "with all drivers in one process: %s", together->detail));
}

bool together_try(Arena *arena, Report *report, uint32_t timeout_ms, Strings *notices, Error *error)
{
    size_t working = 0, broken = 0;
    FOR_EACH (const Driver, driver, report->drivers) {
        working += driver->status == DRIVER_OK;
        broken += driver_aborted(driver);
    }
    if (working < 2)
        return true;
    const char *folder = broken ? scratch_make(arena) : NULL;
    Job job = {.assignment = {.selection = broken ? SELECT_FOLDER : SELECT_ALL,
                              .folder = folder,
                              .task = TASK_PROBE_FIRST}};
    bool is_ready = !broken || (folder && register_working(arena, report, folder));
    if (!is_ready)
        strings_add(arena, notices,
                    arena_printf(arena,
                                 "the drivers are not tried in one process: no folder for "
                                 "those that work can be written: %s",
                                 strerror(errno)));
    if (folder && is_ready)
        strings_add(arena, &job.scratch, folder);
    else if (folder)
        scratch_remove(arena, folder);
    bool has_run = is_ready && supervise(arena, &job, 1, timeout_ms, error);
    if (has_run)
        record(arena, report, &job, notices);
    return has_run || !is_ready;
}
