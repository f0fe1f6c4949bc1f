/* The columns of an export. */
#include <inttypes.h>
#include <string.h>

#include "base/str.h"
#include "export/export.h"
#include "format/format.h"

static Cell text_cell(const char *text)
{
    return (Cell){.is_known = text != NULL, .text = text};
}

static Cell number_cell(uint64_t number)
{
    return (Cell){.is_known = true, .number = number};
}

/* Declares a function that reads a cell. Most of them do not use `column`. */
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

GETTER(is_retired)
{
    const Snapshot *snapshot = source->snapshot;
    return snapshot->policy ? number_cell(policy_retires(snapshot->policy, snapshot->host))
                            : (Cell){0};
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
    return text_cell(fingerprint_format(source->arena, device_fingerprint(source->device->device)));
}

GETTER(kind)
{
    const Device *device = source->device->device;
    return text_cell(answers_value(&device->answers, DEVICE_type) ? device_kind(device) : NULL);
}

/* The address has udev's prefix, because DuckDB and similar tools infer a time from a bare one. */
static const char *udev_address(Arena *arena, const char *address)
{
    return address ? arena_printf(arena, "pci-%s", address) : NULL;
}

GETTER(pci_address)
{
    const Listing *listing = source->device;
    const Card *card = listing->device->card;
    bool use_card_domain = card && listing->lacks_domain && listing_is_in_slot(listing, card);
    return text_cell(
        udev_address(source->arena, use_card_domain ? card_address(card) : listing->address));
}

GETTER(model)
{
    return text_cell(device_model_name(source->arena, source->device->device));
}

GETTER(board)
{
    return text_cell(device_board(source->arena, source->device->device));
}

GETTER(manufacturer)
{
    return text_cell(device_manufacturer(source->device->device));
}

GETTER(other_listings)
{
    Arena *arena = source->arena;
    Strings others = {0};
    FOR_EACH (const Listing, other, source->snapshot->listings) {
        if (other->physical != source->device->physical || other->device == source->device->device)
            continue;
        const char *version = answers_text(&other->device->answers, DEVICE_driver_version);
        strings_add(arena, &others,
                    arena_printf(arena, "%s %s", platform_name(other->platform),
                                 str_or(version, "(unknown version)")));
    }
    return text_cell(others.count ? strings_join(arena, &others, SIZE_MAX) : NULL);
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
    const Answers *answers = property->scope == SCOPE_CARD ? &source->card->answers
                             : property->scope == SCOPE_PLATFORM
                                 ? &source->device->platform->answers
                                 : &source->device->device->answers;
    const Value *value = answers_value(answers, column->property);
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

GETTER(together)
{
    const Together *result = &source->snapshot->report->together;
    return text_cell(result->was_tried ? driver_status_names[result->status] : NULL);
}

GETTER(card_count)
{
    const Report *report = source->snapshot->report;
    return (Cell){.is_known = report->knows_cards, .number = report->cards.count};
}

static Cell addresses_of_cards(const CellSource *source, Tristate is_offered)
{
    if (!source->snapshot->report->knows_cards)
        return (Cell){0};
    Text list = {0};
    FOR_EACH (const Card, card, source->snapshot->report->cards)
        if (card->is_offered == is_offered)
            text_printf(&list, "%s%s", list.length ? " " : "",
                        udev_address(source->arena, card_address(card)));
    return text_cell(text_finish(&list, source->arena));
}

GETTER(cards_not_offered)
{
    return addresses_of_cards(source, ANSWER_NO);
}

GETTER(cards_in_doubt)
{
    return addresses_of_cards(source, ANSWER_UNKNOWN);
}

GETTER(card_pci_address)
{
    return text_cell(
        udev_address(source->arena, answers_text(&source->card->answers, CARD_address)));
}

/* An id as sysfs and osquery spell it. The column's argument is a zero of the right width. */
GETTER(hex_id)
{
    Cell id = property_value(source, column);
    int digits = (int)strlen(column->argument);
    return text_cell(id.is_known ? arena_printf(source->arena, "0x%0*" PRIx64, digits, id.number)
                                 : NULL);
}

GETTER(nvidia_smi_uuid)
{
    const char *uuid = answers_text(&source->card->answers, CARD_uuid);
    return text_cell(uuid ? arena_printf(source->arena, "GPU-%s", uuid) : NULL);
}

/* clang-format off */
#define COLUMN(name_, type_, getter) {.name = (name_), .type = COLUMN_##type_, .get = (getter)}
#define PROPERTY(name, type, id) {name, COLUMN_##type, id, property_value, NULL}
#define DEVICE(key, type) PROPERTY(#key, type, DEVICE_##key)
#define CARD(key, type) PROPERTY(#key, type, CARD_##key)
#define HEX_ID(key, zero) {#key, COLUMN_TEXT, CARD_##key, hex_id, zero}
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

const Column machine_columns[] = {
    COLUMN("machine_id", TEXT, host_fact),
    COLUMN("product", TEXT, host_fact),
    COLUMN("together", TEXT, together),
    COLUMN("card_count", INTEGER, card_count),
    COLUMN("cards_not_offered", TEXT, cards_not_offered),
    COLUMN("cards_in_doubt", TEXT, cards_in_doubt),
    {0},
};

const Column card_columns[] = {
    COLUMN("pci_address", TEXT, card_pci_address),
    HEX_ID(vendor_id, "0000"),
    HEX_ID(device_id, "0000"),
    HEX_ID(subsystem_vendor_id, "0000"),
    HEX_ID(subsystem_device_id, "0000"),
    HEX_ID(revision, "00"),
    HEX_ID(class, "000000"),
    COLUMN("uuid", TEXT, nvidia_smi_uuid),
    CARD(serial, TEXT),
    CARD(unique_id, TEXT),
    CARD(kernel_driver, TEXT),
    CARD(vbios, TEXT),
    CARD(firmware, TEXT),
    CARD(virtual_function, BOOLEAN),
    CARD(numa_node, INTEGER),
    CARD(link_width, INTEGER),
    CARD(bar_size, INTEGER),
    CARD(correctable_errors, INTEGER),
    CARD(uncorrectable_errors, INTEGER),
    CARD(temperature, INTEGER),
    {0},
};

const Column speed_columns[] = {
    PROPERTY("measured_fp32", THOUSANDTHS, DEEP_measured_fp32),
    PROPERTY("measured_fp64", THOUSANDTHS, DEEP_measured_fp64),
    PROPERTY("measured_memory_bandwidth", THOUSANDTHS, DEEP_measured_memory_bandwidth),
    PROPERTY("measured_transfer_bandwidth", THOUSANDTHS, DEEP_measured_transfer_bandwidth),
    PROPERTY("measured_launch_latency", THOUSANDTHS, DEEP_measured_launch_latency),
    {0},
};

const Column asset_columns[] = {
    COLUMN("machine_key", TEXT, host_fact),
    COLUMN("retired", BOOLEAN, is_retired),
    {0},
};

const Column name_columns[] = {
    COLUMN("model", TEXT, model),
    COLUMN("board", TEXT, board),
    COLUMN("manufacturer", TEXT, manufacturer),
    {0},
};

const Column card_detail_columns[] = {
    CARD(name, TEXT),
    CARD(part_number, TEXT),
    CARD(mig_mode, TEXT),
    CARD(compute_mode, TEXT),
    CARD(power_limit, INTEGER),
    CARD(default_power_limit, INTEGER),
    CARD(remapped_rows, INTEGER),
    CARD(row_remap_pending, BOOLEAN),
    CARD(row_remap_failed, BOOLEAN),
    {0},
};

typedef enum { OF_HOST, OF_DEVICE, OF_CARD } Subject;

/* The parts of a flat row, from left to right. */
typedef struct {
    const Column *columns;
    Subject subject;
} RowPart;

static const RowPart row_parts[] = {
    {host_columns, OF_HOST},   {device_columns, OF_DEVICE},    {machine_columns, OF_HOST},
    {card_columns, OF_CARD},   {speed_columns, OF_DEVICE},     {asset_columns, OF_HOST},
    {name_columns, OF_DEVICE}, {card_detail_columns, OF_CARD},
};

/* The card's columns need a prefix, because devices and cards both have a name and a uuid. */
static const char *prefix_of(const RowPart *part)
{
    return part->subject == OF_CARD ? "card_" : "";
}

static Cell cell_in_part(const RowPart *part, const Column *column, const CellSource *source)
{
    bool lacks_subject = (part->subject == OF_DEVICE && !source->device) ||
                         (part->subject == OF_CARD && !source->card);
    return lacks_subject ? (Cell){0} : column->get(source, column);
}

Cell named_cell(const Column *columns, const char *name, const CellSource *source)
{
    for (const Column *column = columns; column->name; column++)
        if (str_equal(column->name, name))
            return column->get(source, column);
    return (Cell){0};
}

void write_scalar_cell(Text *out, const Column *column, Cell cell)
{
    /* A fraction always has a decimal point, so that a reader that infers types gets it right. */
    if (column->type == COLUMN_THOUSANDTHS)
        text_printf(out, "%" PRIu64 ".%03" PRIu64, cell.number / THOUSANDTHS,
                    cell.number % THOUSANDTHS);
    else if (column->type == COLUMN_BOOLEAN)
        text_add(out, cell.number ? "true" : "false");
    else
        text_add_uint(out, cell.number);
}

void write_flat_header(Text *out)
{
    for (const RowPart *part = row_parts; part < row_parts + COUNT_OF(row_parts); part++)
        for (const Column *column = part->columns; column->name; column++)
            text_printf(out, "%s%s%s", column == host_columns ? "" : ",", prefix_of(part),
                        column->name);
}

void write_flat_rows(Text *out, Arena *arena, const Snapshot *snapshot, CellWriter write_cell,
                     const char *start, const char *end)
{
    for (size_t i = 0; i < MAX(snapshot->devices.count, 1); i++) {
        const Listing *listing = snapshot->devices.count ? &snapshot->devices.items[i] : NULL;
        CellSource source = {arena, snapshot, listing, listing ? listing->device->card : NULL};
        for (const RowPart *part = row_parts; part < row_parts + COUNT_OF(row_parts); part++) {
            for (const Column *column = part->columns; column->name; column++) {
                text_add(out, column == host_columns ? start : ",");
                write_cell(out, prefix_of(part), column, cell_in_part(part, column, &source));
            }
        }
        text_add(out, end);
    }
}
