#include "model/report.h"

#include <string.h>

#include "base/hash.h"
#include "base/str.h"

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

void report_drop_answers(Report *report, bool (*chosen)(const Property *))
{
    FOR_EACH_PROPERTY (property) {
        if (!chosen(property))
            continue;
        FOR_EACH (Card, card, report->cards)
            card->answers.of[property_id(property)] = NULL;
        FOR_EACH (Platform, platform, report->platforms) {
            platform->answers.of[property_id(property)] = NULL;
            FOR_EACH (Device, device, platform->devices)
                device->answers.of[property_id(property)] = NULL;
        }
    }
}

static void edit_texts(Arena *arena, Answers *answers, ValueEditor edit)
{
    FOR_EACH_PROPERTY (property) {
        const Value *value = answers_value(answers, property_id(property));
        if (!value || (!value->text && !value->log && !value->builds))
            continue;
        Value draft = *value;
        edit(arena, &draft);
        answers->of[property_id(property)] = value_finish(arena, property, draft);
    }
}

void report_edit_texts(Arena *arena, Report *report, ValueEditor edit)
{
    FOR_EACH (Platform, platform, report->platforms) {
        edit_texts(arena, &platform->answers, edit);
        FOR_EACH (Device, device, platform->devices)
            edit_texts(arena, &device->answers, edit);
    }
}

bool driver_is_combined(const Driver *driver)
{
    return str_equal(driver->origin, ORIGIN_TOGETHER) || str_equal(driver->origin, ORIGIN_SYSTEM);
}

bool report_lists_drivers(const Report *report)
{
    return report->source == SOURCE_LIVE &&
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
