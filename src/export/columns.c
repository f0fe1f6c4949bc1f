#include "export/columns.h"

#include "base/str.h"
#include "format/json.h"
#include "format/report_node.h"

static Cell text_cell(const char *text)
{
    return (Cell){.is_known = text != NULL, .text = text};
}

static Cell number_cell(uint64_t number)
{
    return (Cell){.is_known = true, .number = number};
}

/* Most getters have no use for their column. */
#define GETTER(name)                                                                               \
    static Cell name(const CellSource *source, const Column *column __attribute__((unused)))

GETTER(host_name)
{
    return text_cell(source->snapshot->host);
}

GETTER(collected_at)
{
    return text_cell(source->snapshot->report->collected_at);
}

GETTER(report_source)
{
    return text_cell(source_names[source->snapshot->report->source]);
}

GETTER(host_fact)
{
    return text_cell(node_string(node_get(source->snapshot->report->host, column->name)));
}

GETTER(labels)
{
    const Node *map = node_get(source->snapshot->report->host, "labels");
    Text json = {0};
    json_write_inline(&json, map ? map : &(Node){.kind = NODE_MAP});
    return text_cell(text_finish(&json, source->arena));
}

GETTER(is_complete)
{
    return number_cell(!report_is_incomplete(source->snapshot->report));
}

GETTER(failed_drivers)
{
    size_t count = 0;
    FOR_EACH (const Driver, driver, source->snapshot->report->drivers)
        count += driver_failed(driver);
    return number_cell(count);
}

GETTER(device_count)
{
    return number_cell(source->snapshot->devices.count);
}

GETTER(device_index)
{
    return number_cell((uint64_t)(source->device - source->snapshot->devices.items));
}

GETTER(driver_library)
{
    return text_cell(source->device->platform->driver);
}

GETTER(fingerprint)
{
    return text_cell(fingerprint_format(source->arena, source->device->fingerprint));
}

GETTER(kind)
{
    return text_cell(answers_value(&source->device->device->answers, DEVICE_type)
                         ? device_kind(source->device->device)
                         : NULL);
}

/* The address is spelt as udev does, since DuckDB and its like take a bare one for a time. */
GETTER(pci_address)
{
    const char *address = source->device->address;
    return text_cell(address ? arena_printf(source->arena, "pci-%s", address) : NULL);
}

GETTER(other_listings)
{
    Strings others = {0};
    FOR_EACH (const Listing, listing, source->snapshot->listings)
        if (listing->card == source->device->card && listing->device != source->device->device)
            strings_add(
                source->arena, &others,
                arena_printf(source->arena, "%s %s", platform_name(listing->platform),
                             str_or(answers_text(&listing->device->answers, DEVICE_driver_version),
                                    "(unknown version)")));
    return text_cell(others.count ? strings_join(source->arena, &others, SIZE_MAX) : NULL);
}

GETTER(has_extension)
{
    Tristate has =
        answers_list_has(&source->device->device->answers, DEVICE_extensions, column->argument);
    return (Cell){.is_known = has != ANSWER_UNKNOWN, .number = has == ANSWER_YES};
}

GETTER(property_value)
{
    const Property *property = &property_table[column->property];
    const Listing *listing = source->device;
    const Value *value = answers_value(
        property->scope == SCOPE_PLATFORM ? &listing->platform->answers : &listing->device->answers,
        column->property);
    if (!value || property->type == TYPE_TEXT)
        return text_cell(value ? value->text : NULL);
    if (property->type == TYPE_PROBE)
        return text_cell(probe_status_names[value->number]);
    if (property->type != TYPE_NAMES)
        return number_cell(value->number);
    Text names = {0};
    FOR_EACH_ITEM (item, value) {
        text_add(&names, item == value->items ? "" : " ");
        text_add(&names, item->name);
    }
    return text_cell(text_finish(&names, source->arena));
}

/* clang-format off */
#define COLUMN(name_, type_, getter) {.name = (name_), .type = COLUMN_##type_, .get = (getter)}
#define PROPERTY(name, type, id) {name, COLUMN_##type, id, property_value, NULL}
#define DEVICE(key, type) PROPERTY(#key, type, DEVICE_##key)
#define EXTENSION(name, which) {name, COLUMN_BOOLEAN, DEVICE_extensions, has_extension, which}
/* clang-format on */

const Column host_columns[] = {
    COLUMN("host", TEXT, host_name),
    COLUMN("collected_at", TEXT, collected_at),
    COLUMN("source", TEXT, report_source),
    COLUMN("os", TEXT, host_fact),
    COLUMN("kernel", TEXT, host_fact),
    COLUMN("arch", TEXT, host_fact),
    COLUMN("labels", TEXT, labels),
    COLUMN("complete", BOOLEAN, is_complete),
    COLUMN("failed_drivers", INTEGER, failed_drivers),
    COLUMN("device_count", INTEGER, device_count),
    {0},
};

const Column device_columns[] = {
    COLUMN("device_index", INTEGER, device_index),
    PROPERTY("platform", TEXT, PLATFORM_name),
    COLUMN("driver", TEXT, driver_library),
    DEVICE(name, TEXT),
    DEVICE(vendor, TEXT),
    COLUMN("type", TEXT, kind),
    DEVICE(driver_version, TEXT),
    DEVICE(version, TEXT),
    DEVICE(opencl_c_version, TEXT),
    COLUMN("fingerprint", TEXT, fingerprint),
    DEVICE(uuid, TEXT),
    COLUMN("pci_address", TEXT, pci_address),
    DEVICE(available, BOOLEAN),
    DEVICE(max_compute_units, INTEGER),
    DEVICE(max_clock_frequency, INTEGER),
    DEVICE(global_mem_size, INTEGER),
    DEVICE(max_mem_alloc_size, INTEGER),
    DEVICE(local_mem_size, INTEGER),
    DEVICE(max_constant_buffer_size, INTEGER),
    DEVICE(max_work_group_size, INTEGER),
    DEVICE(error_correction_support, BOOLEAN),
    DEVICE(image_support, BOOLEAN),
    EXTENSION("fp64", "cl_khr_fp64"),
    EXTENSION("fp16", "cl_khr_fp16"),
    PROPERTY("probe_kernel", TEXT, DEEP_probe_kernel),
    DEVICE(extensions, TEXT),
    COLUMN("also_listed_by", TEXT, other_listings),
    {0},
};

Snapshot snapshot_of(Arena *arena, const char *host, const Report *report)
{
    Snapshot snapshot = {
        .host = host, .report = report, .listings = report_listings(arena, report)};
    snapshot.devices = listings_by_card(arena, &snapshot.listings);
    return snapshot;
}

Cell column_cell(const Column *column, const CellSource *source)
{
    return column->get(source, column);
}

Cell device_cell(const char *column_name, const CellSource *source)
{
    for (const Column *column = device_columns; column->name; column++)
        if (str_equal(column->name, column_name))
            return column_cell(column, source);
    return (Cell){0};
}

void snapshot_write_rows(Text *out, Arena *arena, const Snapshot *snapshot, CellWriter write_cell,
                         const char *start, const char *end)
{
    for (size_t i = 0; i < LARGER(snapshot->devices.count, 1); i++) {
        CellSource source = {arena, snapshot,
                             snapshot->devices.count ? &snapshot->devices.items[i] : NULL};
        text_add(out, start);
        for (const Column *column = host_columns; column->name; column++)
            write_cell(out, column, column_cell(column, &source), column == host_columns);
        for (const Column *column = device_columns; column->name; column++)
            write_cell(out, column, source.device ? column_cell(column, &source) : (Cell){0},
                       false);
        text_add(out, end);
    }
}
