/* A report, its drivers and its facts. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "model/report.h"

const char *const driver_status_names[DRIVER_STATUS_COUNT] = {
    [DRIVER_OK] = "ok",
    [DRIVER_NO_PLATFORMS] = "no_platforms",
    [DRIVER_LOAD_FAILED] = "load_failed",
    [DRIVER_CRASHED] = "crashed",
    [DRIVER_TIMED_OUT] = "timed_out",
    [DRIVER_DUPLICATE] = "duplicate",
    [DRIVER_IGNORED] = "ignored",
};

const char *const source_names[SOURCE_COUNT] = {
    [SOURCE_LIVE] = "live",
    [SOURCE_CLINFO_JSON] = "clinfo-json",
    [SOURCE_CLINFO_RAW] = "clinfo-raw",
    [SOURCE_CLINFO_TEXT] = "clinfo-text",
    [SOURCE_AMD_CLINFO] = "amd-clinfo",
};

const char *const access_names[ACCESS_COUNT] = {
    [ACCESS_OK] = "ok",
    [ACCESS_DENIED] = "denied",
    [ACCESS_FORBIDDEN] = "forbidden",
    [ACCESS_MISSING] = "missing",
};

Report *report_new(Arena *arena, Source source)
{
    Report *report = ARENA_NEW(arena, Report);
    report->schema_version = FORMAT_VERSION;
    report->generator = PACKAGE_STRING;
    report->source = source;
    report->host = node_new(arena, NODE_MAP);
    report->loader = node_new(arena, NODE_MAP);
    return report;
}

uint64_t report_format_minor(const Report *report)
{
    DottedNumber version;
    dotted_find(report->schema_version, &version);
    return version.parts[1];
}

const char *report_host_name(const Report *report)
{
    return node_string(node_get(report->host, "name"));
}

void report_set_host_name(Report *report, const char *name)
{
    Node *host = node_new(report->host->arena, NODE_MAP);
    node_add_string(host, "name", name);
    FOR_EACH_CHILD (fact, report->host)
        if (!str_equal(fact->key, "name"))
            node_add_copy(host, fact->key, fact);
    report->host = host;
}

void report_set_labels(Report *report, const Node *labels)
{
    Node *host = node_new(report->host->arena, NODE_MAP);
    /* They go where a collection puts them. */
    const Node *environment = node_get(report->host, "environment");
    FOR_EACH_CHILD (fact, report->host)
        if (fact != environment && !str_equal(fact->key, "labels"))
            node_add_copy(host, fact->key, fact);
    node_add_copy(host, "labels", labels);
    if (environment)
        node_add_copy(host, environment->key, environment);
    report->host = host;
}

size_t report_device_count(const Report *report)
{
    size_t count = 0;
    FOR_EACH (const Platform, platform, report->platforms)
        count += platform->devices.count;
    return count;
}

const Driver *report_find_driver(const Report *report, const char *library)
{
    FOR_EACH (const Driver, driver, report->drivers)
        if (driver->status != DRIVER_IGNORED && str_equal(driver->library, library))
            return driver;
    return NULL;
}

bool report_is_incomplete(const Report *report)
{
    FOR_EACH (const Driver, driver, report->drivers)
        if (driver_aborted(driver))
            return true;
    return report->incomplete.count > 0;
}

bool report_has_answer(const Report *report, PropertyId id)
{
    FOR_EACH (const Platform, platform, report->platforms)
        FOR_EACH (const Device, device, platform->devices)
            if (device->answers.of[id])
                return true;
    return false;
}

bool driver_is_combined(const Driver *driver)
{
    return str_equal(driver->origin, ORIGIN_TOGETHER) || str_equal(driver->origin, ORIGIN_SYSTEM);
}

const char *report_only_driver(const Report *report)
{
    return node_string(node_get(report->loader, "only_driver"));
}

const char *report_vendors_folder(const Report *report)
{
    return node_string(node_get(report->loader, "vendors"));
}

bool report_lists_drivers(const Report *report)
{
    return report->source == SOURCE_LIVE && !report_only_driver(report) &&
           !(report->drivers.count && driver_is_combined(report->drivers.items));
}

bool driver_aborted(const Driver *driver)
{
    return driver->status == DRIVER_CRASHED || driver->status == DRIVER_TIMED_OUT;
}

bool driver_aborted_in_probe(const Driver *driver)
{
    return driver_aborted(driver) && driver->during;
}

bool driver_failed(const Driver *driver)
{
    return driver_aborted(driver) || driver->status == DRIVER_LOAD_FAILED;
}

bool driver_is_unusable(const Driver *driver)
{
    return driver_failed(driver) || driver->status == DRIVER_IGNORED;
}

bool driver_is_unusable_before_probes(const Driver *driver)
{
    return driver_is_unusable(driver) && !driver_aborted_in_probe(driver);
}

const char *driver_describe(Arena *arena, const Driver *driver)
{
    static const char *const phrases[DRIVER_STATUS_COUNT] = {
        [DRIVER_OK] = "loaded",
        [DRIVER_NO_PLATFORMS] = "has no platform",
        [DRIVER_LOAD_FAILED] = "failed to load",
        [DRIVER_CRASHED] = "crashed",
        [DRIVER_TIMED_OUT] = "timed out",
        [DRIVER_DUPLICATE] = "is registered twice",
        [DRIVER_IGNORED] = "is ignored",
    };
    const char *name = *driver->library ? driver->library : str_or(driver->origin, "a driver");
    return arena_printf(arena, "%s %s%s%s", name, phrases[driver->status],
                        driver->detail ? ": " : "", str_or(driver->detail, ""));
}

uint64_t driver_family(const char *library)
{
    const char *name = str_basename(library);
    const char *suffix = strstr(name, ".so");
    return hash_bytes(0, name, suffix ? (size_t)(suffix - name) : strlen(name));
}

const Fact host_facts[] = {
    {"name", FACT_TEXT, false, .meaning = "The host name."},
    {"machine_id", FACT_TEXT, false,
     .meaning = "The contents of /etc/machine-id, with --machine-id."},
    {"machine_key", FACT_TEXT, false,
     .meaning = "A one-way digest of the machine id that is particular to clreport."},
    {"product", FACT_TEXT, false, .meaning = "What the firmware calls the machine."},
    {"os", FACT_TEXT, true, .meaning = "The distribution and its release.", .holds_version = true},
    {"kernel", FACT_TEXT, true, .meaning = "The kernel release.", .holds_version = true},
    {"arch", FACT_TEXT, true, .meaning = "The processor architecture."},
    {"cpus", FACT_COUNT, true, .meaning = "Processors that the process may run on."},
    {"memory", FACT_BYTES, true, .meaning = "Installed memory, as the kernel counts it."},
    {"limits", FACT_BYTES_BY_NAME, true,
     .meaning = "Memory limits in force: address_space, data, cgroup."},
    {"modules", FACT_TEXT_BY_NAME, true, .meaning = "Versions of the loaded GPU kernel modules.",
     .holds_version = true},
    {"module_parameters", FACT_TEXT_BY_NAME, true,
     .meaning = "Parameters of those modules that set a limit, such as ttm.pages_limit."},
    {"libraries", FACT_TEXT_BY_NAME, false,
     .meaning = "The usual OpenCL libraries of its cards that are installed but not registered, "
                "each with its real file."},
    {"labels", FACT_TEXT_BY_NAME, false, .meaning = "What was given with --label."},
    {"environment", FACT_TEXT_BY_NAME, true,
     .meaning = "The variables that loaders and drivers read. A value that could hold a secret is "
                "a digest."},
    {0},
};

const Fact loader_facts[] = {
    {"name", FACT_TEXT, true, .meaning = "What the loader calls itself.", .query = 3,
     "CL_ICDL_NAME", "ICD loader Name"},
    {"vendor", FACT_TEXT, false, .meaning = "Who made the loader.", .query = 4, "CL_ICDL_VENDOR",
     "ICD loader Vendor"},
    {"version", FACT_TEXT, true, .meaning = "The loader's own version.", .query = 2,
     "CL_ICDL_VERSION", "ICD loader Version"},
    {"opencl_version", FACT_TEXT, false,
     .meaning = "The newest OpenCL that the loader can dispatch.", .query = 1,
     "CL_ICDL_OCL_VERSION", "ICD loader Profile"},
    {"error", FACT_TEXT, true, .meaning = "Why no loader could be opened.",
     .query = NO_LOADER_QUERY},
    {"vendors", FACT_TEXT, false, .meaning = "Where it looks for drivers.",
     .query = NO_LOADER_QUERY},
    {"only_driver", FACT_TEXT, false,
     .meaning = "The library that --driver chose. No other was asked.", .query = NO_LOADER_QUERY},
    {"layers", FACT_TEXT, true, .meaning = "The libraries that are set up as layers.",
     .query = NO_LOADER_QUERY},
    {0},
};

const Fact *loader_fact_by_query(uint32_t query)
{
    for (const Fact *fact = loader_facts; fact->key; fact++)
        if (fact->query == query)
            return fact;
    return NULL;
}

const Fact *loader_fact_by_opencl_name(const char *name)
{
    for (const Fact *fact = loader_facts; fact->key; fact++)
        if (str_equal_nocase(fact->opencl_name, name))
            return fact;
    return NULL;
}

bool loader_is_ocl_icd(const Node *facts)
{
    return str_starts(str_or(node_string(node_get(facts, "vendor")), ""), "OCL Icd");
}

/* ocl-icd sorts platforms by their number of GPUs, then of CPUs, then of all devices. */
static uint64_t ocl_icd_rank(const Platform *platform)
{
    enum { BASE = MAX_DEVICES + 1 };
    uint64_t gpus = 0, cpus = 0;
    FOR_EACH (const Device, device, platform->devices) {
        uint64_t type = answers_number(&device->answers, DEVICE_type, 0);
        gpus += (type & DEVICE_TYPE_GPU_BIT) != 0;
        cpus += (type & DEVICE_TYPE_CPU_BIT) != 0;
    }
    return (gpus * BASE + cpus) * BASE + platform->devices.count;
}

static int compare_platforms(const void *left, const void *right)
{
    uint64_t left_rank = ocl_icd_rank(left), right_rank = ocl_icd_rank(right);
    return ORDER_OF(right_rank, left_rank);
}

void report_order_platforms(Report *report)
{
    const Node *sorting = node_get(node_get(report->host, "environment"), "OCL_ICD_PLATFORM_SORT");
    if (report->source == SOURCE_LIVE && loader_is_ocl_icd(report->loader) &&
        !str_equal(node_string(sorting), "none"))
        VECTOR_SORT(report->platforms, compare_platforms);
}

/* The speed probe is skipped when the GPU happens to be busy, so only its failure is kept. */
static bool varies_between_runs(const Answers *answers, const Property *property)
{
    return answers_is_volatile(answers, property) || property->judgement == JUDGE_MEASURED ||
           (property_id(property) == DEEP_probe_speed &&
            answers_number(answers, DEEP_probe_speed, PROBE_SKIPPED) != PROBE_FAILED);
}

/* Build logs name temporary files. */
static const Value *without_logs(Arena *arena, const Property *property, Value value)
{
    value.log = NULL;
    if (value.builds) {
        Builds *builds = builds_copy(arena, value.builds);
        FOR_EACH (Build, build, *builds)
            build->log = NULL;
        value.builds = builds;
    }
    return value_finish(arena, property, value);
}

static void make_reproducible(Arena *arena, Answers *answers)
{
    FOR_EACH_PROPERTY (property) {
        PropertyId id = property_id(property);
        const Value *value = answers_value(answers, id);
        if (varies_between_runs(answers, property))
            answers->of[id] = NULL;
        else if (value && (value->log || value->builds))
            answers->of[id] = without_logs(arena, property, *value);
    }
}

/* Lines of a log have times and process ids. */
static void leave_out_logs(Arena *arena, Evidence *evidence)
{
    size_t count = evidence->count;
    VECTOR_CLONE(arena, *evidence);
    VECTOR_FILTER(const Observation, each, *evidence,
                  each->kind != EVIDENCE_KERNEL_LOG && each->kind != EVIDENCE_DRIVER_LOG);
    if (evidence->count < count)
        *VECTOR_PUSH(arena, *evidence) = (Observation){EVIDENCE_NOT_READ, "", "the logs",
                                                       .text = "--reproducible leaves them out"};
}

const Report *reproducible_copy(Arena *arena, const Report *original)
{
    Report *report = arena_copy(arena, original, sizeof *original);
    VECTOR_CLONE(arena, report->drivers);
    VECTOR_CLONE(arena, report->cards);
    VECTOR_CLONE(arena, report->platforms);
    report->collected_at = NULL;
    leave_out_logs(arena, &report->evidence);
    /* Drivers print times, process ids and addresses. */
    report->messages = report->together.messages = (Strings){0};
    FOR_EACH (Driver, driver, report->drivers)
        driver->messages = (Strings){0};
    FOR_EACH (Card, card, report->cards)
        make_reproducible(arena, &card->answers);
    FOR_EACH (Platform, platform, report->platforms) {
        VECTOR_CLONE(arena, platform->devices);
        make_reproducible(arena, &platform->answers);
        FOR_EACH (Device, device, platform->devices)
            make_reproducible(arena, &device->answers);
    }
    return report;
}
