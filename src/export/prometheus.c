/* Gauges in the text format, for node_exporter's textfile collector. What is unknown has no
 * series, so that it is never mistaken for zero. */
#include "export/export.h"

#include <inttypes.h>

#include "base/str.h"
#include "base/utf8.h"
#include "os/clock.h"

typedef struct {
    const char *name, *help;
    const char *column; /* of device_columns; NULL for those written by hand below */
    const char *exponent;
} Family;

enum { COMPLETE, COLLECTED, DEVICES, DRIVER_UP, DEVICE_INFO, PROBE_PASSES };

static const Family families[] = {
    [COMPLETE] = {"report_complete", "0 if a driver crashed or timed out, or the dump was cut.",
                  NULL, NULL},
    [COLLECTED] = {"collected_timestamp_seconds", "When the report was collected.", NULL, NULL},
    [DEVICES] = {"devices", "OpenCL devices on the host.", NULL, NULL},
    [DRIVER_UP] = {"driver_up", "0 if the driver failed to load, crashed or timed out.", NULL,
                   NULL},
    [DEVICE_INFO] = {"device_info", "What the device is, in labels.", NULL, NULL},
    [PROBE_PASSES] = {"device_probe_passed", "Whether a probe of --deep passed.", NULL, NULL},
    {"device_available", "Whether the device can take work.", "available", ""},
    {"device_compute_units", "Compute units.", "max_compute_units", ""},
    {"device_max_clock_hertz", "The highest clock.", "max_clock_frequency", "e6"},
    {"device_global_memory_bytes", "Global memory.", "global_mem_size", ""},
    {"device_max_allocation_bytes", "The largest single buffer.", "max_mem_alloc_size", ""},
    {"device_local_memory_bytes", "Local memory of a work group.", "local_mem_size", ""},
    {"device_max_work_group_size", "Work items in a group, at most.", "max_work_group_size", ""},
    {"device_image_support", "Whether the device has images.", "image_support", ""},
    {"device_fp64_support", "Whether the device has cl_khr_fp64.", "fp64", ""},
    {"device_fp16_support", "Whether the device has cl_khr_fp16.", "fp16", ""},
};

/* The series of one family must stand together, so each has a buffer until all hosts are done. */
typedef struct {
    Text series[COUNT_OF(families)];
    Arena scratch;
} Metrics;

static void add_label(Text *out, const char *separator, const char *name, const char *value)
{
    text_printf(out, "%s%s=\"", separator, name);
    while (*value) {
        uint32_t c = utf8_next(&value);
        if (c == '"' || c == '\\' || c == '\n')
            text_printf(out, "\\%c", c == '\n' ? 'n' : (char)c);
        else if (utf8_is_invisible(c))
            text_printf(out, "\\\\u%04x", c);
        else
            utf8_add(out, c);
    }
    text_add_char(out, '"');
}

static Text *begin(Metrics *metrics, size_t family, const char *host)
{
    Text *out = &metrics->series[family];
    text_printf(out, "clreport_%s", families[family].name);
    add_label(out, "{", "host", host);
    return out;
}

static void end(Text *out, uint64_t number, const char *exponent)
{
    text_printf(out, "} %" PRIu64 "%s\n", number, exponent);
}

static Text *begin_device(Metrics *metrics, size_t family, const CellSource *source)
{
    Text *out = begin(metrics, family, source->snapshot->host);
    text_printf(out, ",device=\"%td\"", source->device - source->snapshot->devices.items);
    return out;
}

static void add_device(Metrics *metrics, const CellSource *source)
{
    static const char *const labels[] = {"name",     "vendor",         "type",
                                         "platform", "driver_version", "version",
                                         "uuid",     "pci_address",    "fingerprint"};
    Text *info = begin_device(metrics, DEVICE_INFO, source);
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        add_label(info, ",", labels[i], str_or(device_cell(labels[i], source).text, ""));
    end(info, 1, "");
    for (size_t family = 0; family < COUNT_OF(families); family++) {
        Cell cell =
            families[family].column ? device_cell(families[family].column, source) : (Cell){0};
        if (cell.is_known)
            end(begin_device(metrics, family, source), cell.number, families[family].exponent);
    }
    FOR_EACH_PROPERTY (property) {
        uint64_t status =
            answers_number(&source->device->device->answers, property_id(property), PROBE_SKIPPED);
        if (property->type != TYPE_PROBE || status == PROBE_SKIPPED)
            continue;
        Text *probe = begin_device(metrics, PROBE_PASSES, source);
        add_label(probe, ",", "probe", property->key);
        end(probe, status == PROBE_PASSED, "");
    }
}

static void add_host(Metrics *metrics, const Host *host)
{
    const Report *report = host_unpack(&metrics->scratch, host);
    Snapshot snapshot = snapshot_of(&metrics->scratch, host->name, report);
    int64_t seconds;
    end(begin(metrics, COMPLETE, host->name), !report_is_incomplete(report), "");
    if (report->collected_at && timestamp_parse(report->collected_at, &seconds) && seconds >= 0)
        end(begin(metrics, COLLECTED, host->name), (uint64_t)seconds, "");
    end(begin(metrics, DEVICES, host->name), snapshot.devices.count, "");
    FOR_EACH (const Driver, driver, report->drivers) {
        Text *out = begin(metrics, DRIVER_UP, host->name);
        text_printf(out, ",driver=\"%td\"", driver - report->drivers.items);
        add_label(out, ",", "library", driver->library);
        add_label(out, ",", "status", driver_status_names[driver->status]);
        end(out, !driver_failed(driver), "");
    }
    FOR_EACH (const Listing, listing, snapshot.devices)
        add_device(metrics, &(CellSource){&metrics->scratch, &snapshot, listing});
    arena_reset(&metrics->scratch);
}

static bool write_metrics(Export *run, Error *error)
{
    (void)error;
    Text *out = &run->out;
    const HostStore *store = &run->latest;
    Metrics metrics = {0};

    for (size_t i = 0; i < store->hosts.count; i++)
        add_host(&metrics, store->hosts.items[i]);
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (metrics.series[i].length)
            text_printf(out, "# HELP clreport_%s %s\n# TYPE clreport_%s gauge\n", families[i].name,
                        families[i].help, families[i].name);
        text_add_bytes(out, metrics.series[i].data, metrics.series[i].length);
        text_free(&metrics.series[i]);
    }
    arena_free(&metrics.scratch);
    return true;
}

const Exporter prometheus_exporter = {.add = export_keep_latest, .end = write_metrics};
