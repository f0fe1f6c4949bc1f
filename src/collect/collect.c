/* Collects a report: starts the helper processes, and assembles what they send. */
#include <errno.h>
#include <string.h>

#include "base/str.h"
#include "collect/internal.h"
#include "model/device.h"
#include "model/privacy.h"
#include "os/file.h"

/* Tries whether the drivers that work alone also survive in one process, as applications load them.
 */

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

/* Fills `together` if two or more drivers work. It fails only as `supervise` does. */
static bool together_try(Arena *arena, Report *report, uint32_t timeout_ms, Strings *notices,
                         Error *error)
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

typedef struct {
    Arena *arena;
    const CollectOptions *options;
    Report *report;
    Loader loader;
    Registrations registrations;
    bool knows_registrations;
    Child standby; /* the first driver's worker, which starts while the scout is out */
    Helper bus;
    bool has_begun_on_machine;
    Strings *notices;
    Error *error;
} Collection;

/* It waits until the drivers are loading, which takes them long enough to hide it. */
static void begin_on_machine(Collection *collection)
{
    const CollectOptions *options = collection->options;
    if (collection->has_begun_on_machine)
        return;
    collection->has_begun_on_machine = true;
    if (os_family.has_sysfs)
        collection->bus = errand_start(BUS_READER_ROLE, options->sysroot);
    host_facts_gather(collection->report->host, options->sysroot, options->labels);
}

static bool run(Collection *collection, Job *jobs, size_t count)
{
    const CollectOptions *options = collection->options;
    bool is_scout = count && jobs->assignment.selection == SELECT_NONE;
    for (size_t i = 0; i < count; i++)
        jobs[i].assignment.task = options->deep ? TASK_PROBE : TASK_ASK;
    Supervisor *supervisor =
        supervise_begin(collection->arena, jobs, count, options->timeout_ms, &collection->standby);
    if (is_scout)
        child_start(&collection->standby, WORKER_ROLE);
    else
        begin_on_machine(collection);
    bool has_run = supervise_finish(supervisor, collection->error);
    for (size_t i = 0; has_run && i < count; i++)
        has_run = visit_devices(collection->arena, options, &jobs[i], collection->notices,
                                collection->error);
    return has_run;
}

static void relay_chatter(Collection *collection, const Job *job, const char *library)
{
    Arena *arena = collection->arena;
    Strings lines = str_split(arena, job->chatter, "\n");
    for (size_t i = 0; i < lines.count; i++)
        strings_add(arena, collection->notices,
                    arena_printf(arena, "%s says: %s", library, lines.items[i]));
}

static void add_platforms(Collection *collection, const Job *job, const char *library)
{
    FOR_EACH (Platform, platform, job->transcript.platforms) {
        platform->driver = library;
        *VECTOR_PUSH(collection->arena, collection->report->platforms) = *platform;
    }
}

static Driver *add_driver(Collection *collection, Driver driver, const Job *job)
{
    if (job) {
        driver.status = job->transcript.status;
        driver.detail = job->transcript.detail;
        driver.during = job->transcript.during;
        driver.path = job->transcript.library_path;
        driver.messages = messages_of(collection->arena, job);
        relay_chatter(collection, job, driver.library);
    }
    Driver *added = VECTOR_PUSH(collection->arena, collection->report->drivers);
    *added = driver;
    return added;
}

/* Where drivers share a process, nothing tells whose a platform is, so the loader stands in. */
static void add_as_one_driver(Collection *collection, const Job *job, const char *origin)
{
    Driver *driver =
        add_driver(collection, (Driver){.library = os_family.loader, .origin = origin}, job);
    if (driver->status == DRIVER_OK && job->transcript.platforms.count == 0)
        driver->status = DRIVER_NO_PLATFORMS;
    add_platforms(collection, job, driver->library);
}

static bool collect_together(Collection *collection)
{
    Job job = {.assignment = {.selection = SELECT_ALL}};
    if (!run(collection, &job, 1))
        return false;
    add_as_one_driver(collection, &job, ORIGIN_TOGETHER);
    return true;
}

static void add_result(Collection *collection, const Registration *registration, const Job *job,
                       Map *first_origins)
{
    Driver *driver = add_driver(collection, registration->driver, job);
    if (!job)
        return;
    /* The loader loads and starts a driver in one call, so a worker can die before it names it. */
    if (!driver->path && driver_aborted(driver))
        driver->path = library_find(collection->arena, registration->library);
    const char *path = str_or(job->transcript.library_path, registration->library);
    const char **first =
        map_get_or_add(collection->arena, first_origins, text_key(path), sizeof *first);
    bool is_duplicate = *first && driver->status == DRIVER_OK;
    if (is_duplicate) {
        driver->status = DRIVER_DUPLICATE;
        driver->detail = arena_printf(collection->arena, "%s names the same library", *first);
    } else if (driver->status == DRIVER_OK) {
        *first = driver->origin;
    }
    /* ocl-icd does hand an application the platform twice. */
    if (!is_duplicate || collection->loader.kind == LOADER_OCL_ICD)
        add_platforms(collection, job, driver->library);
}

static bool leave_out_skipped(Collection *collection)
{
    if (!collection->loader.is_nameless || !some_driver_may_be_skipped(collection->report))
        return true;
    Job job = {.assignment = {.selection = SELECT_ALL}};
    if (!supervise(collection->arena, &job, 1, collection->options->timeout_ms, collection->error))
        return false;
    if (job.transcript.ended)
        drop_skipped_drivers(collection->arena, collection->report, &job.transcript);
    else
        strings_add(collection->arena, collection->notices,
                    arena_printf(
                        collection->arena,
                        "cannot tell whether the loader skips a driver; all in one process give %s",
                        job.transcript.detail));
    return true;
}

static bool collect_apart(Collection *collection, Registrations registrations)
{
    Job *jobs = ARENA_ARRAY(collection->arena, Job, registrations.count);
    size_t count = 0;
    FOR_EACH (const Registration, registration, registrations)
        if (registration->driver.status == DRIVER_OK)
            jobs[count++].assignment =
                (Assignment){.selection = SELECT_ONE, .library = registration->library};
    if (!run(collection, jobs, count))
        return false;
    Map first_origins = {0};
    FOR_EACH (const Registration, registration, registrations)
        add_result(collection, registration,
                   registration->driver.status == DRIVER_OK ? jobs++ : NULL, &first_origins);
    const CollectOptions *options = collection->options;
    return leave_out_skipped(collection) &&
           (!options->deep ||
            together_try(collection->arena, collection->report, options->timeout_ms,
                         collection->notices, collection->error));
}

static bool collect_through_system(Collection *collection)
{
    Job job = {.assignment = {.selection = SELECT_ALL}};
    if (!run(collection, &job, 1))
        return false;
    collection->report->loader = job.transcript.loader;
    if (!node_get(job.transcript.loader, "error"))
        add_as_one_driver(collection, &job, ORIGIN_SYSTEM);
    return true;
}

/* A scout with every driver hidden learns which loader this is. If it sees a platform all the
 * same, the library is itself a driver, and the scout's findings are the report. */
static bool collect_drivers(Collection *collection)
{
    Job scout = {.assignment = {.selection = SELECT_NONE}};
    if (!run(collection, &scout, 1))
        return false;
    collection->report->loader = scout.transcript.loader;
    node_add_string(collection->report->loader, "layers", layers_describe(collection->arena));
    collection->loader =
        loader_identify(collection->arena, scout.transcript.loader, scout.transcript.library_path);
    if (scout.transcript.platforms.count || scout.transcript.status != DRIVER_OK) {
        add_as_one_driver(collection, &scout, ORIGIN_NO_ICD);
        return true;
    }
    if (node_get(scout.transcript.loader, "error"))
        return true;
    node_add_string(collection->report->loader, "vendors",
                    utf8_repair_string(collection->arena, discovery_source(&collection->loader)));
    collection->knows_registrations = discover_drivers(
        collection->arena, &collection->loader, &collection->registrations, collection->error);
    if (!collection->knows_registrations)
        return false;
    return collection->options->together ? collect_together(collection)
                                         : collect_apart(collection, collection->registrations);
}

Report *collect_report(Arena *arena, const CollectOptions *options, Strings *notices, Error *error)
{
    Collection collection = {.arena = arena,
                             .options = options,
                             .report = report_new(arena, SOURCE_LIVE),
                             .standby = NO_CHILD,
                             .bus = {.child = NO_CHILD},
                             .notices = notices,
                             .error = error};
    if (!library_can_be_opened()) {
        error_set(error, (Place){0},
                  "this clreport is linked statically, so it cannot load an OpenCL loader; collect "
                  "with one that is linked dynamically");
        return NULL;
    }
    bool has_drivers = os_family.has_icd_files ? collect_drivers(&collection)
                                               : collect_through_system(&collection);
    child_release(&collection.standby);
    begin_on_machine(&collection);
    Strings told = errand_finish(arena, &collection.bus);
    if (!has_drivers)
        return NULL;
    if (os_family.has_sysfs)
        cards_record(arena, collection.report, options->sysroot, told, notices);
    if (collection.knows_registrations)
        libraries_record(arena, collection.report, options->sysroot, collection.registrations);
    if (report_device_count(collection.report) > MAX_DEVICES) {
        error_set(error, (Place){0}, "the drivers list more devices than the limit of %d",
                  MAX_DEVICES);
        return NULL;
    }
    report_remove_passwords(arena, collection.report);
    report_link_cards(arena, collection.report);
    return collection.report;
}

static const struct {
    const char *argument;
    void (*run)(const Text *orders, int records);
} roles[] = {
    {WORKER_ROLE, worker_run},
    {BUS_READER_ROLE, bus_reader_run},
    {LIBRARY_FINDER_ROLE, library_finder_run},
};

bool role_play(const char *argument)
{
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        if (!str_equal(argument, roles[i].argument))
            continue;
        Text orders = {0};
        int records = child_enter(&orders);
        roles[i].run(&orders, records);
        text_free(&orders);
        return true;
    }
    return false;
}
